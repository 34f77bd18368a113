//! The contents of a whole register file.

use crate::collections::bytes::{copy_bits, load, store};
use crate::collections::space::Buffer;
use crate::queries::internals::{StateSpace, Tables};
use crate::tables::HasTables;
use crate::views::{Stretches, is_view};
use crate::{Enumerated, Register, RegisterFile};
use core::fmt;
use core::hash::{Hash, Hasher};

/// A value for every bit of a register file, so that writing `D1` shows in `S2`, `Q0` and `D1_D2`.
///
/// - Values are little-endian, and the members of a spaced tuple follow one another without gaps.
/// - A scalable register is held at its minimum size, [`bits`](Register::bits). Its hidden bits are
///   not here.
/// - A view reads as zero where it has no bits of its owner, and a write ignores those.
/// - Declared aliases share no bits.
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
        Self(Buffer::filled(Tables::<F>::storage().bits.only().div_ceil(8) as usize, 0))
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
        if is_view(reg) {
            bytes.fill(0);
        } else if let Some(last) = bytes.last_mut() {
            *last = 0;
        }
        stretches(reg, |address, position, len| copy_bits(bytes, position, &self.0, address, len));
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
        stretches(reg, |address, position, len| {
            copy_bits(&mut self.0, address, bytes, position, len)
        });
        Ok(())
    }

    /// The value of `reg`, as a number.
    ///
    /// # Errors
    ///
    /// If `reg` is wider than 128 bits.
    #[inline(always)]
    pub fn get(&self, reg: F::Reg) -> Result<u128, SizeError<F>> {
        let window = Tables::<F>::windows().of(reg.id());
        match load(&self.0, window.offset, window.exact_size()) {
            Some(value) => Ok(value),
            None => self.get_by_stretches(reg),
        }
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
        let window = Tables::<F>::windows().of(reg.id());
        match store(&mut self.0, window.offset, window.exact_size(), value) {
            Some(()) => Ok(()),
            None => self.set_by_stretches(reg, value),
        }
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

/// Calls `visit` with the address, the position and the length of each stretch of `reg`.
#[inline]
fn stretches<R: Register>(reg: R, mut visit: impl FnMut(usize, usize, usize)) {
    for stretch in Stretches::of(reg) {
        visit(stretch.address as usize, stretch.position as usize, stretch.len as usize);
    }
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
        let mut map = f.debug_map();
        for &reg in
            F::Reg::all().iter().filter(|reg| !crate::queries::nesting::own_units(**reg).is_empty())
        {
            let value = Hex { state: self, reg };
            if value.digits().next().is_some() {
                map.entry(&reg, &value);
            }
        }
        map.finish()
    }
}

/// A register's value in hexadecimal, however wide it is.
struct Hex<'a, F: RegisterFile> {
    state: &'a State<F>,
    reg: F::Reg,
}

impl<F: RegisterFile> Hex<'_, F> {
    /// From the highest that is not 0.
    fn digits(&self) -> impl Iterator<Item = u8> {
        let bit = |position: u32| {
            let address = self.reg.storage().flatten().nth(position as usize);
            address.map_or(0, |address| self.state.0[address as usize / 8] >> (address % 8) & 1)
        };
        let digit = move |at: u32| (0..4).map(|place| bit(4 * at + place) << place).sum();
        (0..self.reg.bits().div_ceil(4)).rev().map(digit).skip_while(|digit| *digit == 0)
    }
}

impl<F: RegisterFile> fmt::Debug for Hex<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("0x")?;
        self.digits().try_for_each(|digit| write!(f, "{digit:x}"))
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
