//! Has the machine's mover turn shifts into steps, and gathers the answer.

mod fields;
mod implicit;
pub(crate) mod layout;
mod transfers;

use crate::allocation::{Allocation, Spans};
use crate::flow::{EdgeId, NodeId};
use crate::lists::{IdVec, ids};
use crate::pools::Pools;
use crate::program::{OpId, Program};
use crate::scan::{Change, Scanned};
use crate::slots::Slots;
use crate::spills::{Spills, Stored};
use crate::values::Piece;
use crate::{Error, ErrorKind, Inst, Value};
use alloc::vec::Vec;
use regdef::UnitSet;
use regdef::moves::{MoveError, Source, Spare, Transfer};
use regdef::prelude::*;

struct Emitter<'a, F: RegisterFile> {
    program: &'a Program<'a, F>,
    scanned: &'a Scanned<F>,
    spills: &'a Spills<F>,
    slots: &'a Slots,
    pools: &'a Pools<'a, F>,
    out: Allocation<F>,
    /// What the board had taken, once this much of its log had happened.
    taken: UnitSet<F>,
    replayed: usize,
    /// The parallel copy that is being gathered.
    batch: Batch<F>,
    /// One that goes before it, and fills slots for it to read.
    staged: Batch<F>,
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
    scanned: &Scanned<F>,
    spills: &Spills<F>,
    slots: &Slots,
    pools: &Pools<'_, F>,
) -> Result<Allocation<F>, Error<F>> {
    let out = Allocation {
        spans: IdVec::filled(program.function.inst_count(), Spans::default()),
        regs: Vec::with_capacity(program.reports.items().len()),
        steps: Vec::with_capacity(scanned.shifts.items().len() + spills.on_edges.items().len()),
        used: scanned.claims.iter().copied().chain(pools.machine.frame_pointer).collect(),
        stack: slots.offsets.clone(),
        align: slots.align,
        has_clobbers: program.has_clobbers,
        grows_up: pools.machine.stack.grows_up,
    };
    let mut emitter = Emitter {
        program,
        scanned,
        spills,
        slots,
        pools,
        out,
        taken: UnitSet::EMPTY,
        replayed: 0,
        batch: Batch::default(),
        staged: Batch::default(),
        spare_stack: slots.offsets.end,
    };
    program.flow.nodes.ids().try_for_each(|node| emitter.block(node))?;
    let code =
        implicit::Code { function: program.function, flow: &program.flow, machine: pools.machine };
    code.check_bases(&emitter.out)?;
    code.add_setups(&mut emitter.out);
    Ok(emitter.out)
}

impl<F: RegisterFile> Emitter<'_, F> {
    fn block(&mut self, node: NodeId) -> Result<(), Error<F>> {
        let Self { program, scanned, spills, .. } = *self;
        let flow = &program.flow;
        let mut first_step = self.out.steps.len();
        if let &[edge] = &flow.edges_into[node] {
            self.edge(edge)?;
        }
        for arrival in spills.arrivals(scanned, node).filter(|_| !program.params(node).is_empty()) {
            if spills.stored[arrival.value] == Stored::AtDef
                && program.params(node).contains(&arrival.value)
            {
                self.add_store(arrival.value, arrival.reg, flow.nodes[node].insts.start)?;
            }
        }
        for op in ids(program.ops_of[node].clone()) {
            let inst = program.ops[op].inst;
            // What is gathered by now are the stores of the last definitions.
            self.flush_before(op)?;
            scanned.shifts[op].iter().try_for_each(|shift| self.add(shift, inst))?;
            self.flush_before(op)?;
            let claims = &scanned.claims[program.needs.range(op)];
            for (need, &reg) in program.needs[op].iter().zip(claims) {
                let Some(value) = need.writes else { continue };
                if program.ops[op].is_ours && layout::must_be_extended(reg) {
                    self.extend_built(op, value, reg);
                }
                if spills.stored[value] == Stored::AtDef {
                    self.add_store(value, reg, inst)?;
                }
            }
            if op == program.last_op(node) {
                let mut edges = ids(flow.nodes[node].edges.clone());
                edges.try_for_each(|it| {
                    if flow.is_resolved_at_target(it) { Ok(()) } else { self.edge(it) }
                })?;
            }
            if program.ops.get(OpId(op.0 + 1)).is_none_or(|next| next.inst != inst) {
                self.finish(op, first_step)?;
                first_step = self.out.steps.len();
            }
        }
        Ok(())
    }

    /// Gives the instruction of `op` its registers, and the steps from `first_step` on.
    fn finish(&mut self, op: OpId, first_step: usize) -> Result<(), Error<F>> {
        let program = self.program;
        let inst = program.ops[op].inst;
        let first_reg = self.out.regs.len();
        let claims = &self.scanned.claims[program.needs.range(op)];
        for report in &program.reports[op] {
            let whole = claims[report.need as usize];
            let reg = report.part.map_or(Some(whole), |idx| whole.sub_reg(idx));
            let named = program.needs[op][report.need as usize].named;
            let missing = || self.missing(Piece::whole(named).then(report.part), inst);
            self.out.regs.push(reg.ok_or_else(missing)?);
        }
        if let Some(clobbers) = program.ops[op].clobbers {
            self.out.used |= *clobbers & self.pools.machine.saved;
        }
        let regs = first_reg..self.out.regs.len();
        self.out.spans[inst] = Spans { regs, steps: first_step..self.out.steps.len() };
        Ok(())
    }

    fn edge(&mut self, edge: EdgeId) -> Result<(), Error<F>> {
        let from = self.program.flow.edges[edge].from;
        let branch = self.program.flow.nodes[from].branch();
        self.spills.on_edges[edge].iter().try_for_each(|shift| self.add(shift, branch))?;
        if self.is_idle() {
            return Ok(());
        }
        let departures = self.scanned.departures[from].iter().flatten();
        let taken =
            departures.filter(|it| self.spills.is_real(it.history)).map(|it| it.reg).collect();
        self.flush(taken, branch)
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
        let is_idle = !self.batch.has_work;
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
