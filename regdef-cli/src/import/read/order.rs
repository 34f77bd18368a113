//! Orders the registers so that each comes after its parts.

use crate::ids::IdVec;
use crate::import::error::{Result, with_help};
use crate::import::target::{Reg, RegId};

/// Starts with the registers that have no parts, and adds each other when its last part is in.
pub fn parts_first(regs: &IdVec<RegId, Reg>) -> Result<Vec<RegId>> {
    let mut wholes = regs.map(|_| Vec::new());
    for (whole, reg) in regs.entries() {
        reg.part_regs().for_each(|part| wholes[part].push(whole));
    }
    let mut missing_parts = regs.map(|reg| reg.parts.len());
    let mut order: Vec<RegId> = regs.ids().filter(|reg| missing_parts[*reg] == 0).collect();
    let mut done = 0;
    while let Some(&part) = order.get(done) {
        for &whole in &wholes[part] {
            missing_parts[whole] -= 1;
            if missing_parts[whole] == 0 {
                order.push(whole);
            }
        }
        done += 1;
    }
    let Some(stuck) = regs.ids().find(|reg| missing_parts[*reg] > 0) else { return Ok(order) };
    let cause = format!("the `SubRegs` of `{}` lead in a circle", regs[stuck].name);
    Err(with_help(&cause, "no register can be a part of itself; use `Aliases`"))
}
