//! Gives each register its spellings, numbers and flags: its own keys, or else what its parts
//! imply.

use super::{Layout, Owner, Part, Register, Tuple};
use crate::declarations::{Attributes, Declarations, End, Ends, Modal, Modes, Nth};
use crate::diagnostics::Result;
use crate::ids::{IdVec, RegId, TupleId};
use crate::session::Session;
use std::rc::Rc;

/// Looking at one part's value in one mode.
const INHERITED_VALUE_STEPS: usize = 3;

/// The values of one register's keys.
#[derive(Clone, Default)]
pub(crate) struct Values {
    pub asm: Modal<Option<Rc<str>>>,
    pub also: Modal<Vec<Rc<str>>>,
    /// The spellings of the tuples that turned out to be this register.
    pub lent: Modal<Vec<Rc<str>>>,
    pub encoding: Modal<Option<u32>>,
    /// Whether that is not its own key's, but a part's.
    pub inherits_encoding: bool,
    pub dwarf: Modal<Option<u32>>,
    pub also_dwarf: Modal<Option<u32>>,
    pub cost: Modal<Option<u32>>,
    pub flags: u64,
    pub is_constant: bool,
    /// Its own key, whatever its parts say.
    pub exists: Modal<bool>,
}

/// What the variables `first` and `last` know of these members, but for their spellings.
pub(crate) fn describe_ends(regs: &IdVec<RegId, Register>, ends: Ends<RegId>) -> Ends<End<'_>> {
    let first = &regs[ends.first];
    let last = &regs[ends.last];
    Ends {
        first: End { name: &first.name, number: first.numbers.first, asm: None },
        last: End { name: &last.name, number: last.numbers.last, asm: None },
    }
}

pub(super) fn evaluate(
    regs: &IdVec<RegId, Register>,
    tuples: &IdVec<TupleId, Tuple>,
    layout: &Layout,
    declarations: &Declarations,
    session: &Session,
) -> Result<IdVec<RegId, Values>> {
    let values = IdVec::filled(regs.len(), Values::default());
    let mut valuer = Valuer { regs, declarations, session, values };
    for &id in &layout.parts_first {
        session.proceed()?;
        valuer.evaluate(id)?;
    }
    valuer.spread_constancy(&layout.parts_first);
    valuer.take_in_merged_tuples(tuples)?;
    // One that could not be built has no sources, and has its error.
    for (id, _) in
        tuples.entries().filter(|(_, it)| it.entries.is_empty() && !it.sources.is_empty())
    {
        declarations.check_unused_keys(id, session);
    }
    Ok(valuer.values)
}

struct Valuer<'a> {
    regs: &'a IdVec<RegId, Register>,
    declarations: &'a Declarations,
    session: &'a Session,
    values: IdVec<RegId, Values>,
}

