//! Makes one register from its parts, which it checks.

use super::builder::Builder;
use super::identity::{Fingerprint, Shift};
use super::{Owner, Part, Register};
use crate::collections::Marks;
use crate::declarations::{Ends, IndexDef, IndexUse, Origin, RegDef};
use crate::diagnostics::{Diagnostic, Result, Span, counted, listed};
use crate::ids::{IdVec, RegId, RegItemId};
use crate::limits;

const REGISTER_STEPS: usize = 200;
/// For each register that lies below a new one by declared parts.
const DESCENDANT_STEPS: usize = 3;

/// Where a direct part lies, with what is needed to check the part and to blame it.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub index: IndexUse,
    pub def: IndexDef,
    /// Where the part is written.
    pub span: Span,
    shift: Shift,
}

/// What the parts of a new register add up to.
pub(super) struct Contents {
    pub fingerprint: Fingerprint,
    /// How many registers lie below it by declared parts.
    pub descendants: usize,
}

impl Builder<'_> {
    /// The place that `index` gives to the part written at `span`.
    pub fn place(&self, index: IndexUse, span: Span) -> Result<Place> {
        let def = *self.declarations.indices[index.id].def()?;
        Ok(Place { index, def, span, shift: Shift::by(def.offset) })
    }

    /// Gathers `places`, which may not overlap.
    pub fn side_by_side(&self, places: impl Iterator<Item = Result<Place>>) -> Result<Vec<Place>> {
        let places = places.collect::<Result<Vec<_>>>()?;
        let mut ascending: Vec<&Place> = places.iter().collect();
        ascending.sort_by_key(|place| place.def.offset);
        let mut neighbours = ascending.iter().zip(ascending.iter().skip(1));
        let Some((low, high)) = neighbours.find(|(low, high)| low.def.end() > high.def.offset)
        else {
            return Ok(places);
        };
        let message = if low.index.id == high.index.id {
            format!("two parts lie at `{}`", self.index_name(low))
        } else {
            format!("{} overlaps {}", self.described(high), self.described(low))
        };
        Diagnostic::error(high.index.span, message)
            .help("direct parts lie side by side; make the smaller one a part of the larger")
            .fail()
    }

    fn index_name(&self, place: &Place) -> &str {
        &self.declarations.indices[place.index.id].origin.name
    }

    fn described(&self, place: &Place) -> String {
        format!("`{}` (bits {}..{})", self.index_name(place), place.def.offset, place.def.end())
    }

    pub fn build_reg(&mut self, id: RegItemId) -> Result<RegId> {
        let origin = &self.declarations.regs[id].origin;
        let def = self.declarations.regs[id].def()?;
        let number = origin.in_family.map(|member| member.number);
        let empty = Register {
            name: origin.name.clone(),
            name_span: origin.name_span,
            owner: Owner::Reg(id),
            bits: 0,
            extent: 0,
            parts: Vec::new(),
            view: None,
            has_own_storage: false,
            has_hidden_bits: def.is_scalable,
            is_scalable: def.is_scalable,
            is_big_endian: def.is_big_endian,
            numbers: Ends { first: number, last: number },
        };
        if let Some(span) = def.squared.filter(|_| !def.is_scalable || !def.parts.is_empty()) {
            let message = format!(
                "only a `scalable` register with no parts can be `squared`, unlike `{}`",
                origin.name
            );
            return Diagnostic::error(span, message)
                .help("say it of the innermost tiles of a matrix")
                .fail();
        }
        if let Some(view) = &def.view {
            let reg = self.make_view(empty, def, view)?;
            return self.add(reg, &[], &[], false);
        }
        let members = self.members_of(def)?;
        let places = self.side_by_side(def.parts.iter().map(|it| self.place(it.index, it.span)))?;
        let bits = self.width(origin, def, &places)?;
        let covered: u32 = places.iter().map(|place| place.def.bits).sum();
        let has_own_storage = covered < bits || def.is_scalable;
        self.add(
            Register { bits, extent: bits, has_own_storage, ..empty },
            &places,
            &members,
            false,
        )
    }

    /// The one register that each part of a `reg` names.
    fn members_of(&mut self, def: &RegDef) -> Result<Vec<RegId>> {
        let sets: Vec<_> = def.parts.iter().map(|part| self.resolve(&part.regs)).collect();
        let members = def.parts.iter().zip(self.all_of(sets)?).map(|(part, regs)| {
            let [reg] = regs[..] else {
                let has = counted(regs.len(), "register", "registers");
                let message = format!("a part is one register, but this set has {has}");
                return Diagnostic::error(part.span, message)
                    .help("pick one, as in `R[n]`; a `tuple` zips whole sets")
                    .fail();
            };
            Ok(reg)
        });
        members.collect()
    }

    /// The `bits` of a `reg`, which must hold its parts, or else the end of its last part.
    fn width(&self, origin: &Origin, def: &RegDef, places: &[Place]) -> Result<u32> {
        let name = &origin.name;
        let end = || places.iter().map(|place| place.def.end()).max();
        let Some(bits) = def.bits.map(|bits| bits.value).or_else(end) else {
            let message = format!("`{name}` has neither `bits` nor any part");
            return Diagnostic::error(origin.span(), message)
                .help("add for example `bits = 32`")
                .fail();
        };
        let Some(place) = places.iter().find(|place| place.def.end() > bits) else {
            return Ok(bits);
        };
        let message = format!(
            "the {} bits of `{}` at offset {} reach past the {bits} bits of `{name}`",
            place.def.bits,
            self.index_name(place),
            place.def.offset
        );
        Diagnostic::error(place.index.span, message)
            .help(format!("`{name}` would need `bits = {}`", place.def.end()))
            .fail()
    }

    /// Gives `reg` the parts `members` at `places`, and adds it unless it exists. Returns its id.
    pub fn add(
        &mut self,
        mut reg: Register,
        places: &[Place],
        members: &[RegId],
        is_distinct: bool,
    ) -> Result<RegId> {
        let span = self.declarations.origin(reg.owner.declared()).span();
        let contents = self.give_parts(&mut reg, places, members)?;
        limits::INDICES.check(contents.descendants, span)?;
        self.session.spend(REGISTER_STEPS + DESCENDANT_STEPS * contents.descendants, span)?;
        self.check_disjoint(members, places)?;
        self.merge_or_push(reg, contents, is_distinct, span)
    }

    /// Makes `members` the parts of `reg`, if each fits its place.
    fn give_parts(
        &self,
        reg: &mut Register,
        places: &[Place],
        members: &[RegId],
    ) -> Result<Contents> {
        let mut contents = Contents { fingerprint: Fingerprint::EMPTY, descendants: 0 };
        reg.parts.reserve_exact(places.len());
        let mut at = 0;
        while at < places.len() {
            let place = &places[at];
            let member = members[at];
            let part = &self.regs[member];
            if part.bits != place.def.bits
                || part.extent != part.bits
                || part.is_scalable != place.def.is_scalable
                || part.view.is_some()
            {
                return self.misfit(part, place).fail();
            }
            reg.is_scalable |= part.is_scalable;
            reg.parts.push(Part { index: place.index.id, reg: member, offset: place.def.offset });
            let inner = &self.identities.contents[member];
            contents.fingerprint = contents.fingerprint.with(inner.fingerprint, place.shift);
            contents.descendants += 1 + inner.descendants;
            at += 1;
        }
        Ok(contents)
    }

    /// Why `part` cannot lie at `place`.
    fn misfit(&self, part: &Register, place: &Place) -> Diagnostic {
        let name = &part.name;
        let index = self.index_name(place);
        let error = |message: String| Diagnostic::error(place.span, message);
        if part.view.is_some() {
            error(format!("`{name}` is a view, so it cannot be a part"))
                .help("declare it as a part of its owner instead, or make the whole a view")
        } else if part.extent != part.bits {
            error(format!("`{name}` has gaps between its members, so it cannot be a direct part"))
                .help("list its members as the parts instead; it is then found as a sub-register")
        } else if part.bits != place.def.bits {
            let wanted = place.def.bits;
            error(format!("`{name}` has {} bits, but the index `{index}` has {wanted}", part.bits))
                .help("a part is exactly as wide as its index")
        } else if part.is_scalable {
            error(format!("`{name}` is scalable, but the index `{index}` is not"))
                .help(format!("add `scalable` to `{index}`"))
        } else {
            error(format!("the index `{index}` is scalable, but `{name}` is not"))
                .help("use an index without `scalable`")
        }
    }

    /// Fails if two of `members` share a register.
    fn check_disjoint(&mut self, members: &[RegId], places: &[Place]) -> Result<()> {
        self.marks.reset(self.regs.len());
        let mut at = 0;
        while at < members.len() {
            if let Some(shared) = mark_all(&self.regs, members[at], &mut self.marks) {
                let message = self.describe_sharing(members, members[at], shared);
                return Diagnostic::error(places[at].span, message)
                    .help("each bit of a register lies at one position")
                    .fail();
            }
            at += 1;
        }
        Ok(())
    }

    /// Says which other of `members` holds `shared`, as `later` does.
    fn describe_sharing(&mut self, members: &[RegId], later: RegId, shared: RegId) -> String {
        let holds_shared = |member: &RegId| {
            self.marks.reset_to(self.regs.len(), &[shared]);
            mark_all(&self.regs, *member, &mut self.marks).is_some()
        };
        let earlier = members.iter().copied().find(holds_shared).unwrap_or(shared);
        let name = |reg: RegId| &self.regs[reg].name;
        if earlier == later {
            format!("`{}` is a part twice", name(shared))
        } else {
            format!("the parts {} both hold `{}`", listed([earlier, later].map(name)), name(shared))
        }
    }
}

/// Marks `reg` and all below it. Stops at the first that is marked already, and gives that.
fn mark_all(regs: &IdVec<RegId, Register>, reg: RegId, marks: &mut Marks<RegId>) -> Option<RegId> {
    if !marks.insert(reg) {
        return Some(reg);
    }
    let mut parts = regs[reg].parts.as_slice();
    while let [part, rest @ ..] = parts {
        if let Some(shared) = mark_all(regs, part.reg, marks) {
            return Some(shared);
        }
        parts = rest;
    }
    None
}
