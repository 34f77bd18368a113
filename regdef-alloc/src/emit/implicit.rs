//! Handles the registers that steps read implicitly. It runs once all the steps are known.
//!
//! Some steps trap unless a register has been set up, as RISC-V's vector moves need `vtype`, and a
//! call leaves it unset. The setup goes straight after the call: any later, it could undo what one
//! of the function's own instructions has set.
//!
//! ```text
//! call f
//! vsetivli zero, 0, e8, m1, ta, ma      only if a vector move can follow
//! vmv1r.v v9, v8
//! ```
//!
//! An operand may also be fixed in the base of the slots, which are then out of reach.

use crate::allocation::Allocation;
use crate::flow::{Flow, NodeId};
use crate::lists::IdVec;
use crate::{Constraint, Error, ErrorKind, Function, Inst, Kind, Machine, Operand, Value};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use regdef::UnitSet;
use regdef::moves::{Source, Step};
use regdef::prelude::*;
use regdef::roles::Role;

pub(super) struct Code<'a, F: RegisterFile> {
    pub function: &'a dyn Function<F>,
    pub flow: &'a Flow,
    pub machine: &'a Machine<F>,
}

impl<F: RegisterFile> Code<'_, F> {
    /// Adds each setup after the calls, and at the entry, from which a step that needs it is reached.
    pub fn add_setups(&self, out: &mut Allocation<F>) -> Result<(), Error<F>> {
        for setup in &self.machine.setups {
            let needs_it = |step: &Step<F>| step.by.setup().as_ref() == Some(setup);
            let Some(reg) = setup.dst.reg().filter(|_| out.steps.iter().any(needs_it)) else {
                continue;
            };
            let live = self.liveness(reg, out, needs_it);
            let own = UnitSet::from_iter(setup.by.implicit());
            // An instruction that clobbers nothing else is one that sets the register itself.
            let unsets = |inst: Inst| {
                let clobbers = self.function.clobbers(inst);
                clobbers.is_some_and(|units| units.overlaps(reg) && !units.is_subset(&own))
                    && !self.defines(inst, reg, out)
            };
            let mut steps = Vec::with_capacity(out.steps.len() + 1);
            let mut starts = Vec::new();
            for (node, block) in self.flow.nodes.iter() {
                let branches =
                    || self.predecessors(node).map(|from| self.flow.nodes[from].branch());
                let call = branches().find(|branch| unsets(*branch));
                // At a join, a setup would undo what the ways with no call have set.
                if let Some(call) = call.filter(|_| live[block.insts.start])
                    && !branches().all(unsets)
                {
                    return Err(ErrorKind::BusyJump(block.block).at(call));
                }
                let is_entry = branches().next().is_none();
                let mut is_unset =
                    call.is_some() || is_entry && self.machine.unset_at_entry.overlaps(reg);
                for inst in block.insts.clone() {
                    let start = steps.len();
                    if is_unset && live[inst] {
                        steps.push(*setup);
                    }
                    steps.extend_from_slice(out.steps_before(inst));
                    starts.push((inst, start..steps.len()));
                    is_unset = unsets(inst);
                }
            }
            out.steps = steps;
            for (inst, steps) in starts {
                out.spans[inst].steps = steps;
            }
        }
        Ok(())
    }

    /// On a stack that grows up, the stack pointer of a function that calls is at its callees' frames.
    pub fn use_frame_pointer(&self, out: &mut Allocation<F>) {
        let role = |role: Role| role.reg_in::<F::Reg>(self.machine.mode());
        if out.grows_up
            && out.has_calls
            && let Some((stack, frame)) = role(Role::StackPointer).zip(role(Role::FramePointer))
        {
            for step in
                out.steps.iter_mut().filter(|step| step.by.implicit().any(|reg| reg == stack))
            {
                step.by = step.by.replacing(stack, frame);
                out.used.insert(frame);
            }
        }
    }

    /// Refuses a function that needs a slot after a step has given their base another value.
    pub fn check_bases(&self, out: &Allocation<F>) -> Result<(), Error<F>> {
        let is_base = |operand: &Operand<F>| match operand.constraint {
            Constraint::Fixed(reg) => self.machine.bases.overlaps(reg),
            _ => false,
        };
        let has_slot =
            |step: &Step<F>| step.dst.reg().is_none() || matches!(step.src, Source::Slot(_));
        if out.stack.is_empty() {
            return Ok(());
        }
        let mut lives = BTreeMap::new();
        // The register in which each value that is a base, or a copy of one, was defined.
        let mut homes = BTreeMap::<Value, F::Reg>::new();
        for (node, block) in self.flow.nodes.iter() {
            for inst in block.insts.clone() {
                let operands = self.function.operands(inst);
                if let (Kind::Copy, [one, other]) = (self.function.kind(inst), operands)
                    && let Some(&home) = homes.get(&one.value).or(homes.get(&other.value))
                {
                    homes.extend([(one.value, home), (other.value, home)]);
                }
                for (operand, place) in operands.iter().zip(out.places(inst)) {
                    let Some(reg) = place.reg().filter(|_| is_base(operand)) else { continue };
                    if operand.is_def() {
                        homes.insert(operand.value, reg);
                    }
                    if homes.get(&operand.value).is_some_and(|home| home.overlaps(reg))
                        || self.changes(inst, reg, out)
                    {
                        continue;
                    }
                    let live =
                        lives.entry(reg).or_insert_with(|| self.liveness(reg, out, has_slot));
                    if self.is_live_after(node, inst, live) {
                        return Err(ErrorKind::BaseOverwritten(reg).of(inst, operand.value));
                    }
                }
            }
        }
        Ok(())
    }

    /// For each instruction, whether a step that `reads` can be reached from the start of its steps,
    /// with no instruction on the way that changes `reg`.
    fn liveness(
        &self,
        reg: F::Reg,
        out: &Allocation<F>,
        reads: impl Fn(&Step<F>) -> bool,
    ) -> IdVec<Inst, bool> {
        let mut live = IdVec::filled(self.function.inst_count(), false);
        let mut open = Vec::new();
        for (node, block) in self.flow.nodes.iter() {
            let readers =
                block.insts.clone().filter(|inst| out.steps_before(*inst).iter().any(&reads));
            open.extend(readers.map(|inst| (node, inst)));
        }
        while let Some((node, inst)) = open.pop() {
            if core::mem::replace(&mut live[inst], true) {
                continue;
            }
            let passes = |&(_, inst): &(NodeId, Inst)| !self.changes(inst, reg, out);
            if inst == self.flow.nodes[node].insts.start {
                let branches =
                    self.predecessors(node).map(|from| (from, self.flow.nodes[from].branch()));
                open.extend(branches.filter(passes));
            } else {
                let previous = (node, Inst(inst.0 - 1));
                if passes(&previous) {
                    open.push(previous);
                }
            }
        }
        live
    }

    fn is_live_after(&self, node: NodeId, inst: Inst, live: &IdVec<Inst, bool>) -> bool {
        let block = &self.flow.nodes[node];
        if inst != block.branch() {
            return live[Inst(inst.0 + 1)];
        }
        self.function.successors(block.block).iter().any(|to| live[self.function.insts(*to).start])
    }

    pub fn predecessors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.flow.edges_into[node].iter().map(|edge| self.flow.edges[*edge].from)
    }

    fn changes(&self, inst: Inst, reg: F::Reg, out: &Allocation<F>) -> bool {
        self.function.clobbers(inst).is_some_and(|units| units.overlaps(reg))
            || self.defines(inst, reg, out)
    }

    fn defines(&self, inst: Inst, reg: F::Reg, out: &Allocation<F>) -> bool {
        let mut operands = self.function.operands(inst).iter().zip(out.places(inst));
        operands.any(|(operand, its)| {
            operand.is_def() && its.reg().is_some_and(|its| its.overlaps(reg))
        })
    }
}
