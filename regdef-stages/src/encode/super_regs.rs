//! The table that leads from a part to the member of a class that holds it.

use super::{Cells, Model, cells, lists, only};
use crate::collections::Marks;
use crate::diagnostics::{Result, Span};
use crate::ids::{ClassId, FormId, IdVec, IndexId, RegId, RootId};
use crate::session::Session;
use regdef_tables::SuperRegTable;

/// A longer stretch of empty cells ends a shelf.
const LONGEST_GAP: u32 = 16;
/// One index of one shelf.
const SHELF_INDEX_STEPS: usize = 40;

type Places = IdVec<RegId, u32>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Placed {
    place: u32,
    reg: RegId,
}

/// Registers at distinct places, by ascending place.
struct Shelf {
    members: Vec<Placed>,
    /// Their places are all the same below this bit.
    shift: u32,
}

impl Shelf {
    fn new(members: &[Placed]) -> Self {
        let shift = common_zeros(members.iter().map(|member| member.place - members[0].place));
        Self { members: members.into(), shift }
    }

    /// The step of its first member.
    fn first(&self) -> u32 {
        self.members[0].place >> self.shift
    }

    /// Adds a cell for each step from its first member to its last.
    fn append_to(&self, regs: &mut Cells) {
        let start = regs.len();
        let first = self.first();
        for member in &self.members {
            regs.resize(start + ((member.place >> self.shift) - first) as usize, 0);
            regs.push(member.reg.0);
        }
    }
}

/// How many low bits are zero in all of `numbers`, up to 31.
fn common_zeros(numbers: impl Iterator<Item = u32>) -> u32 {
    numbers.fold(1 << 31, |all, number| all | number).trailing_zeros()
}

impl Model<'_> {
    pub(super) fn super_reg_table(
        &self,
        whole: Span,
        session: &Session,
    ) -> Result<SuperRegTable<Cells>> {
        let classes = self.classes;
        let index_count = self.registers.sub_regs.indices.len();
        let places = self.places();
        let mut shelves = Vec::new();
        let mut of_root = IdVec::<RootId, Cells>::default();
        for root in &classes.closure.roots {
            let more = self.shelve(classes.best[*root], &places);
            session.spend(SHELF_INDEX_STEPS * more.len() * index_count, whole)?;
            of_root.push(cells(shelves.len()..shelves.len() + more.len()));
            shelves.extend(more);
        }

        let mut headers = Vec::new();
        let mut regs = Vec::new();
        let mut distances = Vec::new();
        let mut seen_forms = Marks::default();
        for shelf in &shelves {
            headers.extend([regs.len() as u32, shelf.first(), shelf.shift]);
            shelf.append_to(&mut regs);
            distances.extend(Vec::from(self.distances(shelf, &places, &mut seen_forms)));
        }
        let shelves_of = |class| classes.root_of(class).map_or(&[][..], |root| &of_root[root]);
        Ok(SuperRegTable {
            index_count: only(index_count),
            places: places.into(),
            shelves_of: lists::shared(classes.list.ids().map(shelves_of)),
            shelves: headers,
            regs,
            distances: lists::shared(distances),
        })
    }

    /// Each register's address, without the low bits that are zero in all.
    fn places(&self) -> Places {
        let regs = self.registers.list.ids();
        let addresses: Places = regs.map(|reg| self.registers.layout.address(reg)).collect();
        let coarseness = common_zeros(addresses.iter().copied());
        addresses.map(|address| address >> coarseness)
    }

    /// Puts the members of `class` that have parts on as few dense shelves as it can.
    fn shelve(&self, class: ClassId, places: &Places) -> Vec<Shelf> {
        let members = self.classes.list[class].members.iter().copied();
        let holders = members.filter(|reg| !self.registers.sub_regs.of(*reg).is_empty());
        let mut holders = Vec::from_iter(holders.map(|reg| Placed { place: places[reg], reg }));
        holders.sort_unstable();
        // Members that share a place go to different layers.
        let mut layers = Vec::<Vec<Placed>>::new();
        for same_place in holders.chunk_by(|one, other| one.place == other.place) {
            layers.resize(layers.len().max(same_place.len()), Vec::new());
            layers.iter_mut().zip(same_place).for_each(|(layer, member)| layer.push(*member));
        }
        let mut shelves = Vec::new();
        for layer in layers {
            let longest_gap = LONGEST_GAP.saturating_mul(1 << Shelf::new(&layer).shift);
            let stretches = layer.chunk_by(|low, high| high.place - low.place <= longest_gap);
            shelves.extend(stretches.map(Shelf::new));
        }
        shelves
    }

    /// For each index, the distances from a member of `shelf` to its part there, ascending.
    fn distances(
        &self,
        shelf: &Shelf,
        places: &Places,
        seen: &mut Marks<FormId>,
    ) -> IdVec<IndexId, Cells> {
        let sub_regs = &self.registers.sub_regs;
        let mut distances = IdVec::filled(sub_regs.indices.len(), Cells::new());
        seen.reset(sub_regs.forms.len());
        for &Placed { place, reg } in &shelf.members {
            // Registers of one form have their parts at the same distances.
            if seen.insert(sub_regs.form_of[reg]) {
                for (&part, &index) in sub_regs.of(reg).iter().zip(sub_regs.indices_of(reg)) {
                    distances[index].push(places[part].wrapping_sub(place));
                }
            }
        }
        for list in distances.iter_mut().filter(|list| list.len() > 1) {
            list.sort_unstable();
            list.dedup();
        }
        distances
    }
}
