//! Checks that no step misses a lane that needs it, or writes one that is not its own.
//!
//! `facts` follows one lane along each path, and so takes a step to act on it. That is true of a step
//! that reads the mask only where the lane is active.

use super::rules::insts;
use super::{CheckError, CheckErrorKind};
use crate::{Allocation, Block, Edit, Function, Inst, Kind, Machine, Value};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use regdef::UnitSet;
use regdef::moves::{Source, Step};
use regdef::prelude::*;

/// What is known of the lanes. On a machine that has none, it is all empty.
#[derive(Default)]
pub(super) struct Lanes<F: RegisterFile> {
    pub mask: UnitSet<F>,
    pub vector: UnitSet<F>,
    /// The instructions that switch waiting lanes on again.
    pub rejoins: BTreeSet<Inst>,
    pub has_one_mask: bool,
}

struct Wave<'a, F: RegisterFile> {
    function: &'a dyn Function<F>,
    allocation: &'a Allocation<F>,
    lanes: Lanes<F>,
}

pub(super) fn check<F: RegisterFile>(
    function: &dyn Function<F>,
    allocation: &Allocation<F>,
    lanes: Lanes<F>,
) -> Result<Lanes<F>, CheckError> {
    let mut wave = Wave { function, allocation, lanes };
    wave.check_lane_registers()?;
    if !wave.lanes.mask.is_empty() {
        wave.check_waits()?;
        wave.check_other_writes()?;
    }
    Ok(wave.lanes)
}

impl<F: RegisterFile> Lanes<F> {
    /// What the machine's moves tell. [`check`] adds what the function does.
    pub fn of(machine: &Machine<F>) -> Self {
        let mut lanes = Self { has_one_mask: true, ..Self::default() };
        for by in machine.mover().instructions() {
            lanes.mask.extend(by.mask());
            let written = by.dst().class().filter(|_| by.mask().is_some() && !by.is_lossy());
            lanes.vector.extend(written.iter().flat_map(|class| class.members()).copied());
        }
        lanes
    }

    /// Whether an instruction with `clobbers` writes the mask and no vector register, and so is no call.
    pub fn is_mask_write(&self, clobbers: &UnitSet<F>) -> bool {
        clobbers.intersects(&self.mask) && !clobbers.intersects(&self.vector)
    }

    pub fn is_vector(&self, function: &dyn Function<F>, value: Value) -> bool {
        function.class(value).members().first().is_some_and(|reg| self.vector.overlaps(*reg))
    }
}

fn fault(inst: Inst) -> CheckError {
    CheckError { kind: CheckErrorKind::Lanes, inst, value: None }
}

