//! Finds out whether a register exists already: one with the same storage at the same positions.
//!
//! Each register has a *fingerprint*: the sum of those of its parts, each multiplied by a power of
//! a constant for its offset. So `D0_D1` and `S0_S1_S2_S3` have the same, however they are nested.

use super::builder::Builder;
use super::parts::Contents;
use super::{Part, Register};
use crate::collections::Map;
use crate::diagnostics::{Result, Span};
use crate::ids::{IdVec, IndexId, RegId};
use crate::limits;

const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Fingerprint(u64);

/// What moves a fingerprint to some offset.
#[derive(Clone, Copy)]
pub(super) struct Shift(u64);

impl Shift {
    pub fn by(offset: u32) -> Self {
        Self(BASE.wrapping_pow(offset))
    }
}

impl Fingerprint {
    pub const EMPTY: Self = Self(0);

    /// That of a register with storage of its own, which is like no other.
    fn unique_to(reg: RegId) -> Self {
        let mixed = (u64::from(reg.0) + 1).wrapping_mul(BASE);
        Self((mixed ^ mixed >> 29).wrapping_mul(BASE) | 1)
    }

    #[inline(always)]
    pub fn with(self, part: Self, shift: Shift) -> Self {
        Self(self.0.wrapping_add(part.0.wrapping_mul(shift.0)))
    }
}

#[derive(Default)]
pub(super) struct Identities {
    /// The register that stands for some storage. A collision goes to the next fingerprint.
    by_fingerprint: Map<Fingerprint, RegId>,
    pub contents: IdVec<RegId, Contents>,
    /// The descendants of all registers together.
    pairs: usize,
}

impl Identities {
    pub fn with_capacity(count: usize) -> Self {
        let by_fingerprint = Map::with_capacity_and_hasher(count, Default::default());
        Self { by_fingerprint, ..Self::default() }
    }
}

/// The entry of `by_fingerprint` that some storage has or would have.
struct Entry {
    fingerprint: Fingerprint,
    twin: Option<RegId>,
}

/// A register at some offset in another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Placed {
    offset: u32,
    reg: RegId,
}

impl From<&Part> for Placed {
    fn from(part: &Part) -> Self {
        Self { offset: part.offset, reg: part.reg }
    }
}

impl Builder<'_> {
    /// Adds `reg`, unless it is a tuple that equals another register. Returns the id of either.
    pub fn merge_or_push(
        &mut self,
        reg: Register,
        mut contents: Contents,
        is_distinct: bool,
        span: Span,
    ) -> Result<RegId> {
        // A view is like no other register, whatever its bits.
        let is_unique = reg.has_own_storage || reg.view.is_some();
        if is_unique {
            contents.fingerprint = Fingerprint::unique_to(self.regs.next_id());
        }
        let entry = self.find_entry(contents.fingerprint, |other| {
            !is_unique && self.is_made_of(other, reg.parts.iter().map(Placed::from).collect())
        });
        let mut stands_for_storage = !is_distinct;
        if let Some(twin) = entry.twin.filter(|_| !is_distinct) {
            stands_for_storage = self.outranks(&reg, twin);
            // A tuple is the register that it equals. A `reg` is always one of its own.
            if stands_for_storage && self.regs[twin].owner.is_tuple() {
                self.regs[twin] = reg;
                return Ok(twin);
            } else if reg.owner.is_tuple() {
                return Ok(twin);
            }
        }
        limits::REGISTERS.check(self.regs.len() + 1, span)?;
        self.identities.pairs += contents.descendants;
        limits::SUB_REGISTER_PAIRS.check(self.identities.pairs, span)?;
        if stands_for_storage {
            self.identities.by_fingerprint.insert(entry.fingerprint, self.regs.next_id());
        }
        self.identities.contents.push(contents);
        Ok(self.regs.push(reg))
    }

    /// Whether `reg` takes the place of its `twin`: a `reg` comes before a tuple, and then the
    /// first written.
    fn outranks(&self, reg: &Register, twin: RegId) -> bool {
        let rank = |reg: &Register| (reg.owner.is_tuple(), self.written_order(reg));
        rank(reg) < rank(&self.regs[twin]) && !self.wraps(reg, twin)
    }

    /// Whether `reg` is declared as nothing but a wrapping of `inner`.
    fn wraps<'r>(&'r self, mut reg: &'r Register, inner: RegId) -> bool {
        while let [only] = reg.parts[..] {
            if only.reg == inner {
                return true;
            }
            reg = &self.regs[only.reg];
        }
        false
    }

    fn find_entry(&self, mut fingerprint: Fingerprint, is_twin: impl Fn(RegId) -> bool) -> Entry {
        while let Some(&other) = self.identities.by_fingerprint.get(&fingerprint) {
            if is_twin(other) {
                return Entry { fingerprint, twin: Some(other) };
            }
            fingerprint.0 = fingerprint.0.wrapping_add(1);
        }
        Entry { fingerprint, twin: None }
    }

    /// Whether `reg` has exactly the storage of `parts`, at their positions.
    fn is_made_of(&self, reg: RegId, parts: Vec<Placed>) -> bool {
        self.atoms(parts) == self.atoms(vec![Placed { offset: 0, reg }])
    }

    /// The direct parts of `placed`, at their offsets in the same whole.
    fn parts_in(&self, placed: Placed) -> impl Iterator<Item = Placed> {
        let parts = self.regs[placed.reg].parts.iter();
        parts.map(move |part| Placed { offset: placed.offset + part.offset, reg: part.reg })
    }

    /// The outermost registers in `rest` that have storage of their own, lowest first.
    fn atoms(&self, mut rest: Vec<Placed>) -> Vec<Placed> {
        let mut atoms = Vec::new();
        while let Some(placed) = rest.pop() {
            let reg = &self.regs[placed.reg];
            if reg.has_own_storage || reg.view.is_some() {
                atoms.push(placed);
            } else {
                rest.extend(self.parts_in(placed));
            }
        }
        atoms.sort_unstable();
        atoms
    }

    /// What `reg` most likely has at `index`, before the sub-registers are known.
    pub fn likely_part(&self, reg: RegId, index: IndexId) -> Result<Option<RegId>> {
        let def = *self.declarations.indices[index].def()?;
        if let Some(part) = self.regs[reg].parts.iter().find(|part| part.index == index) {
            return Ok(Some(part.reg));
        }
        // Descends to the parts that fill the index's range.
        let mut inside = Vec::new();
        let mut rest: Vec<_> = self.parts_in(Placed { offset: 0, reg }).collect();
        while let Some(placed) = rest.pop() {
            let inner = &self.regs[placed.reg];
            let end = placed.offset + inner.bits;
            let is_within = def.offset <= placed.offset && end <= def.end();
            if is_within && (def.is_scalable || !inner.is_scalable) {
                inside.push(Placed { offset: placed.offset - def.offset, ..placed });
            } else if placed.offset < def.end() && def.offset < end {
                rest.extend(self.parts_in(placed));
            }
        }
        Ok(self.made_of(&inside).filter(|part| self.regs[*part].bits == def.bits))
    }

    /// The only one of `parts`, or else the register that they add up to.
    fn made_of(&self, parts: &[Placed]) -> Option<RegId> {
        if parts.len() < 2 {
            return parts.first().map(|only| only.reg);
        }
        let fingerprint = parts.iter().fold(Fingerprint::EMPTY, |sum, part| {
            sum.with(self.identities.contents[part.reg].fingerprint, Shift::by(part.offset))
        });
        self.find_entry(fingerprint, |other| self.is_made_of(other, parts.into())).twin
    }
}
