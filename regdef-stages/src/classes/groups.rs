//! Sorts registers into groups that no class, declared or inferred, can tell apart.
//!
//! Registers are in one group if they are in the same declared classes and have, at each index,
//! sub-registers of one group. Inference then works on hundreds of groups, not thousands of
//! registers.

use super::Class;
use crate::collections::{Interner, Marks, UnionFind};
use crate::ids::{ClassId, ComponentId, GroupId, IdVec, IndexId, RegId, numbers};
use crate::registers::Registers;

pub(crate) struct Group {
    /// How many registers it has.
    pub size: usize,
    pub sub_regs: Vec<SubGroup>,
    /// `None` if it is in no class.
    pub seat: Option<Seat>,
}

/// The group of the sub-registers at one index.
pub(crate) struct SubGroup {
    pub index: IndexId,
    pub group: GroupId,
}

/// Where a group stands in [`Groups::components`].
#[derive(Clone, Copy)]
pub(crate) struct Seat {
    pub component: ComponentId,
    pub position: usize,
}

#[derive(Default)]
pub(crate) struct Groups {
    pub of_reg: IdVec<RegId, GroupId>,
    pub list: IdVec<GroupId, Group>,
    /// The groups that classes link together. Each class lies within one such *component*.
    pub components: IdVec<ComponentId, Vec<GroupId>>,
    /// The groups of each declared class.
    pub of_class: IdVec<ClassId, Vec<GroupId>>,
}

pub(super) fn find(declared: &IdVec<ClassId, Class>, registers: &Registers) -> Groups {
    let mut groups = Groups::default();
    groups.sort_registers(&memberships(declared, registers.list.len()), registers);
    groups.of_class = groups.of_each(declared);
    groups.link();
    groups
}

/// A number for each register, which is the same for two if they are in the same classes.
fn memberships(declared: &IdVec<ClassId, Class>, reg_count: usize) -> IdVec<RegId, usize> {
    /// The class that last split a membership in two, and the one that its members moved to.
    #[derive(Clone, Copy)]
    struct Split {
        by: ClassId,
        moved_to: usize,
    }

    let mut memberships = IdVec::filled(reg_count, 0);
    let mut splits = IdVec::<usize, Option<Split>>::filled(1, None);
    for (id, class) in declared.entries() {
        for &member in &class.members {
            let old = memberships[member];
            memberships[member] = match splits[old] {
                Some(split) if split.by == id => split.moved_to,
                _ => {
                    let moved_to = splits.push(None);
                    splits[old] = Some(Split { by: id, moved_to });
                    moved_to
                }
            };
        }
    }
    memberships
}

impl Groups {
    /// Gives each register its group, after those of its sub-registers.
    fn sort_registers(&mut self, memberships: &IdVec<RegId, usize>, registers: &Registers) {
        /// A description is a membership and a shape, and then the group of each sub-register.
        const HEAD: usize = 2;

        let sub_regs = &registers.sub_regs;
        let mut shapes = Interner::new();
        let shape_of = sub_regs.forms.map(|form| shapes.intern(&numbers(&form.indices)));
        let mut descriptions = Interner::<GroupId>::default();
        let mut description = vec![0; HEAD + sub_regs.indices.len()];
        let description = description.as_mut_slice();
        self.of_reg = IdVec::filled(registers.list.len(), GroupId(0));
        for &reg in &sub_regs.smallest_first {
            description[0] = memberships[reg] as u32;
            description[1] = shape_of[sub_regs.form_of[reg]] as u32;
            let subs = sub_regs.of(reg);
            let group_of = &*self.of_reg;
            let mut at = 0;
            while at < subs.len() {
                description[HEAD + at] = group_of[subs[at].0 as usize].0;
                at += 1;
            }
            let group = descriptions.intern(&description[..HEAD + at]);
            if group == self.list.next_id() {
                let both = sub_regs.indices_of(reg).iter().zip(subs);
                let sub_regs =
                    both.map(|(&index, &sub)| SubGroup { index, group: self.of_reg[sub] });
                self.list.push(Group { size: 0, sub_regs: sub_regs.collect(), seat: None });
            }
            self.of_reg[reg] = group;
            self.list[group].size += 1;
        }
    }

    fn of_each(&self, declared: &IdVec<ClassId, Class>) -> IdVec<ClassId, Vec<GroupId>> {
        let mut seen = Marks::default();
        declared.map(|class| {
            seen.reset(self.list.len());
            let mut groups = Vec::new();
            for &member in &class.members {
                let group = self.of_reg[member];
                if seen.insert(group) {
                    groups.push(group);
                }
            }
            groups
        })
    }

    /// Finds the components, and seats each group that is in a class.
    fn link(&mut self) {
        let mut linked = UnionFind::new(self.list.len());
        let mut is_in_a_class = self.list.map(|_| false);
        for groups in &self.of_class {
            for &group in groups {
                linked.join(groups[0], group);
                is_in_a_class[group] = true;
            }
        }
        for group in self.list.ids().filter(|group| is_in_a_class[*group]) {
            let component = match self.list[linked.find(group)].seat {
                Some(seat_of_first) => seat_of_first.component,
                None => self.components.push(Vec::new()),
            };
            self.list[group].seat =
                Some(Seat { component, position: self.components[component].len() });
            self.components[component].push(group);
        }
    }
}