impl<F: RegisterFile> Wave<'_, F> {
    fn blocks(&self) -> impl Iterator<Item = Block> + use<F> {
        (0..self.function.block_count() as u32).map(Block)
    }

    fn sets_mask(&self, edit: &Edit<F>) -> bool {
        let written = match edit {
            Edit::Step(step) => step.dst.reg(),
            Edit::Rematerialise { reg, .. } => Some(*reg),
        };
        written.is_some_and(|reg| self.lanes.mask.overlaps(reg))
    }

    fn clobbers_mask(&self, inst: Inst) -> bool {
        self.function.clobbers(inst).is_some_and(|units| units.intersects(&self.lanes.mask))
    }

    fn writes_mask(&self, inst: Inst) -> bool {
        let places = self.function.operands(inst).iter().zip(self.allocation.places(inst));
        let mut defined =
            places.filter(|(operand, _)| operand.is_def()).filter_map(|(_, place)| place.reg());
        defined.any(|reg| self.lanes.mask.overlaps(reg)) || self.clobbers_mask(inst)
    }

    /// Whether something before `inst` acts only on the active lanes.
    fn needs_lanes(&self, inst: Inst) -> bool {
        self.allocation.edits(inst).any(|edit| self.is_masked(edit))
    }

    fn is_masked(&self, edit: Edit<F>) -> bool {
        match edit {
            Edit::Step(step) => step.by.implicit().any(|reg| self.lanes.mask.overlaps(reg)),
            Edit::Rematerialise { reg, .. } => self.lanes.vector.overlaps(reg),
        }
    }

    /// A step that names a lane ignores the mask. So nothing else may ever use its register.
    fn check_lane_registers(&self) -> Result<(), CheckError> {
        let theirs =
            UnitSet::<F>::from_iter(self.allocation.lane_registers().iter().map(|lanes| lanes.reg));
        for inst in insts(self.function) {
            let mut others = Vec::from_iter(self.allocation.places(inst).map(Source::from));
            for edit in self.allocation.edits(inst) {
                match edit {
                    Edit::Rematerialise { reg, .. } => others.push(reg.into()),
                    Edit::Step(Step { dst, src, by, lane, temporary, .. }) => {
                        let [vector, scalar] = match by.lanes() {
                            Some(lanes) if lane >= Some(lanes.count.into()) || lane.is_none() => {
                                return Err(fault(inst));
                            }
                            Some(lanes) if lanes.are_written => [dst.into(), src],
                            Some(_) => [src, dst.into()],
                            None => {
                                others.extend([dst.into(), src]);
                                others.extend(temporary.map(Source::Reg));
                                continue;
                            }
                        };
                        vector.reg().filter(|reg| theirs.covers(*reg)).ok_or(fault(inst))?;
                        others.push(scalar);
                    }
                }
            }
            let is_clobbered =
                self.function.clobbers(inst).is_some_and(|units| units.intersects(&theirs));
            if is_clobbered
                || others.iter().filter_map(|place| place.reg()).any(|reg| theirs.overlaps(reg))
            {
                return Err(fault(inst));
            }
        }
        Ok(())
    }

    /// Follows the waiting lanes from each divergent branch, until the mask is written.
    fn check_waits(&mut self) -> Result<(), CheckError> {
        let function = self.function;
        let waiting = self
            .blocks()
            .filter_map(|block| function.successors(block).get(function.waiting_successor(block)?));
        let (mut open, mut seen) = (Vec::from_iter(waiting.copied()), BTreeSet::new());
        self.lanes.has_one_mask = open.is_empty();
        'blocks: while let Some(block) = open.pop() {
            if !seen.insert(block) {
                continue;
            }
            for inst in function.insts(block) {
                if self.needs_lanes(inst) {
                    return Err(fault(inst));
                } else if function.kind(inst) == Kind::Plain && self.writes_mask(inst) {
                    self.lanes.rejoins.insert(inst);
                    continue 'blocks;
                }
            }
            open.extend(function.successors(block));
        }
        Ok(())
    }

    /// Any other write of the mask may switch lanes off, and any later one, or a rejoin, may switch
    /// them on again.
    fn check_other_writes(&mut self) -> Result<(), CheckError> {
        let function = self.function;
        let (mut forwards, mut backwards) =
            (BTreeMap::<Inst, Vec<Inst>>::new(), BTreeMap::<Inst, Vec<Inst>>::new());
        let mut writes = Vec::new();
        for block in self.blocks() {
            let own = function.insts(block);
            for inst in own.clone() {
                let is_branch = inst.0 + 1 == own.end.0;
                let starts = function.successors(block).iter().map(|to| function.insts(*to).start);
                for next in
                    if is_branch { Vec::from_iter(starts) } else { [Inst(inst.0 + 1)].into() }
                {
                    forwards.entry(inst).or_default().push(next);
                    backwards.entry(next).or_default().push(inst);
                }
                let is_explained = self.lanes.rejoins.contains(&inst)
                    || is_branch && function.waiting_successor(block).is_some()
                    || block == Block(0) && inst == own.start && !self.clobbers_mask(inst);
                let mut later =
                    self.allocation.edits(inst).skip_while(|edit| !self.sets_mask(edit));
                let by_step = later.next().is_some();
                // A step there would break the rule of what is read implicitly.
                if later
                    .any(|edit| matches!(edit, Edit::Rematerialise { .. }) && self.is_masked(edit))
                {
                    return Err(fault(inst));
                }
                if by_step || !is_explained && self.writes_mask(inst) {
                    writes.push(inst);
                }
            }
        }
        self.lanes.has_one_mask &= writes.is_empty();
        let closure = |links: &BTreeMap<Inst, Vec<Inst>>, from: &[Inst]| {
            let (mut open, mut reached) = (from.to_vec(), BTreeSet::new());
            while let Some(inst) = open.pop() {
                open.extend(
                    links.get(&inst).into_iter().flatten().filter(|next| reached.insert(**next)),
                );
            }
            reached
        };
        let after = closure(&forwards, &writes);
        writes.extend(&self.lanes.rejoins);
        let before = closure(&backwards, &writes);
        let is_between = |inst: &Inst| before.contains(inst) || writes.contains(inst);
        after
            .into_iter()
            .filter(is_between)
            .find(|inst| self.needs_lanes(*inst))
            .map_or(Ok(()), |inst| Err(fault(inst)))
    }
}
