//! Keeps a wave's scalar and vector values apart, and its vector values out of the way of waiting lanes.
//!
//! A *crossing* is a copy between the two kinds. It becomes an op of its own, which reads a register
//! and writes one. So no parallel copy mixes the kinds, and each can be planned with its own moves.

use super::lower::Lowering;
use super::{Need, Op, OpKind};
use crate::flow::{NodeId, Wait, writes_mask};
use crate::lists::ids;
use crate::values::{Feed, Piece};
use crate::{Error, ErrorKind, Inst, Value};
use alloc::vec::Vec;
use regdef::RegisterFile;

impl<F: RegisterFile> Lowering<'_, '_, '_, F> {
    /// Whether `feed` goes between a scalar and a vector value. A rematerialised source does not,
    /// since it can be made in either kind.
    fn crosses(&self, feed: &Feed<F>) -> bool {
        let program = &self.program;
        program.is_vector(feed.from.root) != program.is_vector(feed.to.root)
            && !program.is_rematerialised(feed.from.root)
    }

    pub(super) fn has_crossings(&self) -> bool {
        let mut feeds = self.program.feeds.items().iter().chain(self.on_edges.items());
        self.pools.machine.wave.is_some() && feeds.any(|feed| self.crosses(feed))
    }

    /// Takes the crossings out of the copy that has `needs` and `feeds`, and adds their ops.
    pub(super) fn cross_copies(
        &mut self,
        needs: &mut Vec<Need<F>>,
        feeds: &mut Vec<Feed<F>>,
        inst: Inst,
    ) -> Result<(), Error<F>> {
        while let Some(at) = feeds.iter().position(|feed| self.crosses(feed)) {
            let Feed { from, to } = feeds[at];
            let Some(idx) = to.path[0] else {
                needs.retain(|need| need.writes != Some(to.root));
                feeds.remove(at);
                self.add_crossing(from, to.root, inst);
                continue;
            };
            let info = self.program.values.infos[to.root];
            let class = self.pools.class_of_parts(info.pool, idx);
            let class = class.ok_or(ErrorKind::NoPart(info.class, idx).of(inst, info.named))?;
            let pool = self.pools.of_class(class);
            let part = self.program.values.add(class, pool, info.named, self.pools);
            self.add_crossing(from, part, inst);
            feeds[at].from = Piece::whole(part);
        }
        Ok(())
    }

    /// `feed` of an edge from `node`, once any crossing has been made before the branch.
    pub(super) fn cross_edge(&mut self, feed: Feed<F>, node: NodeId) -> Result<Feed<F>, Error<F>> {
        if !self.crosses(&feed) {
            return Ok(feed);
        }
        let branch = self.program.flow.nodes[node].branch();
        let [argument, param] =
            [feed.from, feed.to].map(|piece| self.program.values.infos[piece.root].named);
        // It would take one lane's value for all, which only a copy can ask for.
        if self.program.is_vector(feed.from.root) {
            return Err(ErrorKind::VectorArgument(param).of(branch, argument));
        }
        if self.is_defined_by(branch, feed.from.root) {
            return Err(ErrorKind::CrossingEdge.of(branch, argument));
        }
        let argument =
            self.program.values.stand_in(feed.to.root, self.program.pool_of(feed.to.root));
        self.add_crossing(feed.from, argument, branch);
        Ok(Feed { from: Piece::whole(argument), ..feed })
    }

    fn is_defined_by(&self, inst: Inst, value: Value) -> bool {
        self.program
            .function
            .operands(inst)
            .iter()
            .any(|operand| operand.is_def() && operand.value == value)
    }

    fn add_crossing(&mut self, from: Piece<F>, to: Value, inst: Inst) {
        let program = &mut self.program;
        let pool = from
            .path
            .iter()
            .flatten()
            .fold(program.pool_of(from.root), |pool, idx| self.pools.parts_of(pool, *idx));
        let named = |value: Value| program.values.infos[value].named;
        let read = Need { reads: Some(from), writes: None, ..Need::def(named(from.root), pool) };
        let def = Need { named: named(to), ..Need::def(to, program.pool_of(to)) };
        program.needs.extend([read, def]);
        self.close(Op { kind: OpKind::Crossing, ..Op::copy(inst) });
    }

    /// Copies the vector arguments of the lanes that wait from `fork` on, while those are still active.
    /// Each copy will be coalesced with its parameter, and where it can with its source too.
    pub(super) fn pass_early(&mut self, fork: NodeId, wait: Wait) -> Result<(), Error<F>> {
        let (function, flow) = (self.program.function, &self.program.flow);
        let (branch, end) = (flow.nodes[fork].branch(), flow.end_of(fork));
        let passer = &flow.nodes[flow.edges[wait.last_edge].from];
        let arguments =
            function.arguments(passer.block, (wait.last_edge.0 - passer.edges.start.0) as usize);
        for (&argument, &param) in
            arguments.iter().zip(function.params(flow.nodes[wait.rejoin].block))
        {
            let mut from = self.program.values.piece(argument, end);
            if !self.program.is_vector(param) || self.is_undefined(from) {
                continue;
            }
            if !self.program.values.is_defined_at(from.root, &self.program.flow, fork, branch) {
                from.root = self
                    .program
                    .values
                    .rematerialised(from.root)
                    .ok_or(ErrorKind::LanesWaiting.of(branch, argument))?;
                self.close(Op { announces: Some(from.root), ..Op::copy(branch) });
            }
            let early = self.copy_first(from, param, branch);
            self.passed_early.insert((wait.last_edge, param), early);
        }
        Ok(())
    }

    /// Checks that no vector register is named while lanes wait, or is written by the branch that
    /// switches them off.
    pub(super) fn check_waits(&self) -> Result<(), Error<F>> {
        let (program, Some(wave)) = (&self.program, &self.pools.machine.wave) else {
            return Ok(());
        };
        let writes_mask = |inst| writes_mask(program.function, inst, &wave.mask);
        for (node, here) in program
            .flow
            .nodes
            .iter()
            .filter(|(_, node)| node.wait.is_some() || node.waits_until.is_some())
        {
            let kind = match here.waits_until {
                Some(last) if here.edges.is_empty() && !writes_mask(last) => ErrorKind::NoRejoin,
                _ => ErrorKind::LanesWaiting,
            };
            for id in ids(program.ops_of[node].clone()) {
                let op = &program.ops[id];
                let is_waiting = program.flow.is_waiting(node, op.inst);
                if !is_waiting && (here.wait.is_none() || id.0 + 1 < program.ops_of[node].end.0) {
                    continue;
                }
                let is_barred = |need: &&Need<F>| {
                    self.pools[need.pool].is_vector && (is_waiting || need.writes.is_some())
                };
                if let Some(need) = program.needs[id].iter().find(is_barred) {
                    return Err(kind.of(op.inst, need.named));
                }
                if op.clobbers.is_some_and(|units| units.intersects(&wave.vector)) {
                    return Err(kind.at(op.inst));
                }
            }
        }
        Ok(())
    }
}
