//! Tables of names and spellings.

use super::{Cells, Model, cells, structures};
use crate::collections::Interner;
use crate::declarations::{ModeMask, Modes};
use regdef_core::tables::{Names, Texts};

const NUMBER: u32 = Texts::<Cells>::NUMBER as u32;

pub(super) fn plain<'a>(names: impl Iterator<Item = &'a str>) -> Names<Cells> {
    with_further(names, &[])
}

/// The table of `names`, and of further names for some of their ids.
pub(super) fn with_further<'a>(
    names: impl Iterator<Item = &'a str>,
    further: &[(&'a str, usize)],
) -> Names<Cells> {
    let names = names.chain(further.iter().map(|(name, _)| *name));
    build(vec![names.map(Some).collect()], further, 0, &Modes::default())
}

impl Model<'_> {
    pub(super) fn spellings(&self) -> Names<Cells> {
        let (values, modes) = (&self.registers.values, &self.declarations.modes);
        let mask = values.iter().fold(0, |mask, values| mask | values.asm.mask());
        // Taking every register's first, then every second, keeps a family's spellings together.
        let mut further = Vec::new();
        for (reg, values) in values.iter().enumerate() {
            further.extend(values.also.iter().enumerate().map(|(nth, also)| (nth, reg, &**also)));
        }
        further.sort_unstable();
        let further: Vec<_> = further.into_iter().map(|(_, reg, also)| (also, reg)).collect();
        let column = |choice| {
            let own = |reg: usize| values[reg].asm.get(choice, modes).as_deref();
            // A register that is spelled in no mode has its further spellings in all.
            let is_parsed = |reg: usize| {
                own(reg).is_some() || values[reg].asm.values().iter().all(Option::is_none)
            };
            let further = further.iter().map(|&(also, reg)| is_parsed(reg).then_some(also));
            (0..values.len()).map(own).chain(further).collect()
        };
        build(modes.choices(mask).into_iter().map(column).collect(), &further, mask, modes)
    }
}

/// `columns` has each id's string, and then each further one, for each of `modes.choices(mask)`.
fn build<'a>(
    columns: Vec<Vec<Option<&'a str>>>,
    further: &[(&'a str, usize)],
    mask: ModeMask,
    modes: &Modes,
) -> Names<Cells> {
    let count = columns[0].len() - further.len();

    let mut hashes = Vec::new();
    for entry in 0..count + further.len() {
        let first = hashes.len();
        for text in columns.iter().filter_map(|column| column[entry]) {
            let hash = (Texts::<Cells>::hash(text.as_bytes()), entry as u32);
            if !hashes[first..].contains(&hash) {
                hashes.push(hash);
            }
        }
    }
    let mut finder = PatternFinder::default();
    let (patterns, bases): (Vec<_>, Vec<_>) =
        columns.iter().map(|column| finder.split(column)).unzip();
    let choices = modes.choices(mask);
    Names {
        count: vec![count as u32],
        texts: Texts {
            patterns: structures::paged_by_mode(&patterns, mask, modes),
            bases: structures::paged_by_mode(&bases, mask, modes),
            bytes: structures::interned(finder.patterns),
        },
        owners: cells(further.iter().map(|(_, owner)| *owner)),
        distinct_modes: cells([choices.len()].into_iter().chain(choices)),
        by_hash: structures::buckets(&hashes),
    }
}

/// Splits strings into patterns and bases.
#[derive(Default)]
struct PatternFinder {
    patterns: Interner,
    pattern: Vec<u32>,
    /// Where each number of `pattern` goes, and its value.
    numbers: Vec<(usize, u32)>,
}

impl PatternFinder {
    fn split(&mut self, texts: &[Option<&str>]) -> (Vec<Option<u32>>, Vec<Option<u32>>) {
        let (mut patterns, mut bases) =
            (Vec::with_capacity(texts.len()), Vec::with_capacity(texts.len()));
        for (at, text) in texts.iter().enumerate() {
            let (pattern, base) = text.map_or((None, 0), |text| {
                // The numbers that vary are those in which a neighbour differs. A string compared
                // with itself has none.
                let neighbours = [
                    texts[at.saturating_sub(1)].filter(|_| at > 0),
                    texts.get(at + 1).copied().flatten(),
                    Some(text),
                ];
                let len = neighbours
                    .into_iter()
                    .flatten()
                    .find_map(|other| self.compare(text.as_bytes(), other.as_bytes()))
                    .unwrap_or(0);
                let base = self.numbers.iter().map(|(_, number)| *number).min().unwrap_or(0);
                let pattern = self.pattern.as_mut_slice();
                for &(place, number) in &self.numbers {
                    (pattern[place], pattern[place + 1]) =
                        ((number - base) & 0xff, (number - base) >> 8);
                }
                (Some(self.patterns.intern(&pattern[..len]) as u32), base)
            });
            patterns.push(pattern);
            bases.push(Some(base));
        }
        (patterns, bases)
    }

    /// If the two differ only in numbers, writes the pattern of `text` and gives its length.
    fn compare(&mut self, text: &[u8], other: &[u8]) -> Option<usize> {
        self.numbers.clear();
        if self.pattern.len() < 3 * text.len() {
            self.pattern.resize(3 * text.len(), 0);
        }
        let pattern = self.pattern.as_mut_slice();
        let (mut ours, mut theirs, mut len) = (0, 0, 0);
        while ours < text.len() && theirs < other.len() {
            let (mut end, mut other_end) = (ours + 1, theirs + 1);
            if matches!((text[ours], other[theirs]), (b'0'..=b'9', b'0'..=b'9')) {
                let (number, other_number);
                ((end, number), (other_end, other_number)) =
                    (read_number(text, ours), read_number(other, theirs));
                if let Some(number) = number
                    && !matches!(other_number, Some(same) if same == number)
                {
                    pattern[len] = NUMBER;
                    self.numbers.push((len + 1, number));
                    (len, ours) = (len + 3, end);
                }
            } else if text[ours] != other[theirs] {
                return None;
            }
            while ours < end {
                pattern[len] = text[ours] as u32;
                (len, ours) = (len + 1, ours + 1);
            }
            theirs = other_end;
        }
        (ours == text.len() && theirs == other.len()).then_some(len)
    }
}

/// Where the digits from `start` end, and their value if a pattern can stand for them.
#[inline(always)]
fn read_number(text: &[u8], start: usize) -> (usize, Option<u32>) {
    let (mut end, mut value) = (start, 0);
    while end < text.len() && text[end].is_ascii_digit() {
        if value <= 0xffff {
            value = 10 * value + (text[end] - b'0') as u32;
        }
        end += 1;
    }
    let is_padded = text[start] == b'0' && end > start + 1;
    (end, if is_padded || value > 0xffff { None } else { Some(value) })
}
