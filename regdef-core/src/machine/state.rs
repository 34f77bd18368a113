//! The contents of a whole register file.

use super::bits::{self, Spared};
use super::values::Bits;
use super::{Scale, dump, size, windows};
use crate::collections::bytes::{load, store};
use crate::collections::space::Buffer;
use crate::queries::internals::StateSpace;
use crate::queries::nesting::own_units;
use crate::selections::has_selected_bits;
use crate::{Enumerated, Register, RegisterFile};
use core::fmt;
use core::hash::{Hash, Hasher};

/// A value for every bit of a register file, so that writing `D1` shows in `S2`, `Q0` and `D1_D2`.
///
/// - Values are little-endian, and the members of a spaced tuple follow one another without gaps.
/// - A scalable register is held at its minimum size, [`bits`](Register::bits). Its hidden bits are
///   not here.
/// - A view reads as zero where it has no bits of its owner, and a write ignores those.
/// - Declared aliases share no bits. A [selected](crate::selections) register has those that the state selects.
/// - It is plain storage. It starts at zero, and any bit can be written, whatever the register's
///   [behaviour](crate::behaviour). A [`Machine`](crate::machine::Machine) obeys that.
///
/// The bytes are inline, so a state is as large as the file's storage.
#[derive(Clone)]
#[repr(align(16))]
pub struct State<F: RegisterFile>(Buffer<StateSpace<F>, u8>);

impl<F: RegisterFile> State<F> {
    /// A state in which every bit is 0.
    pub fn new() -> Self {
        Self(Buffer::filled(size::<F>(Scale::ONE), 0))
    }

    /// All the bits, at the addresses that [`Register::storage`] gives. Address `a` is bit `a % 8`
    /// of byte `a / 8`. Addresses may change between versions.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// All the bits, to change: see [`as_bytes`](Self::as_bytes).
    #[inline]
    pub fn as_bytes_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }

    /// Reads `reg` into `bytes`. Bits of the last byte that are past its width become 0.
    ///
    /// # Errors
    ///
    /// Unless there are just enough `bytes` for the register's bits.
    #[inline]
    pub fn read(&self, reg: F::Reg, bytes: &mut [u8]) -> Result<(), SizeError<F>> {
        SizeError::check(reg, bytes.len())?;
        bits::read(&self.0, reg, Scale::ONE, 0, bytes);
        Ok(())
    }

    /// Writes `bytes` to `reg`. Bits of the last byte that are past its width are ignored.
    ///
    /// # Errors
    ///
    /// Unless there are just enough `bytes` for the register's bits. Nothing is written then.
    #[inline]
    pub fn write(&mut self, reg: F::Reg, bytes: &[u8]) -> Result<(), SizeError<F>> {
        SizeError::check(reg, bytes.len())?;
        let value = Bits { bytes, rest: false };
        bits::write(&mut self.0, reg, Scale::ONE, 0..usize::MAX, value, Spared::Nothing);
        Ok(())
    }

    /// The value of `reg`, as a number.
    ///
    /// # Errors
    ///
    /// If `reg` is wider than 128 bits.
    #[inline(always)]
    pub fn get(&self, reg: F::Reg) -> Result<u128, SizeError<F>> {
        if let Some(window) = windows::of::<F>(&self.0, reg.id())
            && let Some(value) = load(&self.0, window.offset, window.exact_size())
        {
            return Ok(value);
        }
        self.get_by_stretches(reg)
    }

    #[cold]
    fn get_by_stretches(&self, reg: F::Reg) -> Result<u128, SizeError<F>> {
        let mut bytes = [0; 16];
        self.read(reg, &mut bytes[..byte_count(reg).min(16)])?;
        Ok(u128::from_le_bytes(bytes))
    }

    /// Writes as many of the low bits of `value` as `reg` has.
    ///
    /// # Errors
    ///
    /// If `reg` is wider than 128 bits. Nothing is written then.
    #[inline(always)]
    pub fn set(&mut self, reg: F::Reg, value: u128) -> Result<(), SizeError<F>> {
        if let Some(window) = windows::of::<F>(&self.0, reg.id())
            && store(&mut self.0, window.offset, window.exact_size(), value).is_some()
        {
            return Ok(());
        }
        self.set_by_stretches(reg, value)
    }

    #[cold]
    fn set_by_stretches(&mut self, reg: F::Reg, value: u128) -> Result<(), SizeError<F>> {
        self.write(reg, &value.to_le_bytes()[..byte_count(reg).min(16)])
    }
}

#[inline]
fn byte_count<R: Register>(reg: R) -> usize {
    reg.bits().div_ceil(8) as usize
}

impl<F: RegisterFile> Default for State<F> {
    fn default() -> Self {
        Self::new()
    }
}

impl<F: RegisterFile> PartialEq for State<F> {
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl<F: RegisterFile> Eq for State<F> {}

impl<F: RegisterFile> Hash for State<F> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.as_bytes().hash(hasher);
    }
}

/// Gives each register that has bits of its own and is not 0: `{R0: 0x2a, S2: 0x3f800000}`.
impl<F: RegisterFile> fmt::Debug for State<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let regs = F::Reg::all()
            .iter()
            .copied()
            .filter(|reg| !own_units(*reg).is_empty() && !has_selected_bits(*reg));
        dump::debug(&self.0, Scale::ONE, regs, f)
    }
}

/// The error of reading or writing a register of a [`State`] as the wrong number of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SizeError<F: RegisterFile> {
    /// The register.
    pub reg: F::Reg,
    /// The number of bytes that it takes. For a scalable register, the minimum.
    pub expected: usize,
    /// The number of bytes that were given.
    pub given: usize,
}

impl<F: RegisterFile> SizeError<F> {
    #[inline]
    fn check(reg: F::Reg, given: usize) -> Result<(), Self> {
        let expected = byte_count(reg);
        if given == expected { Ok(()) } else { Err(Self { reg, expected, given }) }
    }
}

impl<F: RegisterFile> fmt::Display for SizeError<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { reg, expected, given } = self;
        write!(
            f,
            "`{reg}` takes {expected} byte{}, not {given}",
            if *expected == 1 { "" } else { "s" }
        )?;
        if reg.is_scalable() {
            f.write_str(": a state holds a scalable register at its minimum size")?;
        }
        Ok(())
    }
}

impl<F: RegisterFile> core::error::Error for SizeError<F> {}
