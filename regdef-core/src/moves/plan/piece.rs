//! The planner's unit of work: some bits that go from one place to another.

use super::FormId;
use crate::behaviour::{is_tuple, write};
use crate::moves::effects::{changes, has_above};
use crate::moves::{Place, Slot, Source};
use crate::queries::nesting::{self, share_low_bits};
use crate::{Register, RegisterFile};

/// A copy that was asked for, a part of one, or one leg of its way.
#[derive(Clone, Copy)]
pub(crate) struct Piece<F: RegisterFile> {
    pub dst: Place<F>,
    pub src: Source<F>,
    /// How many bits the value has. The rest of `dst` is dead.
    pub bits: u32,
    pub layout: Layout,
    pub role: Role,
    /// The register that was asked for, which `dst` is or is a part of.
    pub owner: Option<F::Reg>,
    /// The register that `src` is a part of, if a write of a declared alias takes its value.
    pub aliased: Option<F::Reg>,
    /// Whether the bits above `src` are as a write of it leaves them.
    pub is_extended: bool,
    /// Whether the bits above `dst` must end up so.
    pub must_extend: bool,
    /// Whether `src` is a temporary.
    pub is_parked: bool,
    /// The instruction that takes `dst` and `src` as they are, if one has been found.
    pub by: Option<FormId>,
    /// The position of the copy that was asked for.
    pub origin: u32,
}

/// Where a value's bits lie in a register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    /// At the low end.
    Low,
    /// In all of it, with its hidden bits.
    Scalable,
    /// At the low end of each member, if it is a tuple.
    Spread,
}

/// What a destination is for, which says what else a write of it may change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Only what any write of the owner does.
    Exact,
    /// It holds a whole value, so also the bits around it that no other value can have.
    #[cfg_attr(not(feature = "alloc"), expect(dead_code, reason = "only a `Mover` has values"))]
    Value,
    /// It holds a value on its way, which must be read back from it.
    Temporary,
}

impl<F: RegisterFile> Piece<F> {
    /// An exact copy of `bits` bits.
    #[inline(always)]
    pub fn new(dst: Place<F>, src: Source<F>, bits: u32) -> Self {
        Self {
            dst,
            src,
            bits,
            layout: Layout::Low,
            role: Role::Exact,
            owner: dst.reg(),
            aliased: None,
            is_extended: true,
            must_extend: true,
            is_parked: false,
            by: None,
            origin: 0,
        }
    }

    /// A placeholder, which fills the unused entries of a list of pieces.
    #[inline(always)]
    pub fn blank() -> Self {
        Self::new(Slot::new(0, 0).into(), Source::Constant(0), 0)
    }

    /// The same piece, once its value is in `src`.
    pub fn reading(&self, src: Source<F>, is_extended: bool) -> Self {
        Self { src, is_extended, aliased: None, by: None, ..*self }
    }

    /// The leg that takes its value to `temporary`.
    pub fn stopping_in(&self, temporary: Place<F>, must_extend: bool) -> Self {
        let owner = temporary.reg();
        Self { dst: temporary, owner, role: Role::Temporary, must_extend, by: None, ..*self }
    }

    /// Its bits from `start` to `end`. Each side that is a register must be given its part.
    #[inline(always)]
    pub fn part(&self, start: u32, end: u32, regs: [Option<F::Reg>; 2]) -> Option<Self> {
        let bits = end - start;
        // The last part keeps the dead bytes.
        let cut = |slot: Slot| {
            let bytes = if end == self.bits { slot.bytes - start / 8 } else { bits / 8 };
            slot.part(start / 8, bytes).filter(|_| start.is_multiple_of(8))
        };
        let dst = match self.dst {
            Place::Reg(_) => Place::Reg(regs[0]?),
            Place::Slot(slot) => Place::Slot(cut(slot)?),
        };
        let src = match self.src {
            Source::Reg(_) => Source::Reg(regs[1]?),
            Source::Slot(slot) => Source::Slot(cut(slot)?),
            Source::Constant(all) => Source::Constant(all.unbounded_shr(start) & ones(bits)),
        };
        Some(Self { dst, src, bits, by: None, ..*self })
    }

    /// Whether either side is a register.
    #[inline]
    pub fn has_register(&self) -> bool {
        self.dst.reg().is_some() || self.src.reg().is_some()
    }

    /// Its two sides, if both are registers.
    #[inline(always)]
    pub fn regs(&self) -> Option<(F::Reg, F::Reg)> {
        self.dst.reg().zip(self.src.reg())
    }

    /// Whether it has bits in each member of a tuple, and so not in the low ones.
    #[inline]
    pub fn is_spread(&self) -> bool {
        self.layout == Layout::Spread && self.has_wider_tuple()
    }

    pub fn has_wider_tuple(&self) -> bool {
        let is_wider = |reg: F::Reg| reg.bits() > self.bits && is_tuple(reg);
        self.dst.reg().is_some_and(is_wider) || self.src.reg().is_some_and(is_wider)
    }

    /// Whether its value is where it is to be.
    #[inline]
    pub fn is_in_place(&self) -> bool {
        match (self.dst, self.src) {
            (Place::Reg(dst), Source::Reg(src)) if dst.overlaps(src) => {
                let is_low = self.layout == Layout::Low && self.role != Role::Exact;
                nesting::same_storage(dst, src) || is_low && share_low_bits(dst, src, self.bits)
            }
            (Place::Slot(dst), Source::Slot(src)) => dst.offset == src.offset,
            _ => false,
        }
    }

    /// Whether it is in place, and as extended as it must be.
    #[inline]
    pub fn is_done(&self) -> bool {
        let is_extended = |(dst, src): (F::Reg, F::Reg)| {
            let is_alike = write(src) == write(dst) && src.bits() <= dst.bits();
            !self.must_extend || !has_above(dst) || self.is_extended && is_alike
        };
        self.is_in_place() && self.regs().is_none_or(is_extended)
    }

    /// Whether it writes a register that it reads at another place. No instruction may.
    #[inline]
    pub fn overlaps_itself(&self) -> bool {
        self.regs().is_some_and(|(dst, src)| dst.overlaps(src)) && !self.is_in_place()
    }

    /// Whether a write of `written` changes its source.
    #[inline(always)]
    pub fn is_changed_by(&self, written: Place<F>) -> bool {
        let takes = |written, whole| nesting::are_declared_aliases(written, whole);
        match (written, self.src) {
            (Place::Reg(written), Source::Reg(src)) => {
                changes(written, src) || self.aliased.is_some_and(|whole| takes(written, whole))
            }
            (Place::Slot(written), Source::Slot(src)) => written.overlaps(src),
            _ => false,
        }
    }

    /// The order of destinations: registers by their lowest bits, and then slots.
    pub fn address(&self) -> u64 {
        match self.dst {
            Place::Reg(reg) => reg.storage().next().map_or(0, |range| range.start.into()),
            Place::Slot(slot) => 1 << 32 | u64::from(slot.offset),
        }
    }
}

/// The number whose low `bits` bits are 1.
#[inline]
pub(super) fn ones(bits: u32) -> u128 {
    !u128::MAX.unbounded_shl(bits)
}
