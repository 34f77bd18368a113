//! A machine's reads and writes of any register, and what a write does to the bits above.

use super::bits::{self, Spared};
use super::spans;
use super::values::Bits;
use super::{Machine, Number, Value};
use crate::behaviour::{self, Write};
use crate::queries::internals::Tables;
use crate::tables::HasTables;
use crate::{Enumerated, Register, RegisterFile};
use core::ops::Range;

impl<F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> Machine<F, B> {
    /// Fills `bytes` from the value of `reg`, from its byte `first` on.
    pub(crate) fn load(&self, reg: F::Reg, first: usize, bytes: &mut [u8]) {
        bits::read(self.bytes.as_ref(), reg, self.scale, first, bytes);
    }

    #[cold]
    pub(super) fn load_number<T: Number>(&self, reg: F::Reg) -> T {
        T::__from_word(self.load_word(reg), self.width(reg))
    }

    /// The width of `reg`, as far as a number's meaning depends on it.
    fn width(&self, reg: F::Reg) -> u32 {
        if reg.is_scalable() { self.bits(reg).min(128) as u32 } else { reg.bits().min(128) }
    }

    fn load_word(&self, reg: F::Reg) -> u128 {
        let mut bytes = [0; 16];
        self.load(reg, 0, &mut bytes);
        u128::from_le_bytes(bytes)
    }

    /// Writes `reg`, and the bits above it by `rule`, or else by its own.
    #[inline(never)]
    pub(super) fn store(&mut self, reg: F::Reg, value: impl Value, rule: Option<Write>) {
        value.__with_bits(self.width(reg), |bits| {
            // The value comes last, since one member of a tuple may lie above another.
            self.extend(reg, reg, bits, rule);
            self.put(reg, 0..usize::MAX, bits, Spared::ReadOnly);
        });
    }

    #[inline(never)]
    pub(super) fn store_raw(&mut self, reg: F::Reg, value: impl Value) {
        value.__with_bits(self.width(reg), |bits| {
            self.put(reg, 0..usize::MAX, bits, Spared::Constant)
        });
    }

    /// Sets `bytes` of `reg`, from its byte `first` on, as a raw write does. The others stay.
    pub(crate) fn store_bytes(&mut self, reg: F::Reg, first: usize, bytes: &[u8]) {
        let positions = 8 * first..8 * (first + bytes.len());
        self.put(reg, positions, Bits { bytes, rest: false }, Spared::Constant);
    }

    /// Sets at most [`CHUNK_BYTES`] of `reg`, from its byte `first` on, and leaves the others. Tells
    /// whether it now holds them.
    #[cfg(feature = "serde")]
    pub(crate) fn store_some(&mut self, reg: F::Reg, first: usize, bytes: &[u8]) -> bool {
        self.store_bytes(reg, first, bytes);
        let mut held = [0; CHUNK_BYTES];
        self.load(reg, first, &mut held[..bytes.len()]);
        held[..bytes.len()] == *bytes
    }

    pub(super) fn multiply_by_scale(&mut self, reg: F::Reg) {
        let bytes = &self.load_word(reg).wrapping_mul(self.scale.get().into()).to_le_bytes();
        self.put(reg, 0..usize::MAX, Bits { bytes, rest: false }, Spared::Nothing);
    }

    /// Fills the bits above `part`, which is `written` or one of its members.
    fn extend(&mut self, part: F::Reg, written: F::Reg, value: Bits<'_>, rule: Option<Write>) {
        let table = Tables::<F>::behaviour();
        if table.is_tuple(part.id()) {
            return part.parts().for_each(|(_, member)| self.extend(member, written, value, rule));
        }
        let rest = match rule.unwrap_or_else(|| behaviour::write(part)) {
            Write::Keep => return,
            Write::Sign => value.get(spans::end_of(part, written, self.scale) - 1),
            fill => fill == Write::Ones,
        };
        let Some((holder, _)) = table.above(part.id()) else { return };
        let holder = F::Reg::all()[usize::from(holder)];
        let above = spans::end_of(part, holder, self.scale)..usize::MAX;
        self.put(holder, above, Bits { bytes: &[], rest }, Spared::ReadOnly);
    }

    /// Sets those `positions` of `reg` that are not `spared`. The first gets bit 0 of `value`.
    fn put(&mut self, reg: F::Reg, positions: Range<usize>, value: Bits<'_>, spared: Spared) {
        bits::write(self.bytes.as_mut(), reg, self.scale, positions, value, spared);
    }

    /// A hash of the values of `regs`, to tell with no heap whether one has changed.
    #[cfg(feature = "serde")]
    pub(crate) fn digest(&self, regs: impl Iterator<Item = F::Reg>) -> u64 {
        regs.fold(0, |hash, reg| {
            let mix = |hash, byte| crate::tables::scramble(hash ^ u64::from(byte));
            self.hex(reg).bytes().fold(mix(hash, 1), mix)
        })
    }
}

/// How much of a value of any width is on the stack at once.
pub(crate) const CHUNK_BYTES: usize = 64;
