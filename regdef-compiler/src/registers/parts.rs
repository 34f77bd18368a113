//! Makes one register from its parts: checks them, and finds out whether it exists already.

use super::builder::Builder;
use super::{Part, RegId, Register};
use crate::collections::Map;
use crate::declarations::{Declared, IndexDef, IndexUse, ItemKind};
use crate::diagnostics::{Diagnostic, Result, Span, counted, listed};
use crate::limits;

/// Finds the register that has some storage at some positions.
#[derive(Default)]
pub(super) struct Identities {
    by_fingerprint: Map<u64, RegId>,
    /// For each register, a hash of its storage and positions that its parts' hashes add up to.
    fingerprints: Vec<u64>,
    /// For each register, how many lie below it by declared parts; and their sum.
    descendants: Vec<usize>,
    pairs: usize,
}

/// A direct part's place, with what is needed to check the part and to blame it.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub index: IndexUse,
    pub def: IndexDef,
    /// Where the part is written.
    pub span: Span,
    /// What a fingerprint is multiplied by to move it to this offset.
    shift: u64,
}

const FINGERPRINT_BASE: u64 = 0x9e37_79b9_7f4a_7c15;

impl Builder<'_> {
    /// The places that these indices give, with the spans of their parts. They may not overlap.
    pub fn places(&self, indices: impl Iterator<Item = (IndexUse, Span)>) -> Result<Vec<Place>> {
        let place = |(index, span): (IndexUse, Span)| {
            let def = *self.declarations.indices[index.id].def()?;
            Ok(Place { index, def, span, shift: FINGERPRINT_BASE.wrapping_pow(def.offset) })
        };
        let places = indices.map(place).collect::<Result<Vec<_>>>()?;
        let mut ascending: Vec<&Place> = places.iter().collect();
        ascending.sort_by_key(|place| place.def.offset);
        for pair in ascending.windows(2) {
            let (low, high) = (pair[0], pair[1]);
            if low.def.end() > high.def.offset {
                let message = if low.index.id == high.index.id {
                    format!("two parts lie at `{}`", self.index_name(low))
                } else {
                    format!("{} overlaps {}", self.described(high), self.described(low))
                };
                return Diagnostic::error(high.index.span, message)
                    .help(
                        "direct parts lie side by side; make the smaller one a part of the larger",
                    )
                    .fail();
            }
        }
        Ok(places)
    }

    fn index_name(&self, place: &Place) -> &str {
        &self.declarations.indices[place.index.id].origin.name
    }

    fn described(&self, place: &Place) -> String {
        format!("`{}` (bits {}..{})", self.index_name(place), place.def.offset, place.def.end())
    }

    pub fn build_reg(&mut self, id: usize) -> Result<RegId> {
        let declaration = &self.declarations.regs[id];
        let (origin, def) = (&declaration.origin, declaration.def()?);
        let sets: Vec<_> = def.parts.iter().map(|part| self.resolve(&part.regs)).collect();
        let sets = self.all_of(sets)?;
        let mut members = Vec::new();
        for (part, regs) in def.parts.iter().zip(sets) {
            let [reg] = regs[..] else {
                let has = counted(regs.len(), "register", "registers");
                return Diagnostic::error(
                    part.span,
                    format!("a part is one register, but this set has {has}"),
                )
                .help("pick one, as in `R[n]`; a `tuple` zips whole sets")
                .fail();
            };
            members.push(reg);
        }
        let places = self.places(def.parts.iter().map(|part| (part.index, part.span)))?;
        let Some(bits) =
            def.bits.map(|(bits, _)| bits).or(places.iter().map(|place| place.def.end()).max())
        else {
            let error = Diagnostic::error(
                origin.span(),
                format!("`{}` has neither `bits` nor any part", origin.name),
            );
            return error.help("add for example `bits = 32`").fail();
        };
        if let Some(place) = places.iter().find(|place| place.def.end() > bits) {
            let (index, name, def) = (self.index_name(place), &origin.name, place.def);
            let message = format!(
                "the {} bits of `{index}` at offset {} reach past the {bits} bits of `{name}`",
                def.bits, def.offset
            );
            return Diagnostic::error(place.index.span, message)
                .help(format!("`{name}` would need `bits = {}`", def.end()))
                .fail();
        }
        let covered: u32 = places.iter().map(|place| place.def.bits).sum();
        let reg = Register {
            name: origin.name.clone(),
            name_span: origin.name_span,
            owner: Declared { kind: ItemKind::Reg, id },
            place: (0, 1),
            bits,
            extent: bits,
            parts: Vec::new(),
            has_own_storage: covered < bits || def.is_scalable,
            has_hidden_bits: def.is_scalable,
            is_scalable: def.is_scalable,
            numbers: [origin.family.map(|(_, n)| n); 2],
        };
        self.add(reg, &places, &members, false)
    }

    /// The values of `results`. Fails if any did, or is not ready, and reports all but the first.
    pub fn all_of<T>(&self, results: Vec<Result<T>>) -> Result<Vec<T>> {
        self.ready()?;
        let mut results = results.into_iter();
        let values = results.by_ref().collect();
        let scope = self
            .current
            .map(|current| self.declarations.origin(current).scope.clone())
            .unwrap_or_default();
        results.for_each(|result| drop(self.session.check(scope.blame(result))));
        values
    }

    /// Gives `reg` the parts `members` at `places`, and adds it unless it exists. Returns its id.
    pub fn add(
        &mut self,
        mut reg: Register,
        places: &[Place],
        members: &[RegId],
        is_distinct: bool,
    ) -> Result<RegId> {
        let span = self.declarations.origin(reg.owner).span();
        let (mut fingerprint, mut descendants) = (0u64, 0);
        let (regs, identities) = (self.regs.as_slice(), &self.identities);
        let (fingerprints, below) =
            (identities.fingerprints.as_slice(), identities.descendants.as_slice());
        reg.parts.reserve_exact(places.len());
        let mut at = 0;
        while at < places.len() {
            let (place, member) = (&places[at], members[at]);
            let part = &regs[member];
            if part.bits != place.def.bits
                || part.extent != part.bits
                || part.is_scalable != place.def.is_scalable
            {
                return self.misfit(part, place).fail();
            }
            reg.is_scalable |= part.is_scalable;
            reg.parts.push(Part { index: place.index.id, reg: member, offset: place.def.offset });
            fingerprint = fingerprint.wrapping_add(fingerprints[member].wrapping_mul(place.shift));
            descendants += 1 + below[member];
            at += 1;
        }
        limits::INDICES.check(descendants, span)?;
        self.session.spend(200 + 3 * descendants, span)?;
        self.check_disjoint(members, places)?;
        if reg.has_own_storage {
            let mixed = (self.regs.len() as u64 + 1).wrapping_mul(FINGERPRINT_BASE);
            fingerprint = (mixed ^ mixed >> 29).wrapping_mul(FINGERPRINT_BASE) | 1;
        }

        let (key, twin) = self.find_twin(&reg, fingerprint);
        let mut is_identity = !is_distinct && twin.is_none();
        if let Some(twin) = twin.filter(|_| !is_distinct) {
            let rank = |reg: &Register| (reg.owner.kind != ItemKind::Reg, self.written_order(reg));
            is_identity = rank(&reg) < rank(&self.regs[twin]) && !self.wraps(&reg, twin);
            // A tuple is the register that it equals. A `reg` is always one of its own.
            if is_identity && self.regs[twin].owner.kind == ItemKind::Tuple {
                self.regs[twin] = reg;
                return Ok(twin);
            } else if reg.owner.kind == ItemKind::Tuple {
                return Ok(twin);
            }
        }
        let id = self.regs.len();
        limits::REGISTERS.check(id + 1, span)?;
        self.identities.pairs += descendants;
        limits::SUB_REGISTER_PAIRS.check(self.identities.pairs, span)?;
        if is_identity {
            self.identities.by_fingerprint.insert(key, id);
        }
        self.identities.fingerprints.push(fingerprint);
        self.identities.descendants.push(descendants);
        self.regs.push(reg);
        Ok(id)
    }

    /// Why `part` cannot lie at `place`.
    fn misfit(&self, part: &Register, place: &Place) -> Diagnostic {
        let (name, index) = (&part.name, self.index_name(place));
        let (message, help) = if part.extent != part.bits {
            (
                format!("`{name}` has gaps between its members, so it cannot be a direct part"),
                "list its members as the parts instead; it is then found as a sub-register".into(),
            )
        } else if part.bits != place.def.bits {
            (
                format!(
                    "`{name}` has {} bits, but the index `{index}` has {}",
                    part.bits, place.def.bits
                ),
                "a part is exactly as wide as its index".into(),
            )
        } else if part.is_scalable {
            (
                format!("`{name}` is scalable, but the index `{index}` is not"),
                format!("add `scalable` to `{index}`"),
            )
        } else {
            (
                format!("the index `{index}` is scalable, but `{name}` is not"),
                "use an index without `scalable`".into(),
            )
        };
        Diagnostic::error(place.span, message).help(help)
    }

    /// Fails if two of `members` share a register.
    fn check_disjoint(&mut self, members: &[RegId], places: &[Place]) -> Result<()> {
        /// The first register at or below `reg` that is marked already.
        fn mark(
            regs: &[Register],
            reg: RegId,
            marks: &mut crate::collections::Marks,
        ) -> Option<RegId> {
            if !marks.insert(reg) {
                return Some(reg);
            }
            let mut parts = regs[reg].parts.as_slice();
            while let [part, rest @ ..] = parts {
                if let Some(shared) = mark(regs, part.reg, marks) {
                    return Some(shared);
                }
                parts = rest;
            }
            None
        }
        self.marks.reset(self.regs.len());
        let mut at = 0;
        while at < members.len() {
            if let Some(shared) = mark(&self.regs, members[at], &mut self.marks) {
                let holds = |member: &&RegId| {
                    self.marks.reset(self.regs.len());
                    self.marks.insert(shared);
                    mark(&self.regs, **member, &mut self.marks).is_some()
                };
                let both = [*members.iter().find(holds).unwrap_or(&shared), members[at]];
                let name = |reg: RegId| &self.regs[reg].name;
                let message = if both[0] == both[1] {
                    format!("`{}` is a part twice", name(shared))
                } else {
                    format!("the parts {} both hold `{}`", listed(both.map(name)), name(shared))
                };
                return Diagnostic::error(places[at].span, message)
                    .help("each bit of a register lies at one position")
                    .fail();
            }
            at += 1;
        }
        Ok(())
    }

    /// The register with the storage and positions of `reg`, and the key that it has or would have.
    fn find_twin(&self, reg: &Register, mut key: u64) -> (u64, Option<RegId>) {
        while let Some(&other) = self.identities.by_fingerprint.get(&key) {
            if !reg.has_own_storage
                && self.atoms(&reg.parts) == self.atoms(&[Part { index: 0, reg: other, offset: 0 }])
            {
                return (key, Some(other));
            }
            key = key.wrapping_add(1);
        }
        (key, None)
    }

    /// The outermost registers in `parts` that have storage of their own, with their positions.
    fn atoms(&self, parts: &[Part]) -> Vec<(u32, RegId)> {
        let (mut atoms, mut rest) = (Vec::new(), parts.to_vec());
        while let Some(Part { reg, offset, .. }) = rest.pop() {
            if self.regs[reg].has_own_storage {
                atoms.push((offset, reg));
            } else {
                rest.extend(
                    self.regs[reg]
                        .parts
                        .iter()
                        .map(|part| Part { offset: offset + part.offset, ..*part }),
                );
            }
        }
        atoms.sort_unstable();
        atoms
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

    /// What `reg` most likely has at `index`, before the sub-registers are known.
    pub fn likely_part(&self, reg: RegId, index: usize) -> Result<Option<RegId>> {
        let def = *self.declarations.indices[index].def()?;
        if let Some(part) = self.regs[reg].parts.iter().find(|part| part.index == index) {
            return Ok(Some(part.reg));
        }
        // Descends to the parts that fill the index's range: one that is the answer, or several
        // whose fingerprints add up to its.
        let (mut inside, mut rest) = (Vec::new(), self.regs[reg].parts.clone());
        while let Some(part) = rest.pop() {
            let inner = &self.regs[part.reg];
            let end = part.offset + inner.bits;
            if def.offset <= part.offset
                && end <= def.end()
                && (def.is_scalable || !inner.is_scalable)
            {
                inside.push(Part { offset: part.offset - def.offset, ..part });
            } else if part.offset < def.end() && def.offset < end {
                rest.extend(
                    inner
                        .parts
                        .iter()
                        .map(|below| Part { offset: part.offset + below.offset, ..*below }),
                );
            }
        }
        let shifted = |part: &Part| {
            self.identities.fingerprints[part.reg]
                .wrapping_mul(FINGERPRINT_BASE.wrapping_pow(part.offset))
        };
        let found = match inside[..] {
            [] => None,
            [only] => Some(only.reg),
            _ => {
                let fingerprint = inside.iter().map(shifted).fold(0, u64::wrapping_add);
                let wanted =
                    Register { parts: inside, has_own_storage: false, ..self.regs[reg].clone() };
                self.find_twin(&wanted, fingerprint).1
            }
        };
        Ok(found.filter(|part| self.regs[*part].bits == def.bits))
    }
}
