//! Has the machine's mover turn moves into steps, and gathers the answer.

mod batch;
mod fields;
mod implicit;
mod lanes;
mod locations;
mod mask;
mod scalable;
mod transfers;

use crate::allocation::{Allocation, Spans};
use crate::attempts::Terms;
use crate::layout::must_be_extended;
use crate::lists::{IdVec, ids};
use crate::liveness::{Liveness, Start};
use crate::pools::Pools;
use crate::program::{ChunkId, LinkId, OpId, OpKind, Program, Report};
use crate::scan::{Change, Move, Scanned};
use crate::slots::Slots;
use crate::stores::{Stored, Stores};
use crate::values::Piece;
use crate::{Error, ErrorKind, Inst, Value};
use alloc::vec::Vec;
use batch::Pending;
use regdef::UnitSet;
use regdef::calls::FramePointer;
use regdef::moves::{Mover, Place, Slot};
use regdef::prelude::*;

/// All that the other passes have made.
#[derive(Clone, Copy)]
pub(crate) struct Decisions<'a, F: RegisterFile> {
    pub program: &'a Program<'a, F>,
    pub liveness: &'a Liveness,
    pub scanned: &'a Scanned<F>,
    pub stores: &'a Stores<F>,
    pub slots: &'a Slots<F>,
    pub pools: &'a Pools<'a, F>,
    pub terms: &'a Terms<F>,
}

struct Emitter<'a, F: RegisterFile> {
    made: Decisions<'a, F>,
    out: Allocation<F>,
    /// The registers that hold values, after the first `replayed` entries of the scan's log.
    taken: UnitSet<F>,
    replayed: usize,
    /// The mover for a wave's scalars. There is none if they may go through the active lanes.
    scalar_mover: Option<&'a Mover<F>>,
    /// The parallel copy that is being gathered: what is for that mover, and the rest.
    scalars: Pending<F>,
    others: Pending<F>,
    /// Whether the move at hand goes to `scalars`, and not to `others`.
    is_scalar: bool,
    /// What is to be rematerialised after the parallel copy.
    remats: Vec<(Inst, F::Reg)>,
    /// While lanes are waiting, the vector stores that must wait for them.
    deferred: Option<Vec<Move<F>>>,
    /// The positions of the steps whose slots stand for lanes.
    on_lanes: Vec<usize>,
    /// All that the scalable area can have. The fixed slots end before it.
    scalable_stack: Slot,
    /// How much of that is in use.
    scalable_bytes: u32,
    /// Where the edits of the next instruction start among the steps, and among the `remats`.
    first_edits: (usize, usize),
}

/// Room for the stack that plans use, while it is not yet known how much that is. The first leaves
/// the scalable area within the reach of the shortest addresses.
const SPARE_STACK: [u32; 2] = [256, 1 << 20];

pub(crate) fn run<F: RegisterFile>(made: Decisions<'_, F>) -> Result<Allocation<F>, Error<F>> {
    let Decisions { program, pools, .. } = made;
    match program.values.infos.iter().any(|(_, info)| pools[info.pool].is_scalable) {
        true => run_twice(made),
        false => run_with(made, Slot::scalable(u32::MAX, 0)),
    }
}

/// The scalable area starts where the fixed slots end, and only the plans can tell where that is.
fn run_twice<F: RegisterFile>(made: Decisions<'_, F>) -> Result<Allocation<F>, Error<F>> {
    let Decisions { pools, slots, .. } = made;
    let area_from = |end: u32| {
        let start = end.checked_next_multiple_of(pools.machine.stack.align);
        let area = start.map(|start| Slot::scalable(start, u32::MAX - start));
        area.filter(|area| area.bytes >= slots.scalable_bytes)
            .ok_or(ErrorKind::FrameTooLarge.alone())
    };
    let trial = |spare| run_with(made, area_from(slots.offsets.end.saturating_add(spare))?);
    let first = trial(SPARE_STACK[0]).or_else(|_| trial(SPARE_STACK[1]))?;
    if first.scalable_stack.is_none() {
        return Ok(first);
    }
    run_with(made, area_from(first.stack.end)?)
}

