use crate::{Lists, Paged, table};
use core::fmt;

table! {
    /// An optional string for each entry in each mode.
    ///
    /// The strings of a family differ only in their numbers, so they share a pattern:
    ///
    /// ```text
    /// "v[4:7]" = pattern "v[" NUMBER+0 ":" NUMBER+3 "]" with base 4
    /// ```
    Texts {
        /// Each entry's pattern.
        patterns: Paged,
        /// Each entry's base.
        bases: Paged,
        /// The patterns: UTF-8, in which a `NUMBER` byte and a little-endian `u16` stand for the
        /// base plus that much, in decimal.
        bytes: Lists,
    }
}

/// How well a text matches a stored string, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// They differ.
    Different,
    /// As `OtherCase`, with a spelling that a merged tuple only lends.
    LentOtherCase,
    /// As `Exact`, with such a spelling.
    Lent,
    /// They differ only in the case of ASCII letters.
    OtherCase,
    /// They are equal.
    Exact,
}

impl Likeness {
    /// This likeness, to a spelling that is only lent.
    #[inline(always)]
    pub(crate) const fn lent(self) -> Self {
        match self {
            Self::Exact => Self::Lent,
            Self::OtherCase => Self::LentOtherCase,
            other => other,
        }
    }

    /// This likeness, after one more byte of each side.
    #[inline(always)]
    pub(crate) const fn and(self, one: u8, other: u8) -> Self {
        match self {
            _ if one == other => self,
            Self::Exact | Self::OtherCase if one.eq_ignore_ascii_case(&other) => Self::OtherCase,
            _ => Self::Different,
        }
    }
}

impl<C> Texts<C> {
    /// Marks a number in a pattern. UTF-8 never uses this byte.
    pub const NUMBER: u8 = 0xff;

    /// The longest string, in bytes.
    pub const MAX_LEN: usize = 4096;

    /// How many bytes a step of the hash takes. The last few go one by one.
    pub const HASHED_AT_ONCE: usize = size_of::<u64>();

    /// A hash of `text` that ignores the case of ASCII letters.
    #[inline]
    pub const fn hash(mut text: &[u8]) -> u64 {
        let mut hash = 0;
        // The macro runs this unoptimised, where `split_first_chunk` is slow.
        while let &[a, b, c, d, e, f, g, h, ref rest @ ..] = text {
            let word = u64::from_le_bytes([a, b, c, d, e, f, g, h]);
            hash = crate::scramble(hash ^ (word | 0x2020_2020_2020_2020));
            text = rest;
        }
        while let [byte, rest @ ..] = text {
            hash = Self::hash_on(hash, *byte);
            text = rest;
        }
        hash
    }

    /// The hash of a text that is shorter than one step, from that of all but its `last`.
    #[inline(always)]
    pub const fn hash_on(hash: u64, last: u8) -> u64 {
        hash.rotate_left(8) ^ (last | 0x20) as u64
    }
}

impl Texts {
    /// The string of `entry` in `mode`.
    #[inline(always)]
    pub const fn get(&self, entry: u32, mode: u16) -> Option<Text> {
        let Some(pattern) = self.patterns.get(entry, mode) else { return None };
        let pattern = self.bytes.row(pattern as usize).of(self.bytes.cells.bytes);
        Some(Text { pattern, base: self.bases.or_zero(entry, mode), digits: 0 })
    }
}

/// The bytes of one stored string.
#[derive(Clone, Copy)]
pub struct Text {
    pattern: &'static [u8],
    base: u32,
    /// The ASCII digits of the current number that are still to come, the next one lowest.
    digits: u64,
}

impl Text {
    /// Takes the next byte.
    #[inline(always)]
    pub const fn next(&mut self) -> Option<u8> {
        if self.digits == 0 {
            let distance = match self.pattern {
                [] => return None,
                [<Texts>::NUMBER, low, high, rest @ ..] => {
                    self.pattern = rest;
                    u16::from_le_bytes([*low, *high])
                }
                [byte, rest @ ..] => {
                    self.pattern = rest;
                    return Some(*byte);
                }
            };
            let mut number = self.base.wrapping_add(distance as u32);
            loop {
                self.digits = self.digits << 8 | (b'0' as u32 + number % 10) as u64;
                number /= 10;
                if number == 0 {
                    break;
                }
            }
        }
        let digit = self.digits as u8;
        self.digits >>= 8;
        Some(digit)
    }

    /// How well `text` matches. Reading its numbers costs less than writing ours.
    #[inline(always)]
    pub const fn compare(mut self, mut text: &[u8]) -> Likeness {
        let mut likeness = Likeness::Exact;
        loop {
            match (self.pattern, text) {
                ([], []) => return likeness,
                ([<Texts>::NUMBER, low, high, pattern @ ..], _) => {
                    let number = self.base.wrapping_add(u16::from_le_bytes([*low, *high]) as u32);
                    let Some(rest) = after_number(text, number) else { return Likeness::Different };
                    self.pattern = pattern;
                    text = rest;
                }
                ([stored, pattern @ ..], [given, rest @ ..]) => {
                    likeness = likeness.and(*stored, *given);
                    self.pattern = pattern;
                    text = rest;
                }
                _ => return Likeness::Different,
            }
        }
    }

    /// Copies the string to the front of `buffer`, if that is long enough.
    #[inline(always)]
    pub fn copy_to(mut self, buffer: &mut [u8]) -> Option<&str> {
        let mut len = 0;
        while let Some(byte) = self.next() {
            *buffer.get_mut(len)? = byte;
            len += 1;
        }
        str::from_utf8(&buffer[..len]).ok()
    }

    /// Writes the string, padded as `f` asks, or gives `None` if it is longer than `N` bytes.
    fn write_within<const N: usize>(self, f: &mut fmt::Formatter<'_>) -> Option<fmt::Result> {
        Some(f.pad(self.copy_to(&mut [0; N])?))
    }

    /// Writes the string, padded as `f` asks.
    pub fn write(self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Nearly every string is short, and clearing the large buffer costs more than writing one.
        self.write_within::<32>(f)
            .or_else(|| self.write_within::<{ <Texts>::MAX_LEN }>(f))
            .unwrap_or(Ok(()))
    }
}

/// What follows the digits at the front of `text`, if they are `number` with no zeros before it. In
/// a pattern, no digit follows a number.
#[inline(always)]
const fn after_number(text: &[u8], number: u32) -> Option<&[u8]> {
    let [first @ b'0'..=b'9', rest @ ..] = text else { return None };
    let mut rest = rest;
    let mut value = (*first - b'0') as u64;
    while let [digit @ b'0'..=b'9', tail @ ..] = rest {
        if value == 0 || value > number as u64 {
            return None;
        }
        value = 10 * value + (*digit - b'0') as u64;
        rest = tail;
    }
    if value == number as u64 { Some(rest) } else { None }
}
