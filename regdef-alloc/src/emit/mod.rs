//! Has the machine's mover turn moves into steps, and gathers the answer.

mod fields;
mod implicit;
pub(crate) mod layout;
mod transfers;

use crate::allocation::{Allocation, Remade, Spans};
use crate::lists::{IdVec, ids};
use crate::liveness::{Liveness, Start};
use crate::pools::Pools;
use crate::program::{ChunkId, LinkId, OpId, OpKind, Program, Report};
use crate::scan::{Change, Scanned};
use crate::slots::Slots;
use crate::stores::{Stored, Stores};
use crate::values::Piece;
use crate::{Error, ErrorKind, Inst, Value};
use alloc::vec::Vec;
use regdef::UnitSet;
use regdef::moves::{MoveError, Source, Spare, Transfer};
use regdef::prelude::*;

struct Emitter<'a, F: RegisterFile> {
    program: &'a Program<'a, F>,
    scanned: &'a Scanned<F>,
    liveness: &'a Liveness,
    stores: &'a Stores<F>,
    slots: &'a Slots,
    pools: &'a Pools<'a, F>,
    out: Allocation<F>,
    /// What the scan had taken, once this much of its log had happened.
    taken: UnitSet<F>,
    replayed: usize,
    /// The parallel copy that is being gathered.
    batch: Batch<F>,
    /// One that goes before it, and fills slots for it to read.
    staged: Batch<F>,
    /// What is to be rematerialised after it.
    remats: Vec<(Inst, F::Reg)>,
    /// Where the edits of the next instruction start among the steps, and among the `remats`.
    first_edits: (usize, usize),
    /// The first offset after the values' slots and those.
    spare_stack: u32,
}

#[derive(Default)]
struct Batch<F: RegisterFile> {
    transfers: Vec<Transfer<F>>,
    /// The value that each is of.
    values: Vec<Value>,
    /// Whether any of them takes a step.
    has_work: bool,
}

impl<F: RegisterFile> Batch<F> {
    #[inline]
    fn push(&mut self, transfer: Transfer<F>, value: Value) {
        self.has_work |= transfer.src != transfer.dst.into();
        self.transfers.push(transfer);
        self.values.push(value);
    }

    #[inline]
    fn clear(&mut self) {
        self.transfers.clear();
        self.values.clear();
        self.has_work = false;
    }

    fn blame(&self, error: MoveError<F>, inst: Inst) -> Error<F> {
        let is_named = |transfer: &Transfer<F>| match error {
            MoveError::NoRoute { dst, .. }
            | MoveError::Cycle { dst, .. }
            | MoveError::UnequalWidths { dst, .. } => transfer.dst == dst,
            MoveError::NotExtended { dst, .. } => transfer.dst == dst.into(),
            MoveError::OutOfReach { slot, .. } => {
                transfer.dst == slot.into() || transfer.src == slot.into()
            }
            _ => true,
        };
        let value = self.transfers.iter().position(is_named).map(|at| self.values[at]);
        Error { value, ..ErrorKind::Move(error).at(inst) }
    }
}

pub(crate) fn run<F: RegisterFile>(
    program: &Program<'_, F>,
    liveness: &Liveness,
    scanned: &Scanned<F>,
    stores: &Stores<F>,
    slots: &Slots,
    pools: &Pools<'_, F>,
) -> Result<Allocation<F>, Error<F>> {
    let out = Allocation {
        spans: IdVec::filled(program.function.inst_count(), Spans::default()),
        regs: Vec::with_capacity(program.reports.items().len()),
        steps: Vec::with_capacity(scanned.moves.items().len()),
        slots: Vec::new(),
        remats: Vec::new(),
        locations: Vec::new(),
        used: scanned.claims.iter().flatten().copied().chain(pools.machine.frame_pointer).collect(),
        stack: slots.offsets.clone(),
        align: slots.align,
        has_clobbers: program.has_clobbers,
        grows_up: pools.machine.stack.grows_up,
    };
    let mut emitter = Emitter {
        program,
        scanned,
        liveness,
        stores,
        remats: Vec::new(),
        first_edits: (0, 0),
        slots,
        pools,
        out,
        taken: UnitSet::EMPTY,
        replayed: 0,
        batch: Batch::default(),
        staged: Batch::default(),
        spare_stack: slots.offsets.end,
    };
    // An error names the function's own value, and not one that stands in for it.
    let named = |value: Value| program.values.infos[value].named;
    let emitted = program.chunks.ids().try_for_each(|chunk| emitter.chunk(chunk));
    emitted.map_err(|error| Error { value: error.value.map(named), ..error })?;
    let code =
        implicit::Code { function: program.function, flow: &program.flow, machine: pools.machine };
    code.check_bases(&emitter.out)?;
    code.add_setups(&mut emitter.out);
    Ok(emitter.out)
}

