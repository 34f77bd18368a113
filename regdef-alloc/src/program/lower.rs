//! Turns instructions into ops, and arguments into feeds.

use super::{Code, Need, Op, OpId, OpKind, Program, Report};
use crate::flow::{EdgeId, Flow, NodeId};
use crate::lists::{IdVec, Lists, ids};
use crate::pools::Pools;
use crate::values::{Feed, Handover, Piece, Point, Remat, Values, kept_parts};
use crate::{Constraint, Error, ErrorKind, Function, Inst, Kind, Operand, Value};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::mem;
use regdef::prelude::*;

pub(super) struct Lowering<'a, 'f, 'm, F: RegisterFile> {
    pub program: Program<'f, F>,
    pub pools: &'a mut Pools<'m, F>,
    /// The needs of the op at hand. They wait here, since another op may have to go before it.
    pub needs: Vec<Need<F>>,
    pub reports: Vec<Report<F>>,
    feeds: Vec<Feed<F>>,
    /// Copies that go just after the op at hand.
    pub afterwards: Vec<Feed<F>>,
    /// What each edge passes.
    pub on_edges: Lists<EdgeId, Feed<F>>,
    /// The copy that an edge passes to a parameter, if the lanes that take it wait.
    pub passed_early: BTreeMap<(EdgeId, Value), Piece<F>>,
}

impl<'f, F: RegisterFile> Program<'f, F> {
    pub fn of(
        function: &'f dyn Function<F>,
        flow: Flow,
        mut values: Values<F>,
        pools: &mut Pools<'_, F>,
    ) -> Result<Self, Error<F>> {
        let handovers = mem::take(&mut values.handovers);
        let len = function.inst_count() + handovers.len() + flow.nodes.len() / 2;
        let on_edges = Lists::with_capacity(flow.edges.len(), 2 * flow.edges.len());
        let program = Self {
            function,
            ops: IdVec::with_capacity(len),
            needs: Lists::with_capacity(len, 3 * len),
            reports: Lists::with_capacity(len, 3 * len),
            feeds: Lists::with_capacity(len, 0),
            ops_of: IdVec::with_capacity(flow.nodes.len()),
            params: Lists::with_capacity(flow.nodes.len(), 0),
            members: Vec::new(),
            tuples: Vec::new(),
            chunks: IdVec::with_capacity(flow.nodes.len() + len / 32),
            chunks_of: IdVec::with_capacity(flow.nodes.len()),
            links: IdVec::default(),
            links_into: Lists::default(),
            passed: Lists::default(),
            has_calls: false,
            flow,
            values,
        };
        let (needs, reports, feeds, afterwards, passed_early) = Default::default();
        let mut lowering =
            Lowering { program, pools, needs, reports, feeds, afterwards, on_edges, passed_early };
        let mut handovers = &handovers[..];
        for node in lowering.program.flow.nodes.ids() {
            lowering.add_block(node, &mut handovers)?;
        }
        lowering.cut_tuples()?;
        lowering.drop_dead_copies();
        lowering.check_waits()?;
        for node in lowering.program.flow.nodes.ids() {
            lowering.program.add_chunks(node);
        }
        lowering.program.link(&lowering.on_edges);
        Ok(lowering.program)
    }
}

