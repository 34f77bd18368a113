//! Finds the spelling at the front of a line.
//!
//! A spelling may have any bytes, so the longest one wins: `v5.l`, and not `v5`. Only the places
//! where a word ends are tried, and only up to the first byte that no spelling of the file has.

use super::ReadErrorKind as Kind;
use super::miss::Miss;
use super::{Given, ParseErrorKind, Parser};
use crate::tables::{is_in_symbol, is_in_word};

/// What space, and zeros before a number, may add to the longest spelling.
const SLACK: usize = 64;

/// A register, and how many bytes spell it.
#[derive(Clone, Copy)]
pub(crate) struct Front {
    pub id: u16,
    pub len: usize,
}

/// The byte at `at`, or zero past the end.
#[inline(always)]
pub(crate) const fn byte_at(line: &[u8], at: usize) -> u8 {
    if at < line.len() { line[at] } else { 0 }
}

/// The place after the word at `at`.
#[inline(always)]
pub(crate) const fn word_end(line: &[u8], mut at: usize) -> usize {
    while at < line.len() && is_in_word(line[at]) {
        at += 1;
    }
    at
}

/// The place after what may be a symbol at `at`.
pub(crate) const fn symbol_end(line: &[u8], mut at: usize) -> usize {
    while at < line.len() && is_in_symbol(line[at]) {
        at += 1;
    }
    at
}

/// The first place from `at` on that is no space.
#[inline(always)]
pub(crate) const fn skip_space(line: &[u8], mut at: usize) -> usize {
    while at < line.len() && line[at].is_ascii_whitespace() {
        at += 1;
    }
    at
}

impl Parser {
    /// The allowed register at the front of `line`. A longer spelling of any other is a mistake,
    /// unless the rest of it is a suffix, which starts with `suffix_start`.
    pub(super) const fn front(&self, line: &[u8], suffix_start: u8) -> Result<Front, Miss> {
        let anywhere = Self { within: None, mode: None, existing: None, ..*self };
        if let Some(front) = self.longest(line, 0)
            && (suffix_start != 0 && byte_at(line, front.len) == suffix_start
                || anywhere.longest(line, front.len).is_none())
        {
            return Ok(front);
        }
        let Some(front) = anywhere.longest(line, 0) else { return Err(anywhere.unknown(line)) };
        let text = line.split_at(front.len).0;
        let (kind, id) = if let Ok(id) = self.heedless_of_existence().read_bare::<Given>(text) {
            (Kind::Absent, id)
        } else if let Ok(id) =
            (Self { mode: None, ..self.heedless_of_existence() }).read_bare::<Given>(text)
        {
            (Kind::NotInMode, id)
        } else {
            (Kind::NotInClass, front.id)
        };
        Err(Miss::new(kind, 0, front.len).of(id))
    }

    /// The longest allowed spelling at the front of `line`, if that has more than `least` bytes.
    pub(super) const fn longest(&self, line: &[u8], least: usize) -> Option<Front> {
        let mut len = self.reach(line);
        while len > least {
            let last = line[len - 1];
            let (text, rest) = line.split_at(len);
            let is_end = !(is_in_word(last) && is_in_word(byte_at(rest, 0)));
            if is_end
                && !last.is_ascii_whitespace()
                && !self.operands.is_stem(text, rest)
                && let Ok(id) = self.read_bare::<Given>(text)
            {
                return Some(Front { id, len });
            }
            len -= 1;
        }
        None
    }

    /// How many bytes at the front of `line` could be in one spelling.
    const fn reach(&self, line: &[u8]) -> usize {
        let most = self.operands.longest.only() as usize + SLACK;
        let mut depth = 0usize;
        let mut len = 0;
        while len < line.len() && len < most {
            let byte = line[len];
            let (text, rest) = line.split_at(len);
            let is_inner_space =
                byte.is_ascii_whitespace() && (depth > 0 || self.operands.is_stem(text, rest));
            if self.operands.is_stop(byte) && !is_inner_space {
                break;
            }
            match byte {
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            len += 1;
        }
        len
    }

    /// Why `line` starts with no register at all.
    pub(super) const fn unknown(&self, line: &[u8]) -> Miss {
        let reach = self.reach(line);
        let mut len = 0;
        while len < reach && (len == 0 || line[len - 1] != b']') {
            len += 1;
        }
        match self.read_range::<Given>(line.split_at(len).0.trim_ascii_end()) {
            Err(error) if !matches!(error.kind(), ParseErrorKind::Unknown) => {
                Miss::of_range(error, len)
            }
            _ => {
                let (word, rest) = line.split_at(word_end(line, 0));
                let end = if self.operands.is_stem(word, rest) { reach } else { word.len() };
                Miss::new(Kind::Unknown, 0, end)
            }
        }
    }
}