fn run_with<F: RegisterFile>(
    made: Decisions<'_, F>,
    scalable_stack: Slot,
) -> Result<Allocation<F>, Error<F>> {
    let Decisions { program, scanned, slots, terms, .. } = made;
    let (function, flow, machine) = (program.function, &program.flow, made.pools.machine);
    let out = Allocation {
        spans: IdVec::filled(function.inst_count(), Spans::default()),
        regs: Vec::with_capacity(program.reports.items().len()),
        steps: Vec::with_capacity(scanned.moves.items().len()),
        slots: Vec::new(),
        remats: Vec::new(),
        locations: Vec::new(),
        lane_registers: Vec::new(),
        used: scanned.claims.iter().flatten().copied().chain(machine.frame_pointer).collect(),
        only_read: Vec::new(),
        stack: slots.offsets.clone(),
        scalable_stack: None,
        frame_pointer: FramePointer::Optional,
        align: slots.align,
        has_calls: program.has_calls,
        grows_up: machine.stack.grows_up,
    };
    let wave = machine.wave.as_ref();
    let apart = wave.filter(|wave| terms.has_lanes || flow.changes_mask(function, &wave.mask));
    let mut emitter = Emitter {
        made,
        out,
        taken: UnitSet::EMPTY,
        replayed: 0,
        scalar_mover: apart.map(|wave| &wave.scalar_mover),
        scalars: Pending::new(if terms.has_lanes { slots.lane_bytes } else { slots.offsets.end }),
        others: Pending::new(slots.offsets.end),
        is_scalar: false,
        remats: Vec::new(),
        deferred: None,
        on_lanes: Vec::new(),
        scalable_stack,
        scalable_bytes: slots.scalable_bytes,
        first_edits: (0, 0),
    };
    // An error names the function's own value, and not one that stands in for it.
    let named = |value: Value| program.values.infos[value].named;
    let emitted = program.chunks.ids().try_for_each(|chunk| emitter.chunk(chunk));
    emitted.map_err(|error| Error { value: error.value.map(named), ..error })?;
    emitter.assign_lanes()?;
    emitter.out.scalable_stack =
        scalable_stack.part(0, emitter.scalable_bytes).filter(|area| area.bytes > 0);
    emitter.out.locations = emitter.find_locations();

    let (code, mut out) = (implicit::Code { function, flow, machine }, emitter.out);
    if let Some(wave) = wave {
        code.check_mask(wave, &out)?;
    }
    code.use_frame_pointer(&mut out);
    code.check_bases(&out)?;
    code.add_setups(&mut out)?;
    out.frame_pointer = machine.use_of_frame_pointer(&out.used);
    Ok(out)
}

