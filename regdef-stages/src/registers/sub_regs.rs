//! Finds every register's sub-registers, and their indices.
//!
//! Registers are taken smallest first. For each, `inside` finds what lies in it, and `forms` tells
//! whether an earlier register looked the same from the inside. Only if none did does `naming`
//! choose indices. A family of thousands has only a few forms.

use super::builder::Builder;
use super::forms::Forms;
use super::inside::Search;
use super::naming::Namer;
use super::{Layout, Segment, kin};
use crate::diagnostics::Result;
use crate::ids::{FormId, IdVec, IndexId, RegId};
use crate::limits;
use std::ops::Range;
use std::rc::Rc;

/// A declared or inferred index.
pub(crate) struct Index {
    pub name: Rc<str>,
    /// Where the part's bits lie: each `position` is one in the part, each `address` one in the
    /// whole.
    pub map: Vec<Segment>,
    pub is_scalable: bool,
    pub is_inferred: bool,
    /// `compositions[inner]` names the part at `inner` of this part. A missing entry is `Unseen`.
    pub compositions: IdVec<IndexId, Composition>,
}

impl Index {
    pub fn bits(&self) -> u32 {
        self.map.iter().map(|segment| segment.len).sum()
    }

    /// The offset, unless the index is scattered.
    pub fn offset(&self) -> Option<u32> {
        if let [Segment { position: 0, address, .. }] = self.map[..] { Some(address) } else { None }
    }
}

/// What the registers that look the same from the inside have in common.
pub(crate) struct Form {
    /// A register of this form.
    pub example: RegId,
    /// The index of each sub-register, in the order of [`SubRegs::of`].
    pub indices: Vec<IndexId>,
}

/// What two indices compose to.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Composition {
    /// No register has such a part of a part.
    #[default]
    Unseen,
    Index(IndexId),
    /// Registers disagree.
    Ambiguous,
}

pub(crate) struct SubRegs {
    /// Each register's sub-registers, as a stretch of `all`.
    stretches: IdVec<RegId, Range<usize>>,
    all: Vec<RegId>,
    pub form_of: IdVec<RegId, FormId>,
    pub forms: IdVec<FormId, Form>,
    /// The declared indices, then the inferred ones.
    pub indices: IdVec<IndexId, Index>,
    /// Every register, after all its sub-registers.
    pub smallest_first: Vec<RegId>,
}

impl SubRegs {
    /// The sub-registers of `reg`, in the order of its form's indices.
    #[inline(always)]
    pub fn of(&self, reg: RegId) -> &[RegId] {
        let Range { start, end } = self.stretches[reg];
        &self.all.as_slice()[start..end]
    }

    /// The index of each of those.
    #[inline(always)]
    pub fn indices_of(&self, reg: RegId) -> &[IndexId] {
        self.forms[self.form_of[reg]].indices.as_slice()
    }

    /// The sub-register of `reg` at `index`.
    pub fn get(&self, reg: RegId, index: IndexId) -> Option<RegId> {
        let position = self.indices_of(reg).iter().position(|other| *other == index)?;
        Some(self.of(reg)[position])
    }

    /// Has the declared indices, and no sub-registers yet.
    fn new(builder: &Builder<'_>) -> Self {
        let indices = builder.declarations.indices.map(|index| {
            // One with a mistake has no definition, so its map is empty.
            let map =
                index.def.map(|def| Segment { position: 0, address: def.offset, len: def.bits });
            Index {
                name: index.origin.name.clone(),
                map: Vec::from_iter(map),
                is_scalable: index.def.is_some_and(|def| def.is_scalable),
                is_inferred: false,
                compositions: IdVec::default(),
            }
        });
        Self {
            stretches: IdVec::filled(builder.regs.len(), 0..0),
            all: Vec::new(),
            form_of: IdVec::filled(builder.regs.len(), FormId(0)),
            forms: IdVec::default(),
            indices,
            smallest_first: Vec::new(),
        }
    }

    /// Makes `subs` the sub-registers of `reg`, if the limits allow so many.
    fn record(&mut self, reg: RegId, subs: &[RegId], builder: &Builder<'_>) -> Result<()> {
        let start = self.all.len();
        let span = builder.span_of(reg);
        // Each needs an index of its own.
        limits::INDICES.check(subs.len(), span)?;
        limits::SUB_REGISTER_PAIRS.check(start + subs.len(), span)?;
        self.all.extend_from_slice(subs);
        self.stretches[reg] = start..self.all.len();
        Ok(())
    }
}

pub(super) fn find(builder: &Builder<'_>, layout: &Layout) -> Result<SubRegs> {
    let mut sub_regs = SubRegs::new(builder);
    let mut search = Search::new(&builder.regs, layout);
    let smallest_first = search.smallest_first();
    let kin = kin::find(builder);
    let mut forms = Forms::new(&builder.regs, layout, &kin);
    let mut namer = Namer::new(builder, layout, &kin, &smallest_first, &sub_regs);
    for &reg in &smallest_first {
        let found = search.inside(reg);
        sub_regs.record(reg, found.subs, builder)?;
        builder.session.spend(found.steps, builder.span_of(reg))?;

        let form = forms.form_of(reg, found.earlier_twins, &sub_regs);
        sub_regs.form_of[reg] = form;
        let is_new = form == sub_regs.forms.next_id();
        if is_new {
            let indices = namer.name_sub_regs(reg, &mut sub_regs)?;
            sub_regs.forms.push(Form { example: reg, indices });
        }
    }
    Ok(SubRegs { smallest_first, ..sub_regs })
}
