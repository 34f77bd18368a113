//! Gives each spilled value a slot. One is used again once all that it held is dead.
//!
//! On a GPU, memory comes last. A scalar's slot is some lanes of a vector register, and a vector value
//! takes a *refuge* if it can: a register of another bank, which the function leaves unused.

use crate::attempts::{Terms, clobbered};
use crate::layout::{is_scalable, is_spread, slot_bytes};
use crate::lists::IdVec;
use crate::liveness::Liveness;
use crate::pools::{PoolId, Pools};
use crate::program::{Program, Storage};
use crate::scan::Scanned;
use crate::stores::{Stored, Stores};
use crate::{Error, ErrorKind, Value};
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap};
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;
use regdef::UnitSet;
use regdef::moves::{Place, Slot};
use regdef::prelude::*;

pub(crate) struct Slots<F: RegisterFile> {
    /// The slot of each owner that [`Stores`] names. The slot of a scalar may be among the lanes.
    places: IdVec<Value, Option<Place<F>>>,
    /// How many owners there are.
    pub count: usize,
    pub offsets: Range<u32>,
    pub align: u32,
    /// The size of the scalable slots. Their offsets count from the start of their area.
    pub scalable_bytes: u32,
    /// The bytes of all the lanes that are taken, if those lay end to end.
    pub lane_bytes: u32,
    pub refuges: UnitSet<F>,
}

/// Slots of one kind can be used for one another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Stack {
        bytes: u32,
        align: u32,
    },
    Scalable {
        bytes: u32,
        align: u32,
    },
    /// Those of one slot are in one register, which has `room` bytes in all.
    Lanes {
        bytes: u32,
        room: u32,
    },
    Refuge(PoolId),
}

/// What is known of the registers that could be refuges.
struct Spare<F: RegisterFile> {
    /// The storage that is in use, or that would have to be saved.
    barred: UnitSet<F>,
    /// The owners of the slots that an op names, or reads a part of.
    need_memory: BTreeSet<Value>,
}

/// How a value lies in a slot. Values of one shape can stand for each other there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shape {
    bits: u32,
    bytes: u32,
    align: u32,
    /// Its class, if that has bits in each member of a tuple.
    spread: Option<u16>,
    is_scalable: bool,
}

impl Shape {
    #[inline]
    pub fn of<C: RegisterClass>(class: C) -> Self {
        let spread = is_spread(class).then(|| class.id());
        let (bytes, align) = (slot_bytes(class), class.align() / 8);
        Self { bits: class.bits(), bytes, align, spread, is_scalable: is_scalable(class) }
    }
}

impl<F: RegisterFile> Slots<F> {
    pub fn of(
        program: &Program<'_, F>,
        liveness: &Liveness,
        scanned: &Scanned<F>,
        stores: &Stores<F>,
        pools: &mut Pools<'_, F>,
        terms: &Terms<F>,
    ) -> Result<Self, Error<F>> {
        let machine = pools.machine;
        let shadow = if program.has_calls { machine.stack.shadow } else { 0 };
        let start = program.function.reserved_stack().max(shadow);
        let lives = lives(program, liveness, stores);
        let places = IdVec::filled(if lives.is_empty() { 0 } else { program.value_count() }, None);
        let mut slots = Self {
            places,
            count: lives.len(),
            offsets: start..start,
            align: 1,
            scalable_bytes: 0,
            lane_bytes: 0,
            refuges: UnitSet::EMPTY,
        };
        let wave = machine.wave.as_ref().filter(|_| !lives.is_empty());
        let spare = wave.map(|_| Spare::of(program, scanned, stores, pools));
        // For each kind, from when each slot is free, and who has it until then.
        let mut free = BTreeMap::<Kind, BinaryHeap<Reverse<(u64, Value)>>>::new();
        for (owner, life) in lives {
            let class = program.values.infos[owner].class;
            let Shape { bytes, align, .. } = Shape::of(class);
            let better = match (machine.lanes(), &spare) {
                (Some(lanes), _) if terms.has_lanes && !program.is_vector(owner) => {
                    Some(Kind::Lanes {
                        bytes: bytes.next_multiple_of(lanes.bytes),
                        room: lanes.bytes * lanes.count,
                    })
                }
                (_, Some(spare)) if !spare.need_memory.contains(&owner) => {
                    pools.refuge(program.pool_of(owner)).map(Kind::Refuge)
                }
                _ => None,
            };
            let align = align.min(machine.stack.align).max(1);
            let stack = match is_scalable(class) {
                true => Kind::Scalable { bytes: class.bits().div_ceil(8), align },
                false => Kind::Stack { bytes, align },
            };
            let mut take = |kind| {
                let alike = free.entry(kind).or_default();
                let place = match alike.peek() {
                    Some(Reverse((free_from, _))) if *free_from <= life.start => {
                        slots.places[alike.pop()?.0.1]
                    }
                    _ => slots.add(kind, spare.as_ref(), pools),
                };
                alike.extend(place.map(|_| Reverse((life.end, owner))));
                place
            };
            let place = better.and_then(&mut take).or_else(|| take(stack));
            slots.places[owner] = Some(place.ok_or(ErrorKind::FrameTooLarge.alone())?);
        }
        Ok(slots)
    }

