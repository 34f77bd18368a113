//! Finds how often each block runs: as the function says, or else by an estimate.
//!
//! One pass in order hands each block's frequency on to its successors. A loop's header multiplies
//! what enters, the loop's exits share that amount again, and the other branches divide what is
//! left. So an arm of a switch is colder than its header, and the code after a loop is as hot as
//! the code before it.

use super::order::{LoopId, Nest};
use super::{Flow, NodeId};
use crate::lists::{IdVec, ids};
use crate::trace::trace;
use crate::{Error, ErrorKind, Function};
use regdef::{RegisterFile, UnitSet};

/// A loop is taken to go round this often.
const TRIPS: f32 = 8.0;

/// How likely a successor is, beside the others, if it calls or leaves the function. Ball and Larus
/// found that branches avoid both ("Branch Prediction for Free").
const UNLIKELY: f32 = 0.3;

/// Frequencies stay between these, so that sums of costs keep their meaning.
const COLDEST: f32 = 1e-6;
const HOTTEST: f32 = 1e15;

#[derive(Clone, Copy, Default)]
struct Traffic {
    entering: f32,
    exits: u32,
}

impl Flow {
    pub(super) fn find_frequencies<F: RegisterFile>(
        &mut self,
        function: &dyn Function<F>,
        mask: Option<&UnitSet<F>>,
        nest: &Nest,
    ) -> Result<(), Error<F>> {
        let given = |flow: &Self, node: NodeId| function.frequency(flow.nodes[node].block);
        let needs_estimate = self.nodes.ids().any(|node| given(self, node).is_none());
        let mut loops = IdVec::<LoopId, _>::filled(nest.loops.len(), Traffic::default());
        for (_, edge) in self.edges.iter() {
            if let Some(left) = self.loop_left(nest, edge.from, edge.to) {
                loops[left].exits += 1;
            }
        }
        self.nodes[NodeId(0)].frequency = 1.0;
        for node in self.nodes.ids() {
            let block = self.nodes[node].block;
            let mut frequency = self.nodes[node].frequency;
            if let Some(opened) = nest.innermost[block].filter(|id| nest.loops[*id].header == block)
            {
                loops[opened].entering = frequency;
                frequency *= TRIPS;
            }
            frequency = given(self, node).unwrap_or(frequency);
            if !(0.0..=f32::MAX).contains(&frequency) {
                return Err(ErrorKind::BadFrequency(block).at(self.nodes[node].insts.start));
            }
            self.nodes[node].frequency = frequency.clamp(COLDEST, HOTTEST);
            trace!("{block} is visited next, and is taken to run {frequency} times");
            if needs_estimate {
                self.hand_on(node, function, mask, nest, &loops);
            }
        }
        Ok(())
    }

    fn hand_on<F: RegisterFile>(
        &mut self,
        from: NodeId,
        function: &dyn Function<F>,
        mask: Option<&UnitSet<F>>,
        nest: &Nest,
        loops: &IdVec<LoopId, Traffic>,
    ) {
        let edges = ids(self.nodes[from].edges.clone());
        let (frequency, count) = (self.nodes[from].frequency, edges.clone().count());
        let given_share = |flow: &Self, to: NodeId| {
            function.frequency(flow.nodes[to].block).filter(|given| count > 1 && *given >= 0.0)
        };
        let known_share = |flow: &Self, to| {
            if let Some(given) = given_share(flow, to) {
                return Some(given.min(frequency / count as f32));
            }
            let Traffic { entering, exits } = loops[flow.loop_left(nest, from, to)?];
            Some((entering / exits as f32).min(frequency / count as f32))
        };
        let odds = |flow: &Self, to: NodeId| {
            let is_call = |all: &UnitSet<F>| mask.is_none_or(|mask| !all.intersects(mask));
            let calls = || {
                flow.nodes[to]
                    .insts
                    .clone()
                    .any(|inst| function.clobbers(inst).is_some_and(is_call))
            };
            if count > 1 && (flow.nodes[to].edges.is_empty() || calls()) { UNLIKELY } else { 1.0 }
        };
        let (mut staying, mut all_odds) = (frequency, 0.0);
        for to in edges.clone().map(|edge| self.edges[edge].to) {
            match known_share(self, to) {
                Some(share) => staying -= share,
                None => all_odds += odds(self, to),
            }
        }
        for edge in edges {
            let to = self.edges[edge].to;
            if to > from {
                let share = known_share(self, to);
                self.nodes[to].frequency +=
                    share.unwrap_or_else(|| staying * odds(self, to) / all_odds);
            }
        }
    }

    /// The innermost loop that an edge leaves.
    fn loop_left(&self, nest: &Nest, from: NodeId, to: NodeId) -> Option<LoopId> {
        let [from, to] = [from, to].map(|node| self.nodes[node].block);
        nest.innermost[from].filter(|_| nest.depth(to) < nest.depth(from))
    }
}