impl<F: RegisterFile> Emitter<'_, F> {
    fn chunk(&mut self, id: ChunkId) -> Result<(), Error<F>> {
        let Decisions { program, liveness, scanned, stores, slots, .. } = self.made;
        let chunk = &program.chunks[id];
        let first = program.ops[chunk.ops.start].inst;
        self.deferred = program
            .flow
            .is_waiting(chunk.node, first)
            .then(|| self.deferred.take().unwrap_or_default());
        if let [link] = program.links_into[id] {
            self.link(link)?;
        } else if slots.count > 0 {
            for &segment in
                liveness.in_chunk[id].iter().filter(|id| stores.stored[**id] == Stored::Here)
            {
                if let Some(reg) = scanned.outcomes[segment].entry {
                    debug_assert!(liveness.segments[segment].start != Start::Def);
                    self.add_store(liveness.segments[segment].value, reg, first)?;
                }
            }
        }
        for op in ids(chunk.ops.clone()) {
            let inst = program.ops[op].inst;
            // What is gathered by now are the stores of the last definitions.
            self.flush_before(op)?;
            for step in &scanned.moves[op] {
                self.add(step, inst)?;
            }
            self.flush_before(op)?;
            if program.ops[op].kind == OpKind::Crossing {
                self.cross(op)?;
            }
            if op == chunk.last_op() {
                self.store_early(id, inst)?;
            }
            self.store_definitions(op, id)?;
            if op == chunk.last_op() {
                for link in ids(chunk.links.clone()) {
                    if program.is_join(program.links[link].to) {
                        self.link(link)?;
                    }
                }
            }
            if program.ends_inst(op) {
                self.finish(op)?;
                let is_rejoin =
                    |_: &mut _| program.flow.nodes[chunk.node].waits_until == Some(inst);
                // A block whose lanes wait to its end has no use for the stores.
                let deferred = self
                    .deferred
                    .take_if(is_rejoin)
                    .filter(|_| inst != program.flow.nodes[chunk.node].branch());
                for step in deferred.iter().flatten() {
                    self.add(step, inst)?;
                }
            }
        }
        Ok(())
    }

    /// Gathers what must follow the definitions of `op`.
    #[inline]
    fn store_definitions(&mut self, op: OpId, chunk: ChunkId) -> Result<(), Error<F>> {
        let Decisions { program, liveness, scanned, stores, .. } = self.made;
        for (need, claim) in program.needs[op].iter().zip(&scanned.claims[program.needs.range(op)])
        {
            let (Some(value), Some(reg)) = (need.writes, *claim) else { continue };
            if program.ops[op].kind == OpKind::Copy && must_be_extended(reg) {
                self.extend_built(op, value, reg);
            }
            if stores.owners[value].is_some()
                && stores.stored[liveness.segment(value, chunk)] == Stored::Here
            {
                self.add_store(value, reg, program.ops[op].inst)?;
            }
        }
        Ok(())
    }

    /// Makes the copy of a crossing, whose registers are ready.
    fn cross(&mut self, op: OpId) -> Result<(), Error<F>> {
        let Decisions { program, scanned, .. } = self.made;
        let (&[read, def], &[Some(src), Some(dst)]) =
            (&program.needs[op], &scanned.claims[program.needs.range(op)])
        else {
            unreachable!("a crossing should have two registers")
        };
        let [from, to] = [read.reads, def.writes.map(Piece::whole)]
            .map(|piece| piece.map_or(0, |piece| program.values.bits_of(piece)));
        self.is_scalar = false;
        self.push(dst.into(), src.into(), from.min(to), false, read.named);
        // The op of its instruction is still to come, so the scan has gone no further by the next.
        self.flush_before(OpId(op.0 + 1))
    }

    /// Makes the stores for the lanes that the branch of `chunk` is about to switch off.
    fn store_early(&mut self, chunk: ChunkId, branch: Inst) -> Result<(), Error<F>> {
        let Decisions { program, scanned, stores, .. } = self.made;
        let early = &stores.early[stores.early.partition_point(|(fork, _)| *fork < chunk)..];
        let mut own = early.iter().take_while(|(fork, _)| *fork == chunk).peekable();
        if own.peek().is_none() {
            return Ok(());
        }
        for (_, step) in own {
            self.add(step, branch)?;
        }
        let mut taken = self.taken_at_exit(chunk);
        taken.extend(
            scanned.claims[program.needs.range(program.chunks[chunk].last_op())]
                .iter()
                .flatten()
                .copied(),
        );
        self.flush(taken, branch)
    }

    fn taken_at_exit(&self, chunk: ChunkId) -> UnitSet<F> {
        self.made.liveness.in_chunk[chunk]
            .iter()
            .filter_map(|id| self.made.scanned.outcomes[*id].exit)
            .collect()
    }

    /// Gives the instruction of `op` its places, and the edits since the last.
    fn finish(&mut self, op: OpId) -> Result<(), Error<F>> {
        let Decisions { program, scanned, pools, .. } = self.made;
        let inst = program.ops[op].inst;
        let first_reg = self.out.regs.len();
        let claims = &scanned.claims[program.needs.range(op)];
        for report in &program.reports[op] {
            let reg = match *report {
                Report::Always(reg) => {
                    self.out.used.insert(reg);
                    reg
                }
                Report::Need { position, part } => {
                    let need = &program.needs[op][position as usize];
                    let missing = || self.missing(Piece::whole(need.named).then(part), inst);
                    match (claims[position as usize], part) {
                        (Some(whole), None) => whole,
                        (Some(whole), Some(idx)) => whole.sub_reg(idx).ok_or_else(missing)?,
                        (None, _) => {
                            let Place::Slot(slot) = self.slot_of(need.value()) else {
                                unreachable!("a slot that an op names should be in memory")
                            };
                            self.out.slots.push((self.out.regs.len(), slot));
                            self.sample(need.value())
                        }
                    }
                }
            };
            self.out.regs.push(reg);
        }
        if let Some(clobbers) = program.ops[op].clobbers {
            self.out.used |= pools.machine.to_save_for(clobbers, &pools.allocatable);
        }
        let next = (self.out.steps.len(), self.out.remats.len());
        let (first_step, first_remat) = core::mem::replace(&mut self.first_edits, next);
        for remat in &mut self.out.remats[first_remat..] {
            // Until now, `steps_after` has held the number of steps before the rematerialisation.
            remat.steps_after = next.0 - remat.steps_after;
        }
        let regs = first_reg..self.out.regs.len();
        self.out.spans[inst] =
            Spans { regs, steps: first_step..next.0, remats: first_remat..next.1 };
        Ok(())
    }

    fn link(&mut self, link: LinkId) -> Result<(), Error<F>> {
        let Decisions { program, stores, .. } = self.made;
        let moves = &stores.on_links[link];
        if moves.is_empty() {
            return Ok(());
        }
        let from = program.links[link].from;
        let branch = program.ops[program.chunks[from].last_op()].inst;
        for step in moves {
            self.add(step, branch)?;
        }
        if self.is_idle() {
            return Ok(());
        }
        self.flush(self.taken_at_exit(from), branch)
    }

    #[inline]
    fn flush_before(&mut self, op: OpId) -> Result<(), Error<F>> {
        if self.is_idle() {
            return Ok(());
        }
        let mark = self.made.scanned.marks[op] as usize;
        for &Change { reg, is_taken } in &self.made.scanned.log[self.replayed..mark] {
            if is_taken { self.taken.insert(reg) } else { self.taken.remove(reg) }
        }
        self.replayed = mark;
        self.flush(self.taken, self.made.program.ops[op].inst)
    }

    /// The error for a part that has no place where its root lies.
    fn missing(&self, Piece { root, path: [outer, inner] }: Piece<F>, inst: Inst) -> Error<F> {
        let class = self.made.program.values.infos[root].class;
        let idx = inner.or(outer).expect("a whole value should have a place");
        ErrorKind::NoPart(class, idx).of(inst, root)
    }
}