impl<F: RegisterFile> Lowering<'_, '_, '_, F> {
    fn add_block(&mut self, node: NodeId, handovers: &mut &[Handover<F>]) -> Result<(), Error<F>> {
        let first = self.program.ops.end();
        let here = &self.program.flow.nodes[node];
        let (insts, branch, edges) = (here.insts.clone(), here.branch(), ids(here.edges.clone()));
        self.program.params.extend(self.program.function.params(here.block).iter().copied());
        for inst in insts {
            let due = handovers.iter().take_while(|next| next.at == Point { node, next: inst });
            let due = handovers.split_off(..due.count()).unwrap_or_default();
            for of_source in due.chunk_by(|a, b| a.feed.from.root == b.feed.from.root) {
                self.add_copies(of_source.iter().map(|handover| handover.feed), inst);
            }
            let mut announces = self.announced(inst);
            if inst == branch {
                // An argument may have to be made of it.
                if announces.is_some() {
                    self.close(Op { announces: announces.take(), ..Op::copy(inst) });
                }
                self.add_edges(node)?;
            }
            let point = Point { node, next: Inst(inst.0 + 1) };
            let mut kind = match self.program.function.kind(inst) {
                Kind::Plain => self.read_plain(inst, point).map(|()| OpKind::Plain)?,
                _ => self.read_copy(inst, point).map(|()| OpKind::Copy)?,
            };
            let clobbers = self.program.function.clobbers(inst);
            if inst == branch && edges.clone().nth(1).is_some() {
                self.close(Op { kind: OpKind::Fork, ..Op::copy(inst) });
            } else if inst == branch
                && let Some(edge) = edges.clone().next()
                && (clobbers.is_some() || !self.needs.is_empty())
                && !self.program.flow.is_resolved_at_target(edge)
            {
                self.check_temporaries(inst, edge)?;
                kind = OpKind::Jump;
            }
            self.program.needs.extend(self.needs.drain(..));
            self.program.reports.extend(self.reports.drain(..));
            self.program.feeds.extend(self.feeds.drain(..));
            self.close(Op { inst, kind, clobbers, announces });
            if !self.afterwards.is_empty() {
                let afterwards = mem::take(&mut self.afterwards);
                self.add_copies(afterwards.into_iter(), point.next);
            }
        }
        self.close_block(first);
        Ok(())
    }

    #[inline]
    fn announced(&self, inst: Inst) -> Option<Value> {
        let def =
            self.program.function.operands(inst).iter().take(2).find(|operand| operand.is_def())?;
        Some(def.value).filter(|value| self.program.is_rematerialised(*value))
    }

    /// The moves of an edge to a join go before the jump, so what that defines cannot be passed on.
    fn check_temporaries(&self, jump: Inst, edge: EdgeId) -> Result<(), Error<F>> {
        let Program { flow, values, function, .. } = &self.program;
        let to = flow.nodes[flow.edges[edge].to].block;
        match function
            .operands(jump)
            .iter()
            .find(|def| values.is_used(def.value) || def.constraint == Constraint::Slot)
        {
            Some(def) => Err(ErrorKind::BusyJump(to).of(jump, def.value)),
            None => Ok(()),
        }
    }

    /// Adds one op that defines the destination of each of `feeds`.
    pub fn add_copies(&mut self, feeds: impl Iterator<Item = Feed<F>>, inst: Inst) {
        for feed in feeds {
            let info = &self.program.values.infos[feed.to.root];
            self.program
                .needs
                .push(Need { named: info.named, ..Need::def(feed.to.root, info.pool) });
            self.program.feeds.push(feed);
        }
        self.close(Op::copy(inst));
    }

    /// Adds an op that copies `from` to a new value of the class of `like`.
    pub fn copy_first(&mut self, from: Piece<F>, like: Value, inst: Inst) -> Piece<F> {
        let to = Piece::whole(self.program.values.stand_in(like, self.program.pool_of(like)));
        let from =
            if from.is_whole() && from.root == like { from } else { self.movable(from, inst) };
        self.add_copies([Feed { from, to }].into_iter(), inst);
        to
    }

    /// `piece`, or the same of a copy if only the back end can make its root: that is always whole
    /// and in a register.
    pub fn movable(&mut self, piece: Piece<F>, inst: Inst) -> Piece<F> {
        match self.program.values.infos[piece.root].remat {
            Some(Remat::Marked(_)) => Piece {
                root: self.copy_first(Piece::whole(piece.root), piece.root, inst).root,
                ..piece
            },
            _ => piece,
        }
    }

    pub fn is_undefined(&self, piece: Piece<F>) -> bool {
        self.program.values.infos[piece.root].remat == Some(Remat::Undefined)
    }

    fn read_copy(&mut self, inst: Inst, point: Point) -> Result<(), Error<F>> {
        let operands = self.program.function.operands(inst);
        let def = operands.iter().find(|operand| operand.is_def()).map(|def| def.value);
        let Some(def) = def.filter(|def| self.program.values.must_be_made(*def)) else {
            return Ok(());
        };
        self.needs.push(Need::def(def, self.program.pool_of(def)));
        for source in operands.iter().filter(|operand| !operand.is_def()) {
            if source.at.is_some() || operands.len() == 2 {
                self.read_source(source, def, inst, point);
                continue;
            }
            // The parts that are not replaced go over one by one, so the base must have them all.
            let [ours, theirs] = [def, source.value].map(|value| self.program.values.infos[value]);
            let kept = kept_parts(self.pools[ours.pool].regs[0], operands);
            let kept = kept.ok_or(ErrorKind::DoubleWrite.of(inst, def))?;
            let mut base = *source;
            if base.part.is_some()
                || ours.class != theirs.class
                || !self.pools[ours.pool].has_all(&self.pools[theirs.pool])
            {
                let from = self.program.values.piece(base.value, point).then(base.part);
                base = Operand::read(self.copy_first(from, def, inst).root);
            }
            for idx in kept {
                self.read_source(&base.part(idx).at(idx), def, inst, point);
            }
        }
        Ok(())
    }

    fn read_source(&mut self, source: &Operand<F>, def: Value, inst: Inst, point: Point) {
        let Operand { value, part, at, .. } = self.program.values.renamed(source);
        let from = self.program.values.piece(value, point).then(part);
        if !self.is_undefined(from) {
            let from = self.movable(from, inst);
            self.feeds.push(Feed { from, to: Piece::whole(def).then(at) });
        }
    }

    fn add_edges(&mut self, node: NodeId) -> Result<(), Error<F>> {
        if let Some(wait) = self.program.flow.nodes[node].wait {
            self.pass_early(node, wait)?;
        }
        let (function, here) = (self.program.function, &self.program.flow.nodes[node]);
        let (block, branch, end) = (here.block, here.branch(), self.program.flow.end_of(node));
        for (nth, (edge, &to)) in
            ids(here.edges.clone()).zip(function.successors(block)).enumerate()
        {
            for (&argument, &param) in
                function.arguments(block, nth).iter().zip(function.params(to))
            {
                let early = self.passed_early.get(&(edge, param)).copied();
                let from = early.unwrap_or_else(|| self.program.values.piece(argument, end));
                if !self.is_undefined(from) {
                    let from = self.movable(from, branch);
                    self.on_edges.push(Feed { from, to: Piece::whole(param) });
                }
            }
            self.on_edges.close();
        }
        Ok(())
    }
}

