//! A spelling that is put together on the stack, to be looked up.

use crate::tables::{Text, is_in_word};

/// More than the spellings of any real machine have.
const BYTES: usize = 64;

pub(crate) struct Scratch {
    bytes: [u8; BYTES],
    /// It counts on past the end of `bytes`.
    len: usize,
}

impl Scratch {
    pub const fn new() -> Self {
        Self { bytes: [0; BYTES], len: 0 }
    }

    pub const fn of(mut text: Text) -> Self {
        let mut scratch = Self::new();
        while let Some(byte) = text.next() {
            scratch.push(byte);
        }
        scratch
    }

    /// `text` with no space but what parts two words, if it has any other: `st( 1 )` is `st(1)`.
    pub const fn squeezed(mut text: &[u8]) -> Option<Self> {
        let mut scratch = Self::new();
        let len = text.len();
        while let [byte, rest @ ..] = text {
            scratch.push(*byte);
            text = match rest.trim_ascii_start() {
                [next, ..] if is_in_word(*byte) && is_in_word(*next) => rest,
                trimmed => trimmed,
            };
        }
        if scratch.len < len { Some(scratch) } else { None }
    }

    pub const fn push(&mut self, byte: u8) {
        if self.len < BYTES {
            self.bytes[self.len] = byte;
        }
        self.len += 1;
    }

    pub const fn extend(&mut self, mut bytes: &[u8]) {
        while let [byte, rest @ ..] = bytes {
            self.push(*byte);
            bytes = rest;
        }
    }

    /// The text, unless it is too long.
    pub const fn get(&self) -> Option<&[u8]> {
        match self.bytes.split_at_checked(self.len) {
            Some((text, _)) => Some(text),
            None => None,
        }
    }
}

impl core::fmt::Write for Scratch {
    fn write_str(&mut self, text: &str) -> core::fmt::Result {
        self.extend(text.as_bytes());
        Ok(())
    }
}
