//! What registers are read as, and written from.

use sealed::{FromWord, Source};

/// What a register can be read as: an unsigned integer, or a `bool`, which says whether any of its
/// low 128 bits is 1.
pub trait Number: FromWord {}

/// What can be written to a register: an integer, a `bool`, or
/// little-endian bytes as `&[u8]` or `&[u8; N]`. Where the register is wider, a negative
/// integer is extended with ones, and all else with zeros.
pub trait Value: Source {}

/// Little-endian bytes, and then copies of one bit for ever.
#[derive(Clone, Copy, Debug)]
pub struct Bits<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) rest: bool,
}

impl Bits<'_> {
    pub(super) fn get(self, position: usize) -> bool {
        self.bytes.get(position / 8).map_or(self.rest, |byte| byte >> (position % 8) & 1 != 0)
    }
}

mod sealed {
    pub trait FromWord: Copy {
        fn __from_word(word: u128) -> Self;
    }

    pub trait Source: Copy {
        /// The low 128 bits.
        fn __word(self) -> u128;
        /// Lends `work` all the bits.
        fn __with_bits(self, work: impl FnOnce(super::Bits<'_>));
    }
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Number for $type {}

        impl FromWord for $type {
            #[inline(always)]
            fn __from_word(word: u128) -> Self {
                word as Self
            }
        }
    )*};
}
numbers!(u8, u16, u32, u64, u128, usize);

impl Number for bool {}

impl FromWord for bool {
    #[inline(always)]
    fn __from_word(word: u128) -> Self {
        word != 0
    }
}

macro_rules! values {
    (signed = $is_signed:literal: $($type:ty),*) => {$(
        impl Value for $type {}

        impl Source for $type {
            #[inline(always)]
            fn __word(self) -> u128 {
                self as u128
            }

            #[inline]
            fn __with_bits(self, work: impl FnOnce(Bits<'_>)) {
                let word = self.__word();
                work(Bits { bytes: &word.to_le_bytes(), rest: $is_signed && word >> 127 != 0 });
            }
        }
    )*};
}
values!(signed = false: bool, u8, u16, u32, u64, u128, usize);
values!(signed = true: i8, i16, i32, i64, i128, isize);

impl Value for &[u8] {}

impl Source for &[u8] {
    #[inline]
    fn __word(self) -> u128 {
        let mut word = [0; 16];
        let len = self.len().min(16);
        word[..len].copy_from_slice(&self[..len]);
        u128::from_le_bytes(word)
    }

    #[inline]
    fn __with_bits(self, work: impl FnOnce(Bits<'_>)) {
        work(Bits { bytes: self, rest: false });
    }
}

impl<const N: usize> Value for &[u8; N] {}

impl<const N: usize> Source for &[u8; N] {
    #[inline]
    fn __word(self) -> u128 {
        self.as_slice().__word()
    }

    #[inline]
    fn __with_bits(self, work: impl FnOnce(Bits<'_>)) {
        self.as_slice().__with_bits(work);
    }
}
