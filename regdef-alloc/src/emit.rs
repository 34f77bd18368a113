//! Has the machine's mover turn shifts into steps, and gathers the answer.

use crate::allocation::{Allocation, Spans};
use crate::flow::{EdgeId, NodeId};
use crate::lists::{IdVec, ids};
use crate::pools::Pools;
use crate::program::{Feed, OpId, Program};
use crate::scan::{Change, Scanned, Shift, Target};
use crate::slots::Slots;
use crate::spills::{Spills, Stored};
use crate::values::Piece;
use crate::{Error, ErrorKind, Inst, Kind, Value};
use alloc::vec::Vec;
use regdef::UnitSet;
use regdef::moves::{MoveError, Place, Slot, Source, Spare, Transfer};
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
    /// The parallel copy that is being gathered, and the value that each transfer is of.
    transfers: Vec<Transfer<F>>,
    movers: Vec<Value>,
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
        used: scanned.claims.iter().copied().collect(),
        stack: slots.offsets.clone(),
        align: slots.align,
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
        transfers: Vec::new(),
        movers: Vec::new(),
    };
    program.flow.nodes.ids().try_for_each(|node| emitter.block(node))?;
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
                if let Some(value) = need.writes.filter(|it| spills.stored[*it] == Stored::AtDef) {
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
            self.out.regs.push(reg.ok_or_else(|| self.unfit(named, inst))?);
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
        let is_idle = self.transfers.iter().all(|it| it.src == it.dst.into());
        if is_idle {
            self.transfers.clear();
            self.movers.clear();
        }
        is_idle
    }

    fn flush(&mut self, taken: UnitSet<F>, inst: Inst) -> Result<(), Error<F>> {
        let Pools { machine, allocatable, .. } = self.pools;
        // A scratch register must not cost the function another save.
        let affordable = *allocatable - (machine.saved - self.out.used);
        let spare = Spare::NONE
            .with_scratch(affordable - taken)
            .with_borrowable(affordable)
            .with_stack(self.slots.offsets.end..u32::MAX);
        let first = self.out.steps.len();
        let planned = machine.mover().plan_into(&self.transfers, &spare, &mut self.out.steps);
        planned.map_err(|error| self.blame(error, inst))?;
        for step in &self.out.steps[first..] {
            match step.dst {
                Place::Reg(reg) => self.out.used.insert(reg),
                Place::Slot(slot) => self.out.stack.end = self.out.stack.end.max(slot.end() as u32),
            }
        }
        self.transfers.clear();
        self.movers.clear();
        Ok(())
    }

    fn blame(&self, error: MoveError<F>, inst: Inst) -> Error<F> {
        let is_named = |transfer: &Transfer<F>| match error {
            MoveError::NoRoute { dst, .. }
            | MoveError::Cycle { dst, .. }
            | MoveError::UnequalWidths { dst, .. } => transfer.dst == dst,
            _ => true,
        };
        ErrorKind::Move(error)
            .of(inst, self.movers[self.transfers.iter().position(is_named).unwrap_or(0)])
    }

    fn unfit(&self, value: Value, inst: Inst) -> Error<F> {
        ErrorKind::Unfit(self.program.values.infos[value].class).of(inst, value)
    }

    fn add_store(&mut self, value: Value, reg: F::Reg, inst: Inst) -> Result<(), Error<F>> {
        let feed = Feed { from: Piece::whole(value), to: Piece::whole(value) };
        self.add(&Shift { feed, from: Some(reg), to: Target::Slot, carries: None }, inst)
    }

    /// Adds the transfers that `shift` comes to, if any.
    fn add(&mut self, shift: &Shift<F>, inst: Inst) -> Result<(), Error<F>> {
        let Shift { feed: Feed { from, to }, .. } = *shift;
        let stored = self.spills.stored[from.root];
        let is_needless = match shift.to {
            Target::Eviction => {
                stored != Stored::AtEvictions || !self.spills.is_dirty_eviction(shift)
            }
            // An argument may share the parameter's slot, and have been stored there.
            Target::Slot if from.root != to.root || stored == Stored::OnEdges => {
                from.is_whole()
                    && self.slots.of[from.root] == self.slots.of[to.root]
                    && (shift.from.is_none() || stored != Stored::AtEvictions)
            }
            _ => shift.carries.is_some_and(|history| !self.spills.is_real(history)),
        };
        if is_needless {
            return Ok(());
        }
        let origin = match (shift.from, self.program.values.infos[from.root].constant) {
            (Some(home), _) => Source::Reg(home),
            (None, Some(inst)) => match self.program.function.kind(inst) {
                Kind::Constant(bits) => Source::Constant(bits),
                _ => return Err(ErrorKind::BadOperands.of(inst, from.root)),
            },
            (None, None) => self.slot_of(from.root).into(),
        };
        let (dst, room) = match shift.to {
            Target::Temporary(reg) => (Some(Place::Reg(reg)), reg.bits()),
            Target::Home(home) => (to.within(home).map(Place::Reg), self.bits_of(to)),
            Target::Slot | Target::Eviction => {
                (Some(self.slot_of(to.root).into()), self.bits_of(to))
            }
        };
        let dst = dst.ok_or_else(|| self.unfit(to.root, inst))?;
        let bits = self.bits_of(from).min(room);
        let added = match origin {
            Source::Reg(home) => {
                from.within(home).map(|reg| self.push(dst, reg.into(), bits, from.root))
            }
            _ if from.is_whole() => {
                self.push(dst, origin, bits, from.root);
                Some(())
            }
            _ => self.push_part(dst, origin, from, bits),
        };
        let is_scalable = |it: Source<F>| matches!(it, Source::Reg(reg) if reg.is_scalable() && reg.bits() == bits);
        let is_in_memory = |it: Source<F>| matches!(it, Source::Slot(_));
        let sides = [dst.into(), origin];
        if sides.into_iter().any(is_scalable) && sides.into_iter().any(is_in_memory) {
            return Err(ErrorKind::ScalableSpill.of(inst, from.root));
        }
        added.ok_or_else(|| self.unfit(from.root, inst))
    }

    fn slot_of(&self, value: Value) -> Slot {
        self.slots.of[value].expect("a value that is stored or loaded should have a slot")
    }

    #[inline]
    fn bits_of(&self, piece: Piece<F>) -> u32 {
        let whole = self.program.values.infos[piece.root].class.bits();
        piece.path.iter().flatten().fold(whole, |bits, idx| bits.min(idx.bits()))
    }

    fn push(&mut self, dst: Place<F>, src: Source<F>, bits: u32, value: Value) {
        let is_scalable = |reg: F::Reg| reg.is_scalable() && reg.bits() == bits;
        let transfer = match (dst, src) {
            (Place::Reg(a), Source::Reg(b)) if is_scalable(a) && is_scalable(b) => {
                Transfer::new(dst, src)
            }
            (_, Source::Constant(all)) => {
                let low = all & !u128::MAX.unbounded_shl(bits);
                Transfer::new(dst, Source::Constant(low)).with_bits(bits)
            }
            _ => Transfer::new(dst, src).with_bits(bits),
        };
        self.transfers.push(transfer);
        self.movers.push(value);
    }

    /// Adds the transfers of `piece` of a value that is in a slot or a constant. The part may be
    /// scattered there, as every second member of a tuple is.
    fn push_part(
        &mut self,
        dst: Place<F>,
        origin: Source<F>,
        piece: Piece<F>,
        bits: u32,
    ) -> Option<()> {
        let whole = self.pools[self.program.pool_of(piece.root)].regs[0];
        let mut done = 0;
        for stretch in stretches_in(whole, piece.within(whole)?) {
            let len = (stretch.end - stretch.start).min(bits - done);
            let dst = if len == bits { dst } else { dst.part(done / 8, len / 8)? };
            let src = match origin {
                Source::Constant(all) => Source::Constant(all.unbounded_shr(stretch.start)),
                Source::Slot(slot) if stretch.start.is_multiple_of(8) => {
                    let offset = stretch.start / 8;
                    Slot::new(slot.offset + offset, slot.bytes.checked_sub(offset)?).into()
                }
                _ => return None,
            };
            self.push(dst, src, len, piece.root);
            done += len;
            if done == bits {
                break;
            }
        }
        Some(())
    }
}

/// The positions in `whole` of the bits of `part`, in order and with neighbours joined.
fn stretches_in<R: Register>(whole: R, part: R) -> Vec<core::ops::Range<u32>> {
    let mut stretches = Vec::<core::ops::Range<u32>>::new();
    for mut rest in part.storage() {
        while !rest.is_empty() {
            let mut position = 0;
            let Some(outer) = whole.storage().find(|outer| {
                position += if outer.contains(&rest.start) { 0 } else { outer.end - outer.start };
                outer.contains(&rest.start)
            }) else {
                return stretches;
            };
            let start = position + rest.start - outer.start;
            let len = rest.end.min(outer.end) - rest.start;
            match stretches.last_mut() {
                Some(last) if last.end == start => last.end += len,
                _ => stretches.push(start..start + len),
            }
            rest.start += len;
        }
    }
    stretches
}
