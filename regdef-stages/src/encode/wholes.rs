//! The whole register of each register.

use super::{Cells, Model, id_distance};
use crate::ids::RegId;

impl Model<'_> {
    /// For each register, the distance to its whole plus one, or zero if it has none.
    pub(super) fn whole_distances(&self) -> Cells {
        let cell = |reg: RegId| self.whole(reg).map_or(0, |whole| id_distance(reg.0, whole.0) + 1);
        self.registers.list.ids().map(cell).collect()
    }

    fn whole(&self, id: RegId) -> Option<RegId> {
        let reg = &self.registers.list[id];
        if let Some(view) = &reg.view {
            return self.whole(view.owner);
        }
        if reg.owner.is_tuple() {
            let mut wholes = reg.parts.iter().map(|part| self.whole(part.reg));
            let first = wholes.next()??;
            return wholes.all(|whole| whole == Some(first)).then_some(first);
        }
        let mut whole = self.registers.behaviour.tops[id].map_or(id, |top| top.holder);
        while self.is_group(whole) {
            let holds_it =
                |part: &RegId| *part == id || self.registers.sub_regs.of(*part).contains(&id);
            whole = self.registers.list[whole].parts.iter().map(|part| part.reg).find(holds_it)?;
        }
        Some(whole)
    }

    /// Whether `id` is nothing but several scalable parts, as RISC-V's `V8M2` is, or a tuple.
    fn is_group(&self, id: RegId) -> bool {
        let regs = &self.registers.list;
        let reg = &regs[id];
        let is_scalable =
            reg.parts.len() > 1 && reg.parts.iter().all(|part| regs[part.reg].is_scalable);
        reg.owner.is_tuple() || is_scalable && !reg.has_own_storage
    }
}
