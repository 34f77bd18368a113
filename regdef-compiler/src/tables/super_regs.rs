//! The table that leads from a part to the member of a class that holds it.

use super::{Cells, Model, structures};
use crate::collections::Marks;
use crate::diagnostics::{Result, Session, Span};
use crate::registers::RegId;
use regdef_core::tables::SuperRegTable;

/// A longer stretch of empty cells ends a shelf.
const LONGEST_GAP: u32 = 16;

/// Registers at distinct places, by ascending place.
struct Shelf {
    regs: Vec<RegId>,
    /// Their places are all the same below this bit.
    shift: u32,
}

impl Model<'_> {
    /// The shelves of each root class.
    fn shelves(&self, places: &[u32]) -> Vec<Vec<Shelf>> {
        let (classes, sub_regs) = (self.classes, &self.registers.sub_regs);
        let of_root = |root: &usize| {
            let members = classes.list[classes.best[*root]].members.iter();
            let mut members: Vec<_> = members
                .filter(|reg| !sub_regs.of(**reg).is_empty())
                .map(|reg| (places[*reg], *reg))
                .collect();
            members.sort_unstable();
            // Members that share a place go to different layers.
            let mut layers = Vec::<Vec<RegId>>::new();
            for same_place in members.chunk_by(|one, other| one.0 == other.0) {
                layers.resize(layers.len().max(same_place.len()), Vec::new());
                layers.iter_mut().zip(same_place).for_each(|(layer, (_, reg))| layer.push(*reg));
            }
            let shift = |regs: &[RegId]| {
                regs.iter()
                    .fold(1 << 31, |all, reg| all | (places[*reg] - places[regs[0]]))
                    .trailing_zeros()
            };
            let mut shelves = Vec::new();
            for layer in layers {
                let longest_gap = LONGEST_GAP.saturating_mul(1 << shift(&layer));
                let stretches =
                    layer.chunk_by(|low, high| places[*high] - places[*low] <= longest_gap);
                shelves
                    .extend(stretches.map(|regs| Shelf { regs: regs.into(), shift: shift(regs) }));
            }
            shelves
        };
        classes.closure.roots.iter().map(of_root).collect()
    }

    pub(super) fn super_reg_table(
        &self,
        whole: Span,
        session: &Session,
    ) -> Result<SuperRegTable<Cells>> {
        let (layout, sub_regs) = (&self.registers.layout, &self.registers.sub_regs);
        let index_count = sub_regs.indices.len();
        let mut places: Cells =
            (0..self.registers.list.len()).map(|reg| layout.address(reg)).collect();
        let coarseness = places.iter().fold(1 << 31, |all, address| all | address).trailing_zeros();
        places.iter_mut().for_each(|place| *place >>= coarseness);

        let (mut cells, mut regs, mut distances) = (Vec::new(), Vec::new(), Vec::<Cells>::new());
        let (mut shelves_of_root, mut forms) = (Vec::new(), Marks::default());
        for shelves in self.shelves(&places) {
            let first_shelf = cells.len() as u32 / 3;
            shelves_of_root.push((first_shelf..).take(shelves.len()).collect::<Cells>());
            session.spend(40 * shelves.len() * index_count, whole)?;
            for Shelf { regs: members, shift } in shelves {
                let (start, first, rows) =
                    (regs.len(), places[members[0]] >> shift, distances.len());
                cells.extend([start as u32, first, shift]);
                regs.resize(
                    start + 1 + ((places[members[members.len() - 1]] >> shift) - first) as usize,
                    0,
                );
                distances.resize(rows + index_count, Vec::new());
                forms.reset(sub_regs.forms.len());
                for reg in members {
                    regs[start + ((places[reg] >> shift) - first) as usize] = reg as u32;
                    // Registers of one form have their parts at the same distances.
                    if forms.insert(sub_regs.form_of[reg] as usize) {
                        for (part, index) in sub_regs.of(reg).iter().zip(sub_regs.indices_of(reg)) {
                            distances[rows + *index as usize]
                                .push(places[*part as usize].wrapping_sub(places[reg]));
                        }
                    }
                }
            }
        }
        for list in distances.iter_mut().filter(|list| list.len() > 1) {
            list.sort_unstable();
            list.dedup();
        }
        let shelves_of = (0..self.classes.list.len()).map(|class| {
            self.classes.root_of(class).map_or(&[][..], |root| &shelves_of_root[root])
        });
        Ok(SuperRegTable {
            index_count: vec![index_count as u32],
            places,
            shelves_of: structures::lists(shelves_of),
            shelves: cells,
            regs,
            distances: structures::lists(distances),
        })
    }
}
