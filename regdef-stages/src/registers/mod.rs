//! Declarations to registers: tuples are built, and everything that follows from where the bits
//! are is worked out. The sets that classes, orders and named sets list are resolved here too.

mod attributes;
mod behaviour;
mod builder;
mod cuts;
mod existence;
mod forms;
mod identity;
mod inside;
mod invariants;
mod kin;
mod lanes;
mod layout;
mod lists;
mod naming;
mod overlap;
mod parts;
mod renumber;
mod roles;
mod schedule;
mod selections;
mod sets;
mod sub_regs;
mod tuples;
mod unknown;
mod views;

pub(crate) use attributes::Values;
pub(crate) use behaviour::{Behaviour, Within};
pub(crate) use existence::Existence;
pub(crate) use lanes::Lanes;
pub(crate) use layout::{Layout, Segment, aligned};
pub(crate) use overlap::Overlap;
pub(crate) use selections::Selection;
pub(crate) use sub_regs::{Composition, Index, SubRegs};
pub(crate) use views::View;

use crate::collections::Set;
use crate::declarations::{Declarations, Declared, Ends, Modal, Nth, Subject};
use crate::diagnostics::{Result, Span};
use crate::ids::{ClassId, IdVec, IndexId, RegId, RegItemId, SetId, TupleId};
use crate::session::Session;
use attributes::describe_ends;
use builder::Builder;
use selections::Laid;
use std::rc::Rc;

/// A `reg`, or one of a tuple's registers.
#[derive(Clone)]
pub(crate) struct Register {
    pub name: Rc<str>,
    pub name_span: Span,
    pub owner: Owner,
    pub bits: u32,
    /// The position after its last bit. This is more than `bits` if a tuple's indices leave gaps.
    pub extent: u32,
    /// Its direct parts, in the order written.
    pub parts: Vec<Part>,
    pub view: Option<Box<View>>,
    /// Whether it has storage that no part covers, visible or hidden.
    pub has_own_storage: bool,
    /// Whether it was declared `scalable`, and so has hidden bits of its own.
    pub has_hidden_bits: bool,
    pub is_scalable: bool,
    /// Whether it is named, numbered and listed from its highest part.
    pub is_big_endian: bool,
    /// The numbers in their families of its first and last members, or twice its own.
    pub numbers: Ends<Option<i64>>,
}

impl Register {
    /// Its first and last parts, as written. It must have some.
    #[inline(always)]
    pub fn ends(&self) -> Ends<RegId> {
        let parts = self.parts.as_slice();
        Ends { first: parts[0].reg, last: parts[parts.len() - 1].reg }
    }
}

/// The declaration whose keys a register has.
#[derive(Clone, Copy)]
pub(crate) enum Owner {
    Reg(RegItemId),
    Tuple(TupleId, Nth),
}

impl Owner {
    #[inline(always)]
    pub fn is_tuple(self) -> bool {
        matches!(self, Self::Tuple(..))
    }

