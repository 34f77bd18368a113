//! Refuses a vector step that could miss lanes, since the function writes the mask without saying why.
//!
//! Before the first such write, no lane is off that should be on. After the last write of the mask, be
//! that a rejoin, none that a step misses is switched on again. Only in between is a step unsafe.

use super::implicit::Code;
use crate::flow::{NodeId, writes_mask};
use crate::lists::{IdVec, ids};
use crate::wave::Wave;
use crate::{Allocation, Edit, Error, ErrorKind, Inst};
use alloc::vec::Vec;
use regdef::prelude::*;

fn is_write<F: RegisterFile>(edit: &Edit<F>, wave: &Wave<F>) -> bool {
    match edit {
        Edit::Step(step) => step.dst.reg().is_some_and(|reg| wave.mask.overlaps(reg)),
        Edit::Rematerialise { reg, .. } => wave.mask.overlaps(*reg),
    }
}

impl<F: RegisterFile> Code<'_, F> {
    pub fn check_mask(&self, wave: &Wave<F>, out: &Allocation<F>) -> Result<(), Error<F>> {
        let writes = self.undeclared_writes(wave, out);
        if writes.is_empty() {
            return Ok(());
        }
        let after = self.reach(&writes, |node, inst, open| {
            let here = &self.flow.nodes[node];
            let successors = ids(here.edges.clone()).map(|edge| self.flow.edges[edge].to);
            match inst == here.branch() {
                true => open.extend(successors.map(|to| (to, self.flow.nodes[to].insts.start))),
                false => open.push((node, Inst(inst.0 + 1))),
            }
        });
        let nodes = self.flow.nodes.iter();
        let rejoins = nodes.filter_map(|(node, here)| Some((node, here.waits_until?)));
        let mut restores =
            Vec::from_iter(rejoins.filter(|(_, inst)| self.writes_mask(*inst, wave)));
        restores.extend(&writes);
        let mut before = self.reach(&restores, |node, inst, open| {
            match inst == self.flow.nodes[node].insts.start {
                true => open.extend(
                    self.predecessors(node).map(|from| (from, self.flow.nodes[from].branch())),
                ),
                false => open.push((node, Inst(inst.0 - 1))),
            }
        });
        for &(_, write) in &restores {
            before[write] = Some(write);
        }
        let is_vector = |edit: Edit<F>| match edit {
            Edit::Step(step) => step.by.mask().is_some(),
            Edit::Rematerialise { reg, .. } => wave.vector.overlaps(reg),
        };
        for (inst, write) in after.iter().filter_map(|(inst, write)| Some((inst, (*write)?))) {
            if before[inst].is_some() && out.edits(inst).any(is_vector) {
                return Err(ErrorKind::UndeclaredDivergence(write).at(inst));
            }
        }
        for &(_, inst) in &writes {
            if out.edits(inst).skip_while(|edit| !is_write(edit, wave)).skip(1).any(is_vector) {
                return Err(ErrorKind::UndeclaredDivergence(inst).at(inst));
            }
        }
        Ok(())
    }

    fn writes_mask(&self, inst: Inst, wave: &Wave<F>) -> bool {
        writes_mask(self.function, inst, &wave.mask)
    }

    /// The instructions that write the mask, or whose steps do, but for divergent branches and rejoins.
    fn undeclared_writes(&self, wave: &Wave<F>, out: &Allocation<F>) -> Vec<(NodeId, Inst)> {
        let mut writes = Vec::new();
        for (node, here) in self.flow.nodes.iter() {
            for inst in here.insts.clone() {
                // The function's first instruction may define a value as the mask that it is given.
                let only_names_it = (node, inst) == (NodeId(0), here.insts.start)
                    && self.function.clobbers(inst).is_none_or(|all| !all.intersects(&wave.mask));
                let is_declared = here.waits_until == Some(inst)
                    || here.wait.is_some() && inst == here.branch()
                    || only_names_it;
                if out.edits(inst).any(|edit| is_write(&edit, wave))
                    || !is_declared && self.writes_mask(inst, wave)
                {
                    writes.push((node, inst));
                }
            }
        }
        writes
    }

    /// For each instruction, one of `writes` from which `next` leads to it, in one step or more.
    fn reach(
        &self,
        writes: &[(NodeId, Inst)],
        next: impl Fn(NodeId, Inst, &mut Vec<(NodeId, Inst)>),
    ) -> IdVec<Inst, Option<Inst>> {
        let mut reached = IdVec::filled(self.function.inst_count(), None);
        let mut open = Vec::new();
        for &(node, write) in writes {
            next(node, write, &mut open);
            while let Some((node, inst)) = open.pop() {
                if reached[inst].is_none() {
                    reached[inst] = Some(write);
                    next(node, inst, &mut open);
                }
            }
        }
        reached
    }
}
