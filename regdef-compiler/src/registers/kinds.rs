//! Sorts registers into kinds, which decide the index that an indirect sub-register gets.
//!
//! Registers are of one kind if they come from one family or tuple, are direct parts at one family
//! of indices, or are put together from parts in the same way. A `distinct` tuple is not of a kind
//! with others for that last reason, so that it never takes the index of its twin.

use super::builder::Builder;
use crate::collections::{Interner, UnionFind};
use crate::declarations::ItemKind;

pub(super) struct Kinds {
    /// Each register's kind.
    pub of_reg: Vec<u32>,
    /// Each declared index's family. A lone index is a family of its own.
    pub family_of: Vec<usize>,
    /// For each such family, the kind of its direct parts, if it has any.
    pub held_by: Vec<Option<u32>>,
}

pub(super) fn find(builder: &Builder<'_>) -> Kinds {
    let (regs, declarations) = (builder.regs.as_slice(), builder.declarations);
    let lone = declarations.index_names.families.len();
    let family = |(id, index): (usize, &crate::declarations::Declaration<_>)| {
        index.origin.family.map_or(lone + id, |(family, _)| family)
    };
    let family_of: Vec<usize> = declarations.indices.iter().enumerate().map(family).collect();

    let mut kinds = UnionFind::new(regs.len());
    // Joins `reg` to the first register that came with the same `first`.
    let mut join =
        |first: &mut Option<usize>, reg: usize| kinds.join(*first.get_or_insert(reg), reg);
    let mut by_family = vec![None; declarations.names.families.len()];
    let mut by_holder = vec![None; lone + family_of.len()];
    let (mut structures, mut by_structure, mut structure) =
        (Interner::default(), Vec::new(), Vec::new());
    // The holder that each register was last joined to. Nearly all repeat it.
    let mut last_holder = vec![usize::MAX; regs.len()];
    for (id, reg) in regs.iter().enumerate() {
        structure.clear();
        let (mut rest, last_holder, family_of) =
            (reg.parts.as_slice(), last_holder.as_mut_slice(), family_of.as_slice());
        while let [part, tail @ ..] = rest {
            if last_holder[part.reg] != family_of[part.index] {
                last_holder[part.reg] = family_of[part.index];
                join(&mut by_holder[family_of[part.index]], part.reg);
            }
            structure.push(part.index as u32);
            rest = tail;
        }
        let is_reg = reg.owner.kind == ItemKind::Reg;
        if is_reg && let Some((family, _)) = declarations.regs[reg.owner.id].origin.family {
            join(&mut by_family[family], id);
        }
        let is_distinct = !is_reg
            && declarations.tuples[reg.owner.id].def.as_ref().is_some_and(|def| def.is_distinct);
        if !reg.has_own_storage && !is_distinct {
            let structure = structures.intern(&structure);
            by_structure.resize(structures.len(), None);
            join(&mut by_structure[structure], id);
        }
    }
    for tuple in &builder.tuples {
        let mut first = None;
        tuple.entries.iter().for_each(|entry| join(&mut first, entry.reg));
    }

    let of_reg: Vec<u32> = (0..regs.len()).map(|reg| kinds.find(reg) as u32).collect();
    let held_by = by_holder.iter().map(|held| held.map(|reg| of_reg[reg])).collect();
    Kinds { of_reg, family_of, held_by }
}
