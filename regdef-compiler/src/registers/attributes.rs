//! Gives each register its spellings, numbers and flags: its own keys, or else what its parts
//! imply.

use super::{Layout, RegId, Register, Tuple};
use crate::declarations::{Attributes, Declarations, End, ItemKind, Modal, Modes};
use crate::diagnostics::{Result, Session};
use std::rc::Rc;

/// The values of one register's keys.
#[derive(Clone)]
pub(crate) struct Values {
    pub asm: Modal<Option<Rc<str>>>,
    pub also: Vec<Rc<str>>,
    pub encoding: Modal<Option<u32>>,
    pub dwarf: Modal<Option<u32>>,
    pub also_dwarf: Modal<Option<u32>>,
    pub cost: Modal<Option<u32>>,
    pub flags: u64,
    pub is_constant: bool,
}

/// The first and the last member of a tuple, without their spellings.
pub(super) fn ends(regs: &[Register], [first, last]: [RegId; 2]) -> [End<'_>; 2] {
    [regs[first].as_end(0), regs[last].as_end(1)]
}

pub(super) fn evaluate(
    regs: &[Register],
    tuples: &[Tuple],
    layout: &Layout,
    declarations: &Declarations,
    session: &Session,
) -> Result<Vec<Values>> {
    let none = Modal::Fixed(None);
    let unknown = Values {
        asm: Modal::Fixed(None),
        also: Vec::new(),
        encoding: none.clone(),
        dwarf: none.clone(),
        also_dwarf: none.clone(),
        cost: none.clone(),
        flags: 0,
        is_constant: false,
    };
    let mut values = vec![unknown; regs.len()];
    let of_tuple = |values: &[Values], tuple, place, name: &str, members: [RegId; 2]| {
        let mut ends = ends(regs, members);
        (ends[0].asm, ends[1].asm) = (Some(&values[members[0]].asm), Some(&values[members[1]].asm));
        session.check(declarations.tuple_attributes(tuple, place, name, ends, session))
    };

    for &id in &layout.parts_first {
        session.proceed()?;
        let reg = &regs[id];
        let (given, is_constant) = if reg.owner.kind == ItemKind::Reg {
            let def = declarations.regs[reg.owner.id].def()?;
            (Some(def.attributes.clone()), def.is_constant)
        } else {
            let members = [reg.parts[0].reg, reg.parts[reg.parts.len() - 1].reg];
            (of_tuple(&values, reg.owner.id, reg.place, &reg.name, members), false)
        };
        let Some(Attributes { asm, also, encoding, dwarf, also_dwarf, cost, flags }) = given else {
            continue;
        };
        let heir = Heir { reg, values: &values, modes: &declarations.modes };
        let encoding = encoding.map_or_else(|| heir.encoding(), Ok)?;
        let cost = cost.map_or_else(|| heir.cost(), Ok)?;
        let work = reg.parts.len() * (encoding.values().len() + cost.values().len());
        session.spend(3 * work, declarations.origin(reg.owner).span())?;
        values[id] = Values {
            asm,
            also,
            encoding,
            dwarf: dwarf.unwrap_or(Modal::Fixed(None)),
            also_dwarf: also_dwarf.unwrap_or(Modal::Fixed(None)),
            cost,
            flags,
            is_constant,
        };
    }

    spread_constancy(regs, layout, &mut values);

    // The keys of a tuple that is another register are not used, but their mistakes still count.
    for (tuple, Tuple { entries, .. }) in tuples.iter().enumerate() {
        for (position, entry) in entries.iter().enumerate() {
            if !Rc::ptr_eq(&entry.name, &regs[entry.reg].name) {
                session.proceed()?;
                of_tuple(&values, tuple, (position, entries.len()), &entry.name, entry.ends);
            }
        }
    }
    Ok(values)
}

/// Every part of a constant register is constant, and so is whatever is made only of constants.
fn spread_constancy(regs: &[Register], layout: &Layout, values: &mut [Values]) {
    for &id in layout.parts_first.iter().rev() {
        if values[id].is_constant {
            regs[id].parts.iter().for_each(|part| values[part.reg].is_constant = true);
        }
    }
    for &id in &layout.parts_first {
        let reg = &regs[id];
        if !reg.has_own_storage && reg.parts.iter().all(|part| values[part.reg].is_constant) {
            values[id].is_constant = true;
        }
    }
}

/// A register that takes values from its parts.
struct Heir<'a> {
    reg: &'a Register,
    values: &'a [Values],
    modes: &'a Modes,
}

impl Heir<'_> {
    /// That of the lowest part. A tuple has none where a member has none.
    fn encoding(&self) -> Result<Modal<Option<u32>>> {
        let (mut lowest, mut rest) = (None::<&super::Part>, self.reg.parts.as_slice());
        while let [part, tail @ ..] = rest {
            if !matches!(lowest, Some(lowest) if lowest.offset < part.offset) {
                lowest = Some(part);
            }
            rest = tail;
        }
        let Some(lowest) = lowest else { return Ok(Modal::Fixed(None)) };
        let needed =
            if self.reg.owner.kind == ItemKind::Tuple { self.reg.parts.as_slice() } else { &[] };
        self.modes.tabulate(|choice, consulted| {
            let mut rest = needed;
            while let [part, tail @ ..] = rest {
                if self.values[part.reg].encoding.consult(choice, self.modes, consulted).is_none() {
                    return Ok(None);
                }
                rest = tail;
            }
            Ok(*self.values[lowest.reg].encoding.consult(choice, self.modes, consulted))
        })
    }

    /// The highest of any part.
    fn cost(&self) -> Result<Modal<Option<u32>>> {
        self.modes.tabulate(|choice, consulted| {
            let (mut highest, mut rest) = (None, self.reg.parts.as_slice());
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