impl<F: RegisterFile> Emitter<'_, F> {
    fn chunk(&mut self, id: ChunkId) -> Result<(), Error<F>> {
        let Self { program, liveness, scanned, stores, .. } = *self;
        let chunk = &program.chunks[id];
        if let [link] = program.links_into[id] {
            self.link(link)?;
        } else if !self.slots.offsets.is_empty() {
            for &segment in
                liveness.in_chunk[id].iter().filter(|id| stores.stored[**id] == Stored::Here)
            {
                let value = liveness.segments[segment].value;
                if let Some(reg) = scanned.outcomes[segment].entry {
                    debug_assert!(liveness.segments[segment].start != Start::Def);
                    self.add_store(value, reg, program.ops[chunk.ops.start].inst)?;
                }
            }
        }
        for op in ids(chunk.ops.clone()) {
            let inst = program.ops[op].inst;
            // What is gathered by now are the stores of the last definitions.
            self.flush_before(op)?;
            scanned.moves[op].iter().try_for_each(|step| self.add(step, inst))?;
            self.flush_before(op)?;
            let claims = &scanned.claims[program.needs.range(op)];
            for (need, claim) in program.needs[op].iter().zip(claims) {
                let (Some(value), Some(reg)) = (need.writes, *claim) else { continue };
                if program.ops[op].kind == OpKind::Copy && layout::must_be_extended(reg) {
                    self.extend_built(op, value, reg);
                }
                if stores.owners[value].is_some()
                    && stores.stored[liveness.segment(value, id)] == Stored::Here
                {
                    self.add_store(value, reg, inst)?;
                }
            }
            if op == chunk.last_op() {
                let mut to_joins = ids(chunk.links.clone())
                    .filter(|link| program.is_join(program.links[*link].to));
                to_joins.try_for_each(|link| self.link(link))?;
            }
            if program.ops.get(OpId(op.0 + 1)).is_none_or(|next| next.inst != inst) {
                self.finish(op)?;
            }
        }
        Ok(())
    }

    /// Gives the instruction of `op` its places, and the edits since the last.
    fn finish(&mut self, op: OpId) -> Result<(), Error<F>> {
        let program = self.program;
        let inst = program.ops[op].inst;
        let first_reg = self.out.regs.len();
        let claims = &self.scanned.claims[program.needs.range(op)];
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
                            self.out.slots.push((self.out.regs.len(), self.slot_of(need.value())));
                            self.sample(need.value())
                        }
                    }
                }
            };
            self.out.regs.push(reg);
        }
        if let Some(clobbers) = program.ops[op].clobbers {
            self.out.used |= *clobbers & self.pools.machine.saved;
        }
        let next = (self.out.steps.len(), self.out.remats.len());
        let (first_step, first_remat) = core::mem::replace(&mut self.first_edits, next);
        for remat in &mut self.out.remats[first_remat..] {
            // Until now it has counted the steps before it.
            remat.steps_after = next.0 - remat.steps_after;
        }
        let regs = first_reg..self.out.regs.len();
        self.out.spans[inst] =
            Spans { regs, steps: first_step..next.0, remats: first_remat..next.1 };
        Ok(())
    }

    fn link(&mut self, link: LinkId) -> Result<(), Error<F>> {
        let Self { program, liveness, scanned, .. } = *self;
        let moves = &self.stores.on_links[link];
        if moves.is_empty() {
            return Ok(());
        }
        let from = program.links[link].from;
        let branch = program.ops[program.chunks[from].last_op()].inst;
        moves.iter().try_for_each(|step| self.add(step, branch))?;
        if self.is_idle() {
            return Ok(());
        }
        let taken = liveness.in_chunk[from].iter().filter_map(|id| scanned.outcomes[*id].exit);
        self.flush(taken.collect(), branch)
    }

    #[inline]
    fn flush_before(&mut self, op: OpId) -> Result<(), Error<F>> {
        if self.is_idle() {
            return Ok(());
        }
        let mark = self.scanned.marks[op] as usize;
        for &Change { reg, is_taken } in &self.scanned.log[self.replayed..mark] {
            if is_taken { self.taken.insert(reg) } else { self.taken.remove(reg) }
        }
        self.replayed = mark;
        self.flush(self.taken, self.program.ops[op].inst)
    }

    /// Whether all that has been gathered is in place, in which case it is dropped.
    #[inline]
    fn is_idle(&mut self) -> bool {
        let is_idle = !self.batch.has_work && self.remats.is_empty();
        if is_idle {
            self.batch.clear();
        }
        is_idle
    }

    /// What a parallel copy may overwrite, while values have the registers that are `taken`.
    fn spare(&self, taken: &UnitSet<F>) -> Spare<F> {
        let Pools { machine, allocatable, .. } = self.pools;
        // A scratch register must not cost the function another save.
        let affordable = *allocatable - (machine.saved - self.out.used);
        Spare::NONE
            .with_scratch(affordable - *taken)
            .with_borrowable(affordable)
            .with_stack(self.spare_stack..u32::MAX)
    }

    fn flush(&mut self, taken: UnitSet<F>, inst: Inst) -> Result<(), Error<F>> {
        let (machine, spare) = (self.pools.machine, self.spare(&taken));
        let first = self.out.steps.len();
        for batch in [&mut self.staged, &mut self.batch] {
            if !batch.transfers.is_empty() {
                let planned =
                    machine.mover().plan_into(&batch.transfers, &spare, &mut self.out.steps);
                planned.map_err(|error| batch.blame(error, inst))?;
                batch.clear();
            }
        }
        self.spare_stack = self.slots.offsets.end;
        for (inst, reg) in self.remats.drain(..) {
            self.out.used.insert(reg);
            self.out.remats.push(Remade { steps_after: self.out.steps.len(), inst, reg });
        }
        for step in &self.out.steps[first..] {
            for (operand, is_written) in [(step.dst.into(), true), (step.src, step.by.is_swap())] {
                match operand {
                    Source::Reg(reg) if is_written => self.out.used.insert(reg),
                    // A load may be wider than its value, and reach past the last slot.
                    Source::Slot(slot) => {
                        self.out.stack.end = self.out.stack.end.max(slot.end() as u32)
                    }
                    Source::Reg(_) | Source::Constant(_) => {}
                }
            }
        }
        Ok(())
    }

    /// The error for a part that has no place where its root lies.
    fn missing(&self, Piece { root, path: [outer, inner] }: Piece<F>, inst: Inst) -> Error<F> {
        let class = self.program.values.infos[root].class;
        let idx = inner.or(outer).expect("a whole value should have a place");
        ErrorKind::NoPart(class, idx).of(inst, root)
    }
}