    pub fn place(&self, stores: &Stores<F>, value: Value) -> Place<F> {
        stores.owners[value]
            .and_then(|owner| self.places[owner])
            .expect("a value that is stored or loaded should have a slot")
    }

    fn add(
        &mut self,
        kind: Kind,
        spare: Option<&Spare<F>>,
        pools: &Pools<'_, F>,
    ) -> Option<Place<F>> {
        match kind {
            Kind::Stack { bytes, align } => {
                let offset = self.offsets.end.checked_next_multiple_of(align)?;
                self.offsets.end = offset.checked_add(bytes)?;
                self.align = self.align.max(align);
                Some(Slot::new(offset, bytes).into())
            }
            Kind::Scalable { bytes, align } => {
                let offset = self.scalable_bytes.checked_next_multiple_of(align)?;
                self.scalable_bytes = offset.checked_add(bytes)?;
                Slot::scalable(0, self.scalable_bytes).part(offset, bytes).map(Place::Slot)
            }
            Kind::Lanes { bytes, room } => {
                let fits = self.lane_bytes % room + bytes <= room;
                let offset =
                    if fits { self.lane_bytes } else { self.lane_bytes.next_multiple_of(room) };
                self.lane_bytes = offset + bytes;
                Some(Slot::new(offset, bytes).into())
            }
            Kind::Refuge(pool) => {
                let barred = spare?.barred | self.refuges;
                let reg = *pools[pool].regs.iter().find(|reg| !barred.overlaps(**reg))?;
                self.refuges.insert(reg);
                Some(reg.into())
            }
        }
    }
}

impl<F: RegisterFile> Spare<F> {
    fn of(
        program: &Program<'_, F>,
        scanned: &Scanned<F>,
        stores: &Stores<F>,
        pools: &Pools<'_, F>,
    ) -> Self {
        let mut barred = pools.machine.saved | clobbered(program.function);
        barred.extend(
            scanned
                .claims
                .iter()
                .flatten()
                .copied()
                .chain(scanned.log.iter().map(|change| change.reg)),
        );
        let needs = program.needs.items();
        let in_slots =
            needs.iter().filter(|need| need.storage != Storage::Reg).map(|need| need.value());
        let fed = program.feeds.items().iter().chain(program.passed.items()).map(|feed| feed.from);
        let pieces = needs.iter().filter_map(|need| need.reads).chain(fed);
        let in_parts = pieces.filter(|piece| !piece.is_whole()).map(|piece| piece.root);
        Self {
            barred,
            need_memory: in_slots
                .chain(in_parts)
                .filter_map(|value| stores.owners[value])
                .collect(),
        }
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
    let stored = liveness.segments.iter().filter(|(id, _)| stores.stored[*id] != Stored::No);
    let stored = stored
        .map(|(_, segment)| (segment.value, segment.chunk, segment.from.into()..segment.to.into()));
    // An early store writes the lanes that go on too, which may have another value in that slot.
    let early = stores.early.iter().map(|(fork, step)| {
        let end = program.chunks[*fork].len();
        (step.feed.to.root, *fork, end - 2..end)
    });
    for (value, chunk, points) in stored.chain(early) {
        let Some(owner) = stores.owners[value] else { continue };
        let first = 2 * u64::from(program.chunks[chunk].ops.start.0);
        let life = match liveness.is_demoted[owner] {
            // Where it is live is not known.
            true => 0..u64::MAX,
            false => first + u64::from(points.start)..first + u64::from(points.end),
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
