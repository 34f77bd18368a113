//! Sorts registers into kin, which decides the index that an indirect sub-register gets.
//!
//! Registers are kin if they come from one family or tuple, are direct parts at one family of
//! indices, or are put together from parts in the same way. A `distinct` tuple is not kin to others
//! for that last reason, so that it never takes the index of its twin.

use super::builder::Builder;
use super::{Owner, Register};
use crate::collections::{Interner, UnionFind};
use crate::declarations::Declarations;
use crate::ids::{FamilyId, Id, IdVec, IndexId, KinId, RegId};

pub(super) struct Kin {
    pub of_reg: IdVec<RegId, KinId>,
    /// Each declared index's family. A lone index is a family of its own.
    pub family_of: IdVec<IndexId, FamilyId>,
    /// For each such family, the kin of its direct parts, if it has any.
    pub held_by: IdVec<FamilyId, Option<KinId>>,
}

/// Joins registers that have something in common to the first that had it.
struct Joiner(UnionFind<RegId>);

impl Joiner {
    fn join(&mut self, first: &mut Option<RegId>, reg: RegId) {
        self.0.join(*first.get_or_insert(reg), reg);
    }
}

pub(super) fn find(builder: &Builder<'_>) -> Kin {
    let family_of = index_families(builder.declarations);
    let mut joiner = Joiner(UnionFind::new(builder.regs.len()));
    let first_held = joiner.join_parts(builder, &family_of);
    joiner.join_families(builder);
    joiner.join_alike(builder);
    for tuple in &builder.tuples {
        let mut first = None;
        tuple.entries.iter().for_each(|entry| joiner.join(&mut first, entry.reg));
    }
    let of_reg: IdVec<RegId, _> =
        builder.regs.ids().map(|reg| KinId(joiner.0.find(reg).0)).collect();
    let held_by = first_held.map(|held| held.map(|reg| of_reg[reg]));
    Kin { of_reg, family_of, held_by }
}

fn index_families(declarations: &Declarations) -> IdVec<IndexId, FamilyId> {
    let first_unused = declarations.index_names.families.len();
    let families = declarations.indices.entries().map(|(id, index)| match index.origin.in_family {
        Some(member) => member.family,
        None => FamilyId::new(first_unused + id.position()),
    });
    families.collect()
}

impl Joiner {
    /// Joins the direct parts at each family of indices, and gives the first of each.
    fn join_parts(
        &mut self,
        builder: &Builder<'_>,
        family_of: &IdVec<IndexId, FamilyId>,
    ) -> IdVec<FamilyId, Option<RegId>> {
        let family_count = builder.declarations.index_names.families.len() + family_of.len();
        let mut first_held = IdVec::filled(family_count, None);
        // The family for which each register was last joined. Nearly all repeat it.
        let mut last_family = IdVec::filled(builder.regs.len(), FamilyId::new(family_count));
        for reg in &builder.regs {
            let mut rest = reg.parts.as_slice();
            while let [part, tail @ ..] = rest {
                let family = family_of[part.index];
                if last_family[part.reg].0 != family.0 {
                    last_family[part.reg] = family;
                    self.join(&mut first_held[family], part.reg);
                }
                rest = tail;
            }
        }
        first_held
    }

    fn join_families(&mut self, builder: &Builder<'_>) {
        let declarations = builder.declarations;
        let mut firsts = declarations.names.families.map(|_| None);
        for (id, reg) in builder.regs.entries() {
            if let Owner::Reg(item) = reg.owner
                && let Some(member) = declarations.regs[item].origin.in_family
            {
                self.join(&mut firsts[member.family], id);
            }
        }
    }

    /// Joins registers that are nothing but parts, at the same indices.
    fn join_alike(&mut self, builder: &Builder<'_>) {
        let is_distinct = |reg: &Register| match reg.owner {
            Owner::Reg(_) => false,
            Owner::Tuple(tuple, _) => {
                builder.declarations.tuples[tuple].def.as_ref().is_some_and(|def| def.is_distinct)
            }
        };
        let mut index_lists = Interner::new();
        let mut firsts = IdVec::default();
        let mut indices = Vec::new();
        for (id, reg) in builder.regs.entries() {
            if reg.has_own_storage || reg.view.is_some() || is_distinct(reg) {
                continue;
            }
            indices.clear();
            let mut rest = reg.parts.as_slice();
            while let [part, tail @ ..] = rest {
                indices.push(part.index.0);
                rest = tail;
            }
            self.join(firsts.grown_to(index_lists.intern(&indices)), id);
        }
    }
}
