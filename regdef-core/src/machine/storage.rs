//! The bytes of a machine: first the flat state, and then any hidden bits.

use crate::RegisterFile;
use crate::queries::internals::{Image, ResetImage, Tables};
use crate::tables::{HasTables, StorageTable};
use core::fmt;

/// What registers are aligned to at most, in bits.
const MOST_ALIGNED: u32 = 512;

/// How many times their least size scalable registers have: 4 for SVE with vectors of 512 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Scale(u16);

impl Scale {
    /// The least size, which [`bits`](crate::Register::bits) gives.
    pub const ONE: Self = Self(1);
    /// The largest scale. It takes RISC-V's vectors from 64 bits to their most, 65,536.
    pub const MAX: Self = Self(1024);

    /// The scale `times`, if that is from 1 to [`MAX`](Self::MAX).
    #[inline]
    pub const fn new(times: u32) -> Option<Self> {
        if 1 <= times && times <= Self::MAX.get() { Some(Self(times as u16)) } else { None }
    }

    /// The number.
    #[inline]
    pub const fn get(self) -> u32 {
        self.0 as u32
    }

    /// How many hidden bits there are for each visible one.
    #[inline]
    pub(super) const fn steps(self) -> usize {
        self.0 as usize - 1
    }

    /// Likewise, in a register that grows with its square.
    #[inline]
    pub(super) const fn squared_steps(self) -> usize {
        self.0 as usize * self.0 as usize - 1
    }
}

impl Default for Scale {
    fn default() -> Self {
        Self::ONE
    }
}

/// The bytes that a machine of `F` takes at `scale`. If its bits are too many to address, this is
/// `usize::MAX`.
#[inline]
pub fn size<F: RegisterFile>(scale: Scale) -> usize {
    let table = Tables::<F>::storage();
    let [linear, squared] = [table.hidden_bits.only(), table.squared_bits.only()];
    if linear | squared == 0 || scale == Scale::ONE {
        return table.bytes();
    }
    let bits = match squared {
        0 => end_of_linear::<F>(scale),
        _ => (squared as usize)
            .saturating_mul(scale.squared_steps())
            .saturating_add(first_squared::<F>(scale)),
    };
    let is_too_large = bits == usize::MAX || linear.max(squared) == <StorageTable>::TOO_MANY;
    if is_too_large { usize::MAX } else { bits.div_ceil(8) }
}

#[inline]
fn end_of_linear<F: RegisterFile>(scale: Scale) -> usize {
    let each_step = Tables::<F>::storage().hidden_bits.only() as usize;
    each_step.saturating_mul(scale.steps()).saturating_add(first_hidden::<F>())
}

/// The address of the first hidden bit of the registers that grow with the square of `scale`.
#[inline]
pub(super) fn first_squared<F: RegisterFile>(scale: Scale) -> usize {
    end_of_linear::<F>(scale).checked_next_multiple_of(MOST_ALIGNED as usize).unwrap_or(usize::MAX)
}

/// The address of the first hidden bit.
#[inline]
pub(super) fn first_hidden<F: RegisterFile>() -> usize {
    Tables::<F>::storage().bits.only().next_multiple_of(MOST_ALIGNED) as usize
}

/// The bytes of a machine that holds them itself. They are aligned for any register.
#[repr(C, align(64))]
pub struct Inline<F: RegisterFile>(<ResetImage<F> as Image>::Bytes);

impl<F: RegisterFile> Inline<F> {
    pub(super) const AT_RESET: Self = Self(ResetImage::<F>::AT_RESET);
}

impl<F: RegisterFile> AsRef<[u8]> for Inline<F> {
    #[inline(always)]
    fn as_ref(&self) -> &[u8] {
        self.0.as_ref()
    }
}

impl<F: RegisterFile> AsMut<[u8]> for Inline<F> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut [u8] {
        self.0.as_mut()
    }
}

impl<F: RegisterFile> Clone for Inline<F> {
    fn clone(&self) -> Self {
        Self(self.0)
    }
}

impl<F: RegisterFile> fmt::Debug for Inline<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_ref().fmt(f)
    }
}

/// The error of [`Machine::in_storage`](super::Machine::in_storage) with too few bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct StorageError {
    /// How many the machine takes.
    pub needed: usize,
    /// How many were given.
    pub given: usize,
}

impl StorageError {
    pub(super) fn check(needed: usize, given: usize) -> Result<(), Self> {
        if given >= needed { Ok(()) } else { Err(Self { needed, given }) }
    }
}

impl fmt::Display for StorageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the machine takes {} bytes, but is given {}", self.needed, self.given)
    }
}

impl core::error::Error for StorageError {}