impl Valuer<'_> {
    /// Fills in the values of `id`. Those of its parts are known.
    fn evaluate(&mut self, id: RegId) -> Result<()> {
        let reg = &self.regs[id];
        let mut is_constant = false;
        let given = match reg.owner {
            Owner::Reg(item) => {
                let def = self.declarations.regs[item].def()?;
                is_constant = def.is_constant;
                Some(def.attributes.clone())
            }
            Owner::Tuple(tuple, nth) => self.of_tuple(tuple, nth, &reg.name, reg.ends()),
        };
        let Some(Attributes { asm, also, encoding, dwarf, also_dwarf, cost, flags, exists }) =
            given
        else {
            return Ok(());
        };
        let heir = Heir { reg, values: &self.values, modes: &self.declarations.modes };
        let inherits_encoding = encoding.is_none();
        let encoding = encoding.map_or_else(|| heir.encoding(), Ok)?;
        let cost = cost.map_or_else(|| heir.cost(), Ok)?;
        let inherited = reg.parts.len() * (encoding.values().len() + cost.values().len());
        let span = self.declarations.origin(reg.owner.declared()).span();
        self.session.spend(INHERITED_VALUE_STEPS * inherited, span)?;
        let dwarf = dwarf.unwrap_or_default();
        let also_dwarf = also_dwarf.unwrap_or_default();
        let lent = Modal::Fixed(Vec::new());
        self.values[id] = Values {
            asm,
            also,
            lent,
            encoding,
            inherits_encoding,
            dwarf,
            also_dwarf,
            cost,
            flags,
            is_constant,
            exists,
        };
        Ok(())
    }

    /// The keys of the `nth` register of `tuple`, unless they have a mistake.
    fn of_tuple(
        &self,
        tuple: TupleId,
        nth: Nth,
        name: &str,
        members: Ends<RegId>,
    ) -> Option<Attributes> {
        let mut ends = describe_ends(self.regs, members);
        ends.first.asm = Some(&self.values[members.first].asm);
        ends.last.asm = Some(&self.values[members.last].asm);
        self.session.check(self.declarations.tuple_attributes(
            tuple,
            nth,
            name,
            &ends,
            self.session,
        ))
    }

    /// Every part of a constant register is constant, and so is whatever is made only of constants.
    fn spread_constancy(&mut self, parts_first: &[RegId]) {
        let values = &mut self.values;
        for &id in parts_first.iter().rev() {
            if values[id].is_constant {
                self.regs[id].parts.iter().for_each(|part| values[part.reg].is_constant = true);
            }
        }
        for &id in parts_first {
            let reg = &self.regs[id];
            let is_only_parts = !reg.has_own_storage && reg.view.is_none();
            if is_only_parts && reg.parts.iter().all(|part| values[part.reg].is_constant) {
                values[id].is_constant = true;
            }
        }
    }

    /// Of the keys of a tuple that is another register, only its spellings are used. The mistakes
    /// in the others still count.
    fn take_in_merged_tuples(&mut self, tuples: &IdVec<TupleId, Tuple>) -> Result<()> {
        for (tuple, Tuple { entries, .. }) in tuples.entries() {
            for (position, entry) in entries.iter().enumerate() {
                if !Rc::ptr_eq(&entry.name, &self.regs[entry.reg].name) {
                    self.session.proceed()?;
                    let nth = Nth { position, count: entries.len() };
                    if let Some(lender) = self.of_tuple(tuple, nth, &entry.name, entry.ends) {
                        self.values[entry.reg].lent = self.lent(entry.reg, tuple, &lender)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The spellings that are lent to `reg`, with the new ones that `lender`, of `tuple`, has.
    fn lent(&self, reg: RegId, tuple: TupleId, lender: &Attributes) -> Result<Modal<Vec<Rc<str>>>> {
        let modes = &self.declarations.modes;
        let own = &self.values[reg];
        let span = self.declarations.tuples[tuple].origin.span();
        // The parser reads a range in any case.
        let lends_asm = !self.declarations.is_spelled_as_range(tuple);
        modes.tabulate(|choice, consulted| {
            let mut lent = own.lent.consult(choice, modes, consulted).clone();
            let asm = lender.asm.consult(choice, modes, consulted);
            let also = lender.also.consult(choice, modes, consulted);
            let own_asm = own.asm.consult(choice, modes, consulted);
            let own_also = own.also.consult(choice, modes, consulted);
            if lender.asm.keeps_also_in(choice, modes) {
                for spelling in asm.iter().filter(|_| lends_asm).chain(also) {
                    self.session
                        .spend(INHERITED_VALUE_STEPS * (own_also.len() + lent.len()), span)?;
                    if !own_asm.iter().chain(own_also).chain(&lent).any(|known| known == spelling) {
                        lent.push(spelling.clone());
                    }
                }
            }
            Ok(lent)
        })
    }
}

impl Modal<Option<Rc<str>>> {
    /// Whether a register with this `asm` has its further spellings in `choice`. One that is spelled
    /// in no mode has them in all.
    pub(crate) fn keeps_also_in(&self, choice: usize, modes: &Modes) -> bool {
        self.get(choice, modes).is_some() || self.values().iter().all(Option::is_none)
    }
}

/// A register that takes values from its parts.
struct Heir<'a> {
    reg: &'a Register,
    values: &'a IdVec<RegId, Values>,
    modes: &'a Modes,
}

impl Heir<'_> {
    /// That of the leading part: the lowest, or in a big-endian register the highest. A tuple has
    /// none where a member has none.
    fn encoding(&self) -> Result<Modal<Option<u32>>> {
        let mut leading = None::<&Part>;
        let mut rest = self.reg.parts.as_slice();
        while let [part, tail @ ..] = rest {
            if !matches!(leading, Some(it) if (it.offset < part.offset) != self.reg.is_big_endian) {
                leading = Some(part);
            }
            rest = tail;
        }
        let Some(leading) = leading else { return Ok(Modal::Fixed(None)) };
        let needed = if self.reg.owner.is_tuple() { self.reg.parts.as_slice() } else { &[] };
        self.modes.tabulate(|choice, consulted| {
            let mut rest = needed;
            while let [part, tail @ ..] = rest {
                if self.values[part.reg].encoding.consult(choice, self.modes, consulted).is_none() {
                    return Ok(None);
                }
                rest = tail;
            }
            Ok(*self.values[leading.reg].encoding.consult(choice, self.modes, consulted))
        })
    }

    /// The highest of any part.
    fn cost(&self) -> Result<Modal<Option<u32>>> {
        self.modes.tabulate(|choice, consulted| {
            let mut highest = None;
            let mut rest = self.reg.parts.as_slice();
            while let [part, tail @ ..] = rest {
                if let cost @ Some(_) =
                    *self.values[part.reg].cost.consult(choice, self.modes, consulted)
                {
                    highest = highest.max(cost);
                }
                rest = tail;
            }
            Ok(highest)
        })
    }
}
