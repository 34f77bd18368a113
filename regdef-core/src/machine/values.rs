//! What registers are read as, and written from.

use sealed::{FromWord, Source};

/// What a register can be read as.
///
/// - An integer. A signed one is extended from the register's highest bit.
/// - A `bool`, which says whether any of its low 128 bits is 1.
/// - A float, which has its low bits. But an `f64` is the `f32` in a register of 32 bits.
pub trait Number: FromWord {}

/// What can be written to a register: a [`Number`], or little-endian bytes as `&[u8]` or `&[u8; N]`.
/// Where the register is wider, a negative integer is extended with ones, and all else with zeros.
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
        /// `width` is that of the register, from 1 to 128. So it is in the others.
        fn __from_word(word: u128, width: u32) -> Self;
    }

    pub trait Source: Copy {
        /// The low 128 bits.
        fn __word(self, width: u32) -> u128;
        /// Lends `work` all the bits.
        fn __with_bits(self, width: u32, work: impl FnOnce(super::Bits<'_>));
    }
}

macro_rules! numbers {
    ($($($type:ty),*: |$word:ident, $width:pat_param| $read:expr, $value:ident => $written:expr;)*) => {$($(
        impl Number for $type {}
        impl Value for $type {}

        impl FromWord for $type {
            #[inline(always)]
            fn __from_word($word: u128, $width: u32) -> Self {
                $read
            }
        }

        impl Source for $type {
            #[inline(always)]
            fn __word(self, $width: u32) -> u128 {
                let $value = self;
                $written
            }

            #[inline]
            fn __with_bits(self, width: u32, work: impl FnOnce(Bits<'_>)) {
                let word = self.__word(width);
                // Only a negative integer is below the default, and has ones for its highest bits.
                let rest = self < Self::default() && word >> 127 != 0;
                work(Bits { bytes: &word.to_le_bytes(), rest });
            }
        }
    )*)*};
}
numbers! {
    u8, u16, u32, u64, u128, usize: |word, _| word as Self, value => value as u128;
    i8, i16, i32, i64, i128, isize: |word, _width| sign_extended(word, _width) as Self, value => value as u128;
    bool: |word, _| word != 0, value => value.into();
    f32: |word, _| Self::from_bits(word as u32), value => value.to_bits().into();
    f64: |word, width| match width {
        32 => f32::from_bits(word as u32).into(),
        _ => Self::from_bits(word as u64),
    }, value => match width {
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits().into(),
    };
}

#[inline(always)]
fn sign_extended(word: u128, width: u32) -> i128 {
    let above = u128::BITS - width;
    (word << above) as i128 >> above
}

impl Value for &[u8] {}

impl Source for &[u8] {
    #[inline]
    fn __word(self, _: u32) -> u128 {
        let mut word = [0; 16];
        let len = self.len().min(16);
        word[..len].copy_from_slice(&self[..len]);
        u128::from_le_bytes(word)
    }

    #[inline]
    fn __with_bits(self, _: u32, work: impl FnOnce(Bits<'_>)) {
        work(Bits { bytes: self, rest: false });
    }
}

impl<const N: usize> Value for &[u8; N] {}

impl<const N: usize> Source for &[u8; N] {
    #[inline]
    fn __word(self, width: u32) -> u128 {
        self.as_slice().__word(width)
    }

    #[inline]
    fn __with_bits(self, width: u32, work: impl FnOnce(Bits<'_>)) {
        self.as_slice().__with_bits(width, work);
    }
}
