//! Numbers the registers in the order written, not the order built.

use super::builder::{Builder, State};
use crate::collections::Arrange;
use crate::ids::{Id, IdVec, RegId};

impl Builder<'_> {
    pub fn renumber(&mut self) {
        let orders = self.regs.map(|reg| self.written_order(reg));
        let mut old_ids: Vec<RegId> = self.regs.ids().collect();
        old_ids.arrange_by(|id| &orders[*id]);
        let mut new_ids = IdVec::filled(old_ids.len(), RegId(0));
        for (position, old) in old_ids.iter().enumerate() {
            new_ids[*old] = RegId::new(position);
        }

        let old_regs = Vec::from(std::mem::take(&mut self.regs));
        let mut old_regs: IdVec<RegId, _> = old_regs.into_iter().map(Some).collect();
        self.regs = old_ids.iter().filter_map(|old| old_regs[*old].take()).collect();
        self.replace_ids(&new_ids);
    }

    /// Changes every id that the builder holds.
    fn replace_ids(&mut self, new_ids: &IdVec<RegId, RegId>) {
        let replace = |reg: &mut RegId| *reg = new_ids[*reg];
        for reg in self.regs.iter_mut() {
            reg.parts.iter_mut().for_each(|part| part.reg = new_ids[part.reg]);
            if let Some(view) = &mut reg.view {
                replace(&mut view.named);
                replace(&mut view.owner);
            }
        }
        for tuple in self.tuples.iter_mut() {
            tuple.sources.iter_mut().flatten().for_each(replace);
            for entry in &mut tuple.entries {
                replace(&mut entry.reg);
                replace(&mut entry.ends.first);
                replace(&mut entry.ends.last);
            }
        }
        for state in self.states.iter_mut() {
            if let State::Done(regs) = state {
                *regs = regs.map(|regs| regs.iter().map(|reg| new_ids[*reg]).collect());
            }
        }
        self.tuple_names.values_mut().for_each(|named| replace(&mut named.value));
        for answer in &mut self.early_answers {
            replace(&mut answer.reg);
            replace(&mut answer.part);
        }
    }
}
