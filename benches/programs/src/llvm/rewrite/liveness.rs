//! Works out which physical registers are live, as LLVM's later passes must be told.
//!
//! It sets each block's live-ins, and the flags `killed` and `dead`. Like LLVM, it follows only the
//! smallest registers, so a write of `w0` is one of `x0`.
//!
//! A tuple with an undefined part is moved whole, and LLVM's verifier wants each register defined
//! before it is read. So such a part gets an `IMPLICIT_DEF`, at the entry or after a call.

use super::Writable;
use crate::llvm::facts::{Facts, name_of};
use crate::llvm::mir::{Block, Function, Instruction, Label, RegOperand};
use anyhow::Result;
use regdef::UnitSet;
use regdef::prelude::*;
use std::collections::HashMap;

struct Liveness<'a, C: Writable> {
    facts: &'a Facts<C>,
    /// The storage of the smallest registers that can be allocated.
    tracked: UnitSet<C>,
}

/// What instructions do to the registers.
#[derive(Clone, Copy, Default)]
struct Effect<C: Writable> {
    reads: UnitSet<C>,
    writes: UnitSet<C>,
    clobbers: UnitSet<C>,
}

impl<C: Writable> Effect<C> {
    fn live_before(&self, live_after: UnitSet<C>) -> UnitSet<C> {
        (live_after - self.writes - self.clobbers) | self.reads
    }
}

pub fn update<C: Writable>(
    function: &mut Function,
    facts: &Facts<C>,
    reserved: &UnitSet<C>,
) -> Result<()> {
    let smallest = C::Reg::all().iter().copied().filter(|reg| reg.parts().len() == 0);
    let liveness =
        Liveness { facts, tracked: (UnitSet::from_iter(smallest) & facts.allocatable) - *reserved };
    let mut live_in = HashMap::<Label, UnitSet<C>>::new();
    let live_out = |block: &Block, live_in: &HashMap<Label, UnitSet<C>>| {
        let sets = block.successors.iter().filter_map(|(to, _)| live_in.get(to));
        sets.fold(UnitSet::EMPTY, |all, set| all | *set)
    };

    let effects = Vec::from_iter(function.blocks.iter().map(|block| liveness.of_block(block)));
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (block, effect) in function.blocks.iter().zip(&effects).rev() {
            let live = effect.live_before(live_out(block, &live_in));
            has_changed |= live_in.insert(block.label, live) != Some(live);
        }
    }

    for (at, block) in function.blocks.iter_mut().enumerate() {
        liveness.mark(block, live_out(block, &live_in))?;
        let live = live_in[&block.label];
        if at == 0 {
            let given =
                block.live_ins.iter().fold(UnitSet::EMPTY, |all, name| all | liveness.units(name));
            block.insts.splice(..0, liveness.implicit_defs(live - given)?);
        } else {
            block.live_ins.retain(|name| liveness.units(name) == UnitSet::EMPTY);
            block.live_ins.extend(liveness.names(live));
        }
    }
    Ok(())
}

impl<C: Writable> Liveness<'_, C> {
    fn units(&self, name: &str) -> UnitSet<C> {
        UnitSet::from_iter(self.facts.reg(name)) & self.tracked
    }

    fn units_of(&self, reg: &RegOperand) -> UnitSet<C> {
        reg.physical_name().map_or(UnitSet::EMPTY, |name| self.units(name))
    }

    fn of_inst(&self, inst: &Instruction) -> Effect<C> {
        let mut effect =
            Effect { clobbers: self.facts.clobbers(inst).unwrap_or_default(), ..Effect::default() };
        for (_, reg) in inst.regs() {
            if reg.is_def {
                effect.writes |= self.units_of(reg);
            } else if !reg.is_undef {
                effect.reads |= self.units_of(reg);
            }
        }
        effect
    }

    fn of_block(&self, block: &Block) -> Effect<C> {
        let mut whole = Effect::default();
        for effect in block.insts.iter().rev().map(|inst| self.of_inst(inst)) {
            whole.reads = effect.live_before(whole.reads);
            whole.writes |= effect.writes | effect.clobbers;
        }
        whole
    }

    /// Sets the flags in `block`, at whose end `live` is.
    fn mark(&self, block: &mut Block, mut live: UnitSet<C>) -> Result<()> {
        let mut reversed = Vec::new();
        while let Some(mut inst) = block.insts.pop() {
            let effect = self.of_inst(&inst);
            reversed.extend(self.implicit_defs((live & effect.clobbers) - effect.writes)?);
            let kept = live - effect.writes - effect.clobbers;
            // LLVM expands this to several instructions, and would call the first one dead too.
            let is_expanded = inst.opcode == "MOVi64imm" || inst.opcode == "MOVi32imm";
            for reg in inst.regs_mut() {
                let units = self.units_of(reg);
                if units != UnitSet::EMPTY {
                    let needed = if reg.is_def { live } else { kept };
                    reg.is_last = units & needed == UnitSet::EMPTY && !reg.is_undef && !is_expanded;
                }
            }
            live = effect.live_before(live);
            reversed.push(inst);
        }
        block.insts.extend(reversed.into_iter().rev());
        Ok(())
    }

    /// The widest registers that make up `set`.
    fn names(&self, mut set: UnitSet<C>) -> Vec<String> {
        let mut names = Vec::new();
        for &reg in C::LIVE_IN_CLASSES.iter().flat_map(|class| class.members()) {
            if set == UnitSet::EMPTY {
                break;
            }
            let units = UnitSet::from([reg]) & self.tracked;
            if units != UnitSet::EMPTY && units & set == units {
                set -= units;
                names.push(name_of(reg));
            }
        }
        names
    }

    fn implicit_defs(&self, set: UnitSet<C>) -> Result<Vec<Instruction>> {
        self.names(set)
            .iter()
            .map(|name| Instruction::parse(&format!("${name} = IMPLICIT_DEF")))
            .collect()
    }
}
