//! Declarations to registers: tuples are built, and everything that follows from where the bits
//! are is worked out. The sets that classes, orders and named sets list are resolved here too.

mod aliases;
mod attributes;
mod builder;
mod kinds;
mod lanes;
mod layout;
mod naming;
mod parts;
mod roles;
mod schedule;
mod sets;
mod sub_regs;
mod tuples;
mod unknown;

pub(crate) use aliases::Overlap;
pub(crate) use attributes::Values;
pub(crate) use lanes::Lanes;
pub(crate) use layout::Layout;
pub(crate) use sub_regs::{Composition, Index, SubRegs};

use crate::declarations::{Declarations, Declared, Modal};
use crate::diagnostics::{Result, Session, Span};
use builder::Builder;
use std::rc::Rc;

/// A register's position in [`Registers::list`].
pub(crate) type RegId = usize;

/// A `reg`, or one of a tuple's registers.
#[derive(Clone)]
pub(crate) struct Register {
    pub name: Rc<str>,
    pub name_span: Span,
    /// The declaration whose keys it has.
    pub owner: Declared,
    /// Its position in its tuple, and the number of registers there.
    pub place: (usize, usize),
    pub bits: u32,
    /// The position after its last bit. This is more than `bits` if a tuple's indices leave gaps.
    pub extent: u32,
    pub parts: Vec<Part>,
    /// Whether it has storage that no part covers, visible or hidden.
    pub has_own_storage: bool,
    /// Whether it was declared `scalable`, and so has hidden bits of its own.
    pub has_hidden_bits: bool,
    pub is_scalable: bool,
    /// The numbers in their families of its first and last members, or twice its own.
    pub numbers: [Option<i64>; 2],
}

#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub index: usize,
    pub reg: RegId,
    pub offset: u32,
}

/// One of a tuple's registers, as that tuple sees it. It may be another declaration's register.
#[derive(Clone)]
pub(crate) struct TupleEntry {
    pub reg: RegId,
    pub name: Rc<str>,
    /// Its first and last members.
    pub ends: [RegId; 2],
}

/// What a `tuple` declaration made.
#[derive(Clone, Default)]
pub(crate) struct Tuple {
    pub entries: Vec<TupleEntry>,
    /// The registers that it draws from, a list for each set that it names.
    pub sources: Vec<Vec<RegId>>,
}

/// The lists of one declared class. Each is `None` if it has a mistake.
pub(crate) struct ClassLists {
    pub members: Option<Vec<RegId>>,
    pub order: Option<Modal<Option<Vec<RegId>>>>,
}

pub(crate) struct Registers {
    /// In the order written.
    pub list: Vec<Register>,
    pub values: Vec<Values>,
    pub tuples: Vec<Tuple>,
    pub layout: Layout,
    pub sub_regs: SubRegs,
    pub overlap: Overlap,
    pub lanes: Lanes,
    pub classes: Vec<ClassLists>,
    pub sets: Vec<Modal<Vec<RegId>>>,
    pub roles: roles::Roles,
}

/// Builds the registers. Those with mistakes are reported and left out; only a limit fails this.
pub(crate) fn build(
    declarations: &Declarations,
    whole: Span,
    session: &Session,
) -> Result<Registers> {
    let mut builder = Builder::new(declarations, session);
    builder.build_all_registers()?;
    builder.renumber();
    let layout = layout::lay_out(&builder.regs, whole)?;
    builder.close(sub_regs::find(&builder, &layout)?);

    let (classes, sets) = (builder.resolve_classes()?, builder.resolved_sets());
    let roles = builder.resolve_roles();
    let alias_pairs = builder.alias_pairs()?;
    let (list, tuples, sub_regs) = builder.finish()?;
    let values = attributes::evaluate(&list, &tuples, &layout, declarations, session)?;
    let overlap = aliases::find(alias_pairs, &layout, &sub_regs, whole, session)?;
    let lanes = lanes::find(&list, &layout, &sub_regs, whole)?;
    Ok(Registers { list, values, tuples, layout, sub_regs, overlap, lanes, classes, sets, roles })
}

impl Registers {
    /// The names of tuples that turned out to be other registers, with those registers and tuples.
    pub fn further_names(&self) -> Vec<(&Rc<str>, RegId, usize)> {
        let mut seen = crate::collections::Set::default();
        let mut names = Vec::new();
        for (tuple, Tuple { entries, .. }) in self.tuples.iter().enumerate() {
            for entry in entries {
                let own = &self.list[entry.reg].name;
                if !Rc::ptr_eq(own, &entry.name) && *own != entry.name && seen.insert(&entry.name) {
                    names.push((&entry.name, entry.reg, tuple));
                }
            }
        }
        names
    }
}
