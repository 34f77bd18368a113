//! How much it would cost to evict a value, by how soon it is needed again.

use super::Scan;
use crate::Value;
use crate::flow::LoopId;
use crate::program::OpId;
use core::ops::Range;
use regdef::RegisterFile;

/// What leaving a loop adds to a distance: more than any loop is long.
pub(super) const LOOP_EXIT: u64 = 1 << 22;

/// Costs are fractions of this.
const SCALE: u64 = 1 << 40;

impl<F: RegisterFile> Scan<'_, F> {
    pub(super) fn ops_in(&self, within: LoopId) -> Range<OpId> {
        let it = self.program.flow.loops[within];
        self.program.ops_of[it.header].start..self.program.ops_of[it.last].end
    }

    /// How many ops on `value` is next read. The count goes round a loop that reads it earlier.
    pub(super) fn distance(&mut self, value: Value) -> u64 {
        let uses = &self.liveness.uses[value];
        let past = &mut self.notes[value].past_uses;
        while uses.get(*past as usize).is_some_and(|op| *op < self.next_op) {
            *past += 1;
        }
        let (past, coming) = uses.split_at(*past as usize);
        let next = coming.first().copied().unwrap_or(OpId(u32::MAX));
        let from_here = |op: OpId| u64::from(op.0.saturating_sub(self.next_op.0));

        let mut exits = 0;
        let mut within = self.program.flow.nodes[self.node].within;
        while let Some(id) = within {
            let ops = self.ops_in(id);
            if next < ops.end {
                break;
            }
            if past.last() >= Some(&ops.start) && self.liveness.defs[value].op < ops.start {
                let first = past[past.partition_point(|op| *op < ops.start)];
                return exits + from_here(ops.end) + u64::from(first.0 - ops.start.0);
            }
            exits += LOOP_EXIT;
            within = self.program.flow.loops[id].parent;
        }
        exits + from_here(next).min(LOOP_EXIT - 1)
    }

    /// The nearer its use and the wider it is, the more. One that needs no store here costs less.
    pub(super) fn eviction_cost(&mut self, value: Value) -> u64 {
        let distance = self.distance(value);
        let within = self.program.flow.nodes[self.node].within;
        let is_stored_outside =
            within.is_some_and(|it| self.liveness.defs[value].op < self.ops_in(it).start);
        let is_stored =
            is_stored_outside || self.notes[value].is_spilled || self.program.is_constant(value);
        let bits = self.pools[self.program.pool_of(value)].bits;
        self.cost_at(distance, bits) * if is_stored { 1 } else { 2 }
    }

    /// That of a value of `bits` bits that needs no store.
    pub(super) fn cost_at(&self, distance: u64, bits: u32) -> u64 {
        SCALE / (distance + 1) * u64::from(bits.min(1 << 16))
    }
}
