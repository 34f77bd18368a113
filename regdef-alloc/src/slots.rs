//! Gives each spilled value a slot. One is used again once all that it held is dead.

use crate::emit::layout::{is_spread, slot_bytes};
use crate::lists::IdVec;
use crate::liveness::Liveness;
use crate::program::Program;
use crate::stores::{Stored, Stores};
use crate::{Error, ErrorKind, Machine, Value};
use alloc::collections::{BTreeMap, BinaryHeap};
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;
use regdef::moves::Slot;
use regdef::prelude::*;

pub(crate) struct Slots {
    /// By the owners that [`Stores`] names.
    slots: BTreeMap<Value, Slot>,
    pub offsets: Range<u32>,
    pub align: u32,
}

/// How a value lies in a slot. Values of one shape can stand for each other there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shape {
    bits: u32,
    bytes: u32,
    align: u32,
    /// Its class, if that has bits in each member of a tuple.
    spread: Option<u16>,
}

impl Shape {
    #[inline]
    pub fn of<C: RegisterClass>(class: C) -> Self {
        let spread = is_spread(class).then(|| class.id());
        Self { bits: class.bits(), bytes: slot_bytes(class), align: class.align() / 8, spread }
    }
}

impl Slots {
    pub fn of<F: RegisterFile>(
        program: &Program<'_, F>,
        liveness: &Liveness,
        stores: &Stores<F>,
        machine: &Machine<F>,
    ) -> Result<Self, Error<F>> {
        let shadow = if program.has_clobbers { machine.stack.shadow } else { 0 };
        let start = program.function.reserved_stack().max(shadow);
        let mut slots = Self { slots: BTreeMap::new(), offsets: start..start, align: 1 };
        let mut free = BTreeMap::<(u32, u32), BinaryHeap<Reverse<(u64, u32)>>>::new();
        for (owner, life) in lives(program, liveness, stores) {
            let Shape { bytes, align, .. } = Shape::of(program.values.infos[owner].class);
            let align = align.min(machine.stack.align).max(1);
            let alike = free.entry((bytes, align)).or_default();
            let offset = match alike.peek() {
                Some(&Reverse((free_from, offset))) if free_from <= life.start => {
                    alike.pop();
                    offset
                }
                _ => slots.add(bytes, align).ok_or(ErrorKind::FrameTooLarge.alone())?,
            };
            alike.push(Reverse((life.end, offset)));
            slots.slots.insert(owner, Slot::new(offset, bytes));
        }
        Ok(slots)
    }

    pub fn slot<F: RegisterFile>(&self, stores: &Stores<F>, value: Value) -> Slot {
        self.slots
            [&stores.owners[value].expect("a value that is stored or loaded should have a slot")]
    }

    fn add(&mut self, bytes: u32, align: u32) -> Option<u32> {
        let offset = self.offsets.end.checked_next_multiple_of(align)?;
        self.offsets.end = offset.checked_add(bytes)?;
        self.align = self.align.max(align);
        Some(offset)
    }
}

/// Each owner of a slot, with the points from its first use to its last, in order of the first.
fn lives<F: RegisterFile>(
    program: &Program<'_, F>,
    liveness: &Liveness,
    stores: &Stores<F>,
) -> Vec<(Value, Range<u64>)> {
    let mut lives = Vec::<(Value, Range<u64>)>::new();
    let mut positions = IdVec::<Value, Option<u32>>::default();
    for (_, segment) in liveness.segments.iter().filter(|(id, _)| stores.stored[*id] != Stored::No)
    {
        let Some(owner) = stores.owners[segment.value] else { continue };
        let first = 2 * u64::from(program.chunks[segment.chunk].ops.start.0);
        let life = match liveness.is_demoted[owner] {
            // Where it is live is not known.
            true => 0..u64::MAX,
            false => first + u64::from(segment.from)..first + u64::from(segment.to),
        };
        if lives.is_empty() {
            positions.refill(program.value_count(), None);
        }
        let at = *positions[owner].get_or_insert_with(|| {
            lives.push((owner, life.clone()));
            lives.len() as u32 - 1
        });
        let all = &mut lives[at as usize].1;
        *all = all.start.min(life.start)..all.end.max(life.end);
    }
    lives.sort_by_key(|(_, life)| life.start);
    lives
}
