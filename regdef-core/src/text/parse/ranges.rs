//! Reads a range under a tuple's `prefix`: `s[2:3]`.

use super::{Best, Fixed, ParseError, ParseErrorKind as Kind, Parser, Scratch, split_once};
use crate::tables::{DEFAULT_MODE, Likeness, NONE, RangeRun, is_in_word};

impl Parser {
    pub(super) const fn read_range<K: Fixed>(&self, text: &[u8]) -> Result<u16, ParseError> {
        let parser = self.fixed::<K>();
        let (prefix, Some(rest)) = split_once(text, b'[') else { return Err(ParseError::UNKNOWN) };
        let mut best = Best::NOTHING;
        let mut has_first = false;
        let mut has_last = false;
        let mut has_width = false;
        let mut range = None;
        let mut at = 0;
        while at < parser.ranges.count.only() as usize {
            let likeness = parser.ranges.compare_prefix(at, prefix.trim_ascii());
            let mut runs = parser.ranges.runs.row(at);
            at += 1;
            if matches!(likeness, Likeness::Different) {
                continue;
            }
            range = bounds(rest);
            let Some((first, last)) = range else { return Err(ParseError::new(Kind::Malformed)) };
            while let Some(run) = RangeRun::take(&mut runs) {
                has_first |= run.touches(first);
                has_last |= run.touches(last);
                if run.reach == last.wrapping_sub(first) {
                    has_width = true;
                    let reg = run.starting_at(first);
                    if reg != NONE && parser.is_spelled(reg) {
                        parser.consider(&mut best, reg, likeness);
                    }
                }
            }
        }
        let Some((first, last)) = range else { return Err(ParseError::UNKNOWN) };
        Err(match () {
            () if best.reg != NONE => return Ok(best.reg),
            () if !has_first => ParseError::of_range(Kind::OutOfRange, first, first),
            () if !has_last => ParseError::of_range(Kind::OutOfRange, last, last),
            () if first > last => ParseError::of_range(Kind::Reversed, first, last),
            () if has_width => ParseError::of_range(Kind::Misaligned, first, last),
            () => ParseError::of_range(Kind::NoSuchWidth, first, last),
        })
    }

    /// Reads a range that stands for the front of a spelling: `v[5].l` is `v5.l`.
    pub(super) const fn read_range_and_tail<K: Fixed>(&self, text: &[u8]) -> u16 {
        let (_, Some(tail @ [mark, ..])) = split_once(text, b']') else { return NONE };
        let parser = self.fixed::<K>();
        let anywhere = Self { within: None, existing: None, ..*parser };
        let mode = if let Some(mode) = parser.mode { mode } else { DEFAULT_MODE };
        if !is_in_word(*mark)
            && let Ok(reg) = anywhere.read_range::<K>(text.split_at(text.len() - tail.len()).0)
            && let Some(front) = parser.spellings.texts.get(reg as u32, mode)
        {
            let mut whole = Scratch::of(front);
            whole.extend(tail);
            if let Some(whole) = whole.get() {
                return self.spelled::<K>(whole);
            }
        }
        NONE
    }
}

/// Reads `first:last]` or `only]`.
const fn bounds(text: &[u8]) -> Option<(u32, u32)> {
    let [inside @ .., b']'] = text else { return None };
    let (first, last) = split_once(inside, b':');
    match (number(first), number(if let Some(last) = last { last } else { first })) {
        (Some(first), Some(last)) => Some((first, last)),
        _ => None,
    }
}

/// Reads a decimal number. One that is too large gives `u32::MAX`, which no register has.
///
/// Some assemblers read a number that starts with a zero as octal, and others do not. So it is
/// refused, unless both give the same.
const fn number(text: &[u8]) -> Option<u32> {
    let mut digits = text.trim_ascii();
    let may_be_octal = matches!(digits, [b'0', _, ..]);
    let mut value = None;
    while let [digit @ b'0'..=b'9', rest @ ..] = digits {
        let so_far: u32 = if let Some(value) = value { value } else { 0 };
        value = Some(so_far.saturating_mul(10).saturating_add((*digit - b'0') as u32));
        digits = rest;
    }
    let is_ambiguous = may_be_octal && matches!(value, Some(8..));
    if digits.is_empty() && !is_ambiguous { value } else { None }
}