    #[inline(always)]
    pub fn declared(self) -> Declared {
        match self {
            Self::Reg(id) => Declared::Reg(id),
            Self::Tuple(id, _) => Declared::Tuple(id),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub index: IndexId,
    pub reg: RegId,
    pub offset: u32,
}

/// One of a tuple's registers, as that tuple sees it. It may be another declaration's register.
#[derive(Clone)]
pub(crate) struct TupleEntry {
    pub reg: RegId,
    pub name: Rc<str>,
    pub ends: Ends<RegId>,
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

/// The lists of one `gdb` item that adds registers. Both are empty if one has a mistake.
#[derive(Default)]
pub(crate) struct GdbLists {
    pub regs: Vec<RegId>,
    pub fields: Vec<RegId>,
}

/// The registers that a `syntax` item names.
pub(crate) struct FormLists {
    /// Those of `of`.
    pub bank: Vec<RegId>,
    pub shorthands: Vec<RegId>,
}

/// The name that a tuple gave to what turned out to be another register.
pub(crate) struct FurtherName<'a> {
    pub name: &'a Rc<str>,
    pub reg: RegId,
    pub tuple: TupleId,
}

pub(crate) struct Registers {
    /// In the order written.
    pub list: IdVec<RegId, Register>,
    pub values: IdVec<RegId, Values>,
    pub tuples: IdVec<TupleId, Tuple>,
    pub layout: Layout,
    pub sub_regs: SubRegs,
    pub overlap: Overlap,
    pub lanes: Lanes,
    pub classes: IdVec<ClassId, ClassLists>,
    pub sets: IdVec<SetId, Modal<Vec<RegId>>>,
    pub roles: roles::Roles,
    pub behaviour: Behaviour,
    pub selections: Vec<Selection>,
    pub existence: Existence,
    /// For each `data` column, the registers that each arm names.
    pub arms: Vec<Vec<Vec<RegId>>>,
    pub gdb: Vec<GdbLists>,
    /// What each `syntax` item that gives a form names.
    pub forms: Vec<FormLists>,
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
    let mut layout = layout::lay_out(&builder.regs, whole)?;
    builder.close(sub_regs::find(&builder, &layout)?);
    cuts::cut_units(&builder.regs, &mut layout, whole, session)?;

    let classes = builder.resolve_classes()?;
    let sets = builder.resolved_sets();
    let roles = builder.resolve_roles();
    let arms = builder.resolve_arms();
    let gdb = builder.resolve_gdb();
    let forms = builder.resolve_forms();
    let mut alias_pairs = builder.alias_pairs()?;
    let mut selections = builder.resolve_selections()?;
    builder.report_doubts();
    let Builder { regs: list, tuples, sub_regs, .. } = builder;
    let sub_regs = sub_regs.expect("the builder should be closed");

    let mut values = attributes::evaluate(&list, &tuples, &layout, declarations, session)?;
    let behaviour = behaviour::find(&list, &layout, &mut values, declarations, session)?;
    let existence = existence::find(&list, &layout, &values, &declarations.modes, whole, session)?;
    let laid =
        Laid { regs: &list, layout: &layout, sub_regs: &sub_regs, behaviour: &behaviour, session };
    laid.check(&mut selections)?;
    laid.add_pairs(&selections, &mut alias_pairs)?;
    let overlap = overlap::find(alias_pairs, &layout, &sub_regs, whole, session)?;
    let lanes = lanes::find(&list, &layout, &sub_regs, whole)?;
    let registers = Registers {
        list,
        values,
        tuples,
        layout,
        sub_regs,
        overlap,
        lanes,
        classes,
        sets,
        roles,
        behaviour,
        selections,
        existence,
        arms,
        gdb,
        forms,
    };
    registers.assert_invariants();
    Ok(registers)
}

impl Registers {
    /// The number of units, with those of alias pairs.
    pub fn unit_count(&self) -> usize {
        self.layout.unit_count as usize + self.overlap.pairs.len()
    }

    /// What the variables of a `data`, `gdb` or `syntax` item know of `reg`.
    pub fn subject(&self, reg: RegId) -> Subject<'_> {
        let reg = &self.list[reg];
        let Owner::Tuple(_, nth) = reg.owner else {
            return Subject { name: &reg.name, number: reg.numbers.first, ends: None };
        };
        let members = reg.ends();
        let mut ends = describe_ends(&self.list, members);
        ends.first.asm = Some(&self.values[members.first].asm);
        ends.last.asm = Some(&self.values[members.last].asm);
        Subject { name: &reg.name, number: Some(nth.position as i64), ends: Some(ends) }
    }

    pub fn further_names(&self) -> Vec<FurtherName<'_>> {
        let mut seen = Set::default();
        let mut names = Vec::new();
        for (tuple, Tuple { entries, .. }) in self.tuples.entries() {
            for TupleEntry { reg, name, .. } in entries {
                let own = &self.list[*reg].name;
                if !Rc::ptr_eq(own, name) && own != name && seen.insert(name) {
                    names.push(FurtherName { name, reg: *reg, tuple });
                }
            }
        }
        names
    }
}
