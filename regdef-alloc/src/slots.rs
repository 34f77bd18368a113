//! Gives each spilled value a slot.
//!
//! A parameter shares one with its arguments where their lives do not meet, so that the edge has
//! nothing to move. Then a slot is used again once all that it held is dead.

use crate::emit::layout::slot_bytes;
use crate::lists::{IdVec, ids};
use crate::liveness::Liveness;
use crate::program::{OpId, Program};
use crate::spills::{Spills, Stored};
use crate::{Error, ErrorKind, Machine, Value};
use alloc::collections::{BTreeMap, BinaryHeap};
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;
use regdef::moves::Slot;
use regdef::prelude::*;

/// A group with more stretches than this takes in no other, which bounds the time to compare them.
const MOST_STRETCHES: usize = 512;

pub(crate) struct Slots {
    pub of: IdVec<Value, Option<Slot>>,
    pub offsets: Range<u32>,
    pub align: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Shape {
    bytes: u32,
    align: u32,
}

/// Values that share a slot.
#[derive(Default)]
struct Group {
    values: Vec<Value>,
    /// When it is in use, in order. Op `n` starts at `2n`, and has read its operands at `2n + 1`.
    life: Vec<Range<u64>>,
}

impl Slots {
    pub fn of<F: RegisterFile>(
        program: &Program<'_, F>,
        liveness: &Liveness<'_, F>,
        spills: &Spills<F>,
        machine: &Machine<F>,
    ) -> Result<Self, Error<F>> {
        let shadow = if program.has_clobbers { machine.stack.shadow } else { 0 };
        let start = program.function.reserved_stack().max(shadow);
        let mut slots = Self {
            of: IdVec::filled(program.value_count(), None),
            offsets: start..start,
            align: 1,
        };
        let shape = |value| {
            let class = program.values.infos[value].class;
            let bytes = slot_bytes(class);
            Shape { bytes, align: (class.align() / 8).min(machine.stack.align).max(1) }
        };
        let mut groups = Groups::of(program, liveness, spills);
        for feed in program.passed.items().iter().filter(|feed| feed.from.is_whole()) {
            groups.join(feed.from.root, feed.to.root, |a, b| shape(a) == shape(b));
        }
        let mut groups = groups.list;
        groups.retain(|group| !group.life.is_empty());
        groups.sort_by_key(|group| group.life[0].start);

        let mut free = BTreeMap::<Shape, BinaryHeap<Reverse<(u64, u32)>>>::new();
        for Group { values, life } in groups {
            let shape = shape(values[0]);
            let of_shape = free.entry(shape).or_default();
            let offset = match of_shape.peek() {
                Some(&Reverse((free_from, offset))) if free_from <= life[0].start => {
                    of_shape.pop();
                    offset
                }
                _ => slots.add(shape).ok_or(ErrorKind::FrameTooLarge.alone())?,
            };
            of_shape.push(Reverse((life[life.len() - 1].end, offset)));
            values.iter().for_each(|it| slots.of[*it] = Some(Slot::new(offset, shape.bytes)));
        }
        Ok(slots)
    }

    fn add(&mut self, shape: Shape) -> Option<u32> {
        let offset = self.offsets.end.checked_next_multiple_of(shape.align)?;
        self.offsets.end = offset.checked_add(shape.bytes)?;
        self.align = self.align.max(shape.align);
        Some(offset)
    }
}

struct Groups {
    list: Vec<Group>,
    /// Each spilled value's position there.
    of: IdVec<Value, Option<usize>>,
}

impl Groups {
    /// A group for each spilled value.
    fn of<F: RegisterFile>(
        program: &Program<'_, F>,
        liveness: &Liveness<'_, F>,
        spills: &Spills<F>,
    ) -> Self {
        let mut groups = Self { list: Vec::new(), of: IdVec::filled(program.value_count(), None) };
        for (value, _) in spills.stored.iter().filter(|(_, stored)| **stored != Stored::Never) {
            groups.of[value] = Some(groups.list.len());
            groups.list.push(Group { values: Vec::from([value]), life: Vec::new() });
        }
        if groups.list.is_empty() {
            return groups;
        }
        let time = |op: OpId| 2 * u64::from(op.0);
        for (node, ops) in program.ops_of.iter() {
            let arriving = liveness.live_in[node].iter().chain(program.params(node));
            arriving.for_each(|value| groups.start(*value, time(ops.start)));
            for op in ids(ops.clone()) {
                liveness.kills[op].iter().for_each(|value| groups.last_until(*value, time(op) + 1));
                program.writes(op).for_each(|value| groups.start(value, time(op) + 1));
            }
            liveness.live_out(program, node).for_each(|it| groups.last_until(it, time(ops.end)));
        }
        groups
    }

    #[inline]
    fn start(&mut self, value: Value, time: u64) {
        let Some(at) = self.of[value] else { return };
        let life = &mut self.list[at].life;
        if life.last().is_none_or(|last| last.end < time) {
            life.push(time..time + 1);
        }
    }

    #[inline]
    fn last_until(&mut self, value: Value, time: u64) {
        if let Some(last) = self.of[value].and_then(|at| self.list[at].life.last_mut()) {
            last.end = time;
        }
    }

    fn join(&mut self, one: Value, other: Value, are_alike: impl Fn(Value, Value) -> bool) {
        let (Some(kept), Some(lost)) = (self.of[one], self.of[other]) else { return };
        let lives = [kept, lost].map(|at| &self.list[at].life[..]);
        if kept == lost
            || !are_alike(one, other)
            || lives[0].len() + lives[1].len() > MOST_STRETCHES
        {
            return;
        }
        let mut life = lives.concat();
        life.sort_by_key(|stretch| stretch.start);
        if life.windows(2).all(|pair| pair[0].end <= pair[1].start) {
            let values = core::mem::take(&mut self.list[lost]).values;
            values.iter().for_each(|value| self.of[*value] = Some(kept));
            self.list[kept].values.extend(values);
            self.list[kept].life = life;
        }
    }
}
