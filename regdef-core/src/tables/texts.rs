use super::{Lists, Paged, table};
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

    /// A hash of `text` that ignores the case of ASCII letters.
    #[inline]
    pub const fn hash(mut text: &[u8]) -> u64 {
        let mut hash = text.len() as u64;
        while let Some((word, rest)) = text.split_first_chunk() {
            hash = super::scramble(hash ^ (u64::from_le_bytes(*word) | 0x2020_2020_2020_2020));
            text = rest;
        }
        while let [byte, rest @ ..] = text {
            hash = hash.rotate_left(8) ^ (*byte | 0x20) as u64;
            text = rest;
        }
        hash
    }
}

impl Texts {
    /// The string of `entry` in `mode`.
    #[inline(always)]
    pub(crate) const fn get(&self, entry: u32, mode: u16) -> Option<Text> {
        let Some(pattern) = self.patterns.get(entry, mode) else { return None };
        let pattern = self.bytes.row(pattern as usize).of(self.bytes.cells.bytes);
        Some(Text { pattern, base: self.bases.or_zero(entry, mode), digits: 0 })
    }
}

/// The bytes of one stored string.
#[derive(Clone, Copy)]
pub(crate) struct Text {
    pattern: &'static [u8],
    base: u32,
    /// The ASCII digits of the current number that are still to come, the next one lowest.
    digits: u64,
}

impl Text {
    #[inline(always)]
    pub(crate) const fn next(&mut self) -> Option<u8> {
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

    #[inline]
    pub(crate) const fn compare(mut self, mut text: &[u8]) -> Likeness {
        let mut likeness = Likeness::Exact;
        while let Some(stored) = self.next() {
            let [given, rest @ ..] = text else { return Likeness::Different };
            likeness = likeness.and(stored, *given);
            text = rest;
        }
        if text.is_empty() { likeness } else { Likeness::Different }
    }

    /// Copies the string to the front of `buffer`, if that is long enough.
    #[inline(always)]
    pub(crate) fn copy_to(mut self, buffer: &mut [u8]) -> Option<&str> {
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

    pub(crate) fn write(self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Nearly every string is short, and clearing the large buffer costs more than writing one.
        self.write_within::<32>(f)
            .or_else(|| self.write_within::<{ <Texts>::MAX_LEN }>(f))
            .unwrap_or(Ok(()))
    }
}