impl<'f, F: RegisterFile> Lowering<'_, 'f, '_, F> {
    /// Adds `op`, with the needs, reports and feeds that the program has been given since the last.
    pub fn close(&mut self, op: Op<'f, F>) {
        let program = &mut self.program;
        program.has_calls |= op.clobbers.is_some_and(|units| self.pools.machine.is_call(units));
        program.ops.push(op);
        program.needs.close();
        program.reports.close();
        program.feeds.close();
    }

    /// Ends the block that has the ops from `first` on, and the parameters since the last block.
    pub fn close_block(&mut self, first: OpId) {
        self.program.ops_of.push(first..self.program.ops.end());
        self.program.params.close();
    }

    /// Empties the program of its ops.
    pub(super) fn take_code(&mut self) -> Code<'f, F> {
        let program = &mut self.program;
        let (len, needs) = (program.ops.len() * 5 / 4, program.needs.items().len() * 3 / 2);
        Code {
            ops: mem::replace(&mut program.ops, IdVec::with_capacity(len)),
            needs: mem::replace(&mut program.needs, Lists::with_capacity(len, needs)),
            reports: mem::replace(&mut program.reports, Lists::with_capacity(len, needs)),
            feeds: mem::replace(&mut program.feeds, Lists::with_capacity(len, len)),
            ops_of: mem::take(&mut program.ops_of),
            params: mem::take(&mut program.params),
            on_edges: mem::take(&mut self.on_edges),
        }
    }
}
