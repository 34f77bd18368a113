//! Splits strings into patterns and bases, so that a family's strings are stored once.
//!
//! The numbers that vary are those in which a neighbour differs. Beside `v[0:3]`, the string
//! `v[4:7]` has the pattern `v[+0:+3]` and the base 4.

#![allow(clippy::manual_is_ascii_check, reason = "that is a call in an unoptimised build")]

use super::paged::{self, ByMode};
use super::{Cells, lists};
use crate::collections::Interner;
use crate::declarations::Modes;
use regdef_tables::Texts;

const NUMBER: u32 = Texts::<Cells>::NUMBER as u32;
/// The mark, and two bytes for the distance from the base.
const NUMBER_CELLS: usize = 3;

pub(super) fn texts(strings: &ByMode<&str>, modes: &Modes) -> Texts<Cells> {
    let mut splitter = Splitter::default();
    let mut patterns = ByMode { mask: strings.mask, columns: Vec::new() };
    let mut bases = ByMode { mask: strings.mask, columns: Vec::new() };
    for column in &strings.columns {
        let splits = Vec::from_iter((0..column.len()).map(|at| splitter.split(column, at)));
        patterns.columns.push(splits.iter().map(|split| split.pattern).collect());
        bases.columns.push(splits.iter().map(|split| Some(split.base)).collect());
    }
    Texts {
        patterns: paged::by_mode(&patterns, modes),
        bases: paged::by_mode(&bases, modes),
        bytes: lists::interned(splitter.patterns),
    }
}

struct Split {
    /// `None` if there is no string.
    pattern: Option<u32>,
    base: u32,
}

/// A number in a string that varies along its family.
struct Varying {
    /// Where its distance from the base goes in the pattern.
    place: usize,
    value: u32,
}

#[derive(Default)]
struct Splitter {
    patterns: Interner,
    /// Room for the pattern being written, and its numbers.
    pattern: Vec<u32>,
    numbers: Vec<Varying>,
}

impl Splitter {
    /// Splits the string at `at` in `column`.
    fn split(&mut self, column: &[Option<&str>], at: usize) -> Split {
        let Some(text) = column[at] else { return Split { pattern: None, base: 0 } };
        let before = if at > 0 { column[at - 1] } else { None };
        let after = if at + 1 < column.len() { column[at + 1] } else { None };
        // A string is like itself, with no number that varies.
        let mut others = [before, after, Some(text)].into_iter().flatten();
        let len =
            others.find_map(|other| self.compare(text.as_bytes(), other.as_bytes())).unwrap_or(0);
        let base = self.lowest_number();
        let pattern = self.pattern.as_mut_slice();
        let mut numbers = self.numbers.as_slice();
        while let &[Varying { place, value }, ref rest @ ..] = numbers {
            pattern[place] = (value - base) & 0xff;
            pattern[place + 1] = (value - base) >> 8;
            numbers = rest;
        }
        Split { pattern: Some(self.patterns.intern(&pattern[..len]) as u32), base }
    }

    fn lowest_number(&self) -> u32 {
        let [Varying { value: mut lowest, .. }, ref rest @ ..] = *self.numbers else { return 0 };
        let mut numbers = rest;
        while let [Varying { value, .. }, rest @ ..] = numbers {
            if *value < lowest {
                lowest = *value;
            }
            numbers = rest;
        }
        lowest
    }

    /// If the two differ only in numbers, writes the pattern of `text` and gives its length.
    fn compare(&mut self, text: &[u8], other: &[u8]) -> Option<usize> {
        self.numbers.clear();
        if self.pattern.len() < NUMBER_CELLS * text.len() {
            self.pattern.resize(NUMBER_CELLS * text.len(), 0);
        }
        let pattern = self.pattern.as_mut_slice();
        let mut len = 0;
        let mut ours = 0;
        let mut theirs = 0;
        while ours < text.len() && theirs < other.len() {
            let byte = text[ours];
            let their_byte = other[theirs];
            if !matches!(byte, b'0'..=b'9') || !matches!(their_byte, b'0'..=b'9') {
                if byte != their_byte {
                    return None;
                }
                pattern[len] = byte as u32;
                len += 1;
                ours += 1;
                theirs += 1;
                continue;
            }
            let Digits { end, value } = Digits::read(text, ours);
            // Their digits are the same number if they are the same text.
            let mut same_until = ours;
            let mut is_same = true;
            while theirs < other.len() && matches!(other[theirs], b'0'..=b'9') {
                is_same = is_same && same_until < end && text[same_until] == other[theirs];
                same_until += 1;
                theirs += 1;
            }
            if let Some(value) = value
                && !(is_same && same_until == end)
            {
                pattern[len] = NUMBER;
                self.numbers.push(Varying { place: len + 1, value });
                len += NUMBER_CELLS;
                ours = end;
            }
            while ours < end {
                pattern[len] = text[ours] as u32;
                len += 1;
                ours += 1;
            }
        }
        (ours == text.len() && theirs == other.len()).then_some(len)
    }
}

struct Digits {
    end: usize,
    /// `None` if a pattern cannot stand for them.
    value: Option<u32>,
}

impl Digits {
    #[inline(always)]
    fn read(text: &[u8], start: usize) -> Self {
        let mut end = start;
        let mut value = 0;
        while end < text.len() && matches!(text[end], b'0'..=b'9') {
            if value <= 0xffff {
                value = 10 * value + (text[end] - b'0') as u32;
            }
            end += 1;
        }
        let is_padded = text[start] == b'0' && end > start + 1;
        Self { end, value: if is_padded || value > 0xffff { None } else { Some(value) } }
    }
}
