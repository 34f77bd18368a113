//! Counts how much room each bank has left at each point.
//!
//! A *bank* is a set of pools that compete for storage. Most chunks have room for all that is live
//! in them, and are not counted. In the others, the *tight* ones, the temporaries and the operands
//! are counted first. A group then gets a register only where it leaves room for those.

use crate::Value;
use crate::coalesce::Groups;
use crate::lists::{IdVec, id};
use crate::liveness::{Liveness, Segment};
use crate::pools::{Column, PoolId, Pools};
use crate::program::{ChunkId, Points, Program};
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;
use regdef::RegisterFile;

id!(BankId);
id! {
    /// A bank in a chunk where it is tight.
    pub(super) RoomId
}

/// The load of one register of the pool that measures a bank.
const UNIT: i32 = 16;

pub(super) struct Bank {
    pub pools: Vec<PoolId>,
    /// Whether a free register of one pool may be of no use to another.
    pub has_tuples: bool,
    /// Whether it is tight in any chunk.
    pub is_tight: bool,
    /// The pool whose registers its load is counted in.
    measure: PoolId,
    capacity: i32,
}

/// What a value of a pool counts for.
#[derive(Clone, Copy)]
struct Share {
    bank: BankId,
    load: i32,
}

pub(super) struct Pressure {
    banks: IdVec<BankId, Bank>,
    shares: IdVec<PoolId, Option<Share>>,
    /// By chunk, and then by bank. It is empty if nothing is tight.
    room_ids: Vec<Option<RoomId>>,
    rooms: IdVec<RoomId, Room>,
}

struct Room {
    left: [i32; Points::BITS as usize],
    /// The points that have less than a [`UNIT`] left.
    full: Points,
}

impl Pressure {
    pub fn new<F: RegisterFile>(
        program: &Program<'_, F>,
        liveness: &Liveness,
        groups: &Groups<F>,
        pools: &mut Pools<'_, F>,
    ) -> Self {
        let mut shares = IdVec::filled(pools.len(), None);
        let mut sets = Vec::<Vec<PoolId>>::new();
        let live = program.values.infos.ids().filter(|value| !liveness.range(*value).is_empty());
        for pool in live.flat_map(|value| [program.pool_of(value), groups.pool(value)]) {
            if shares[pool].replace(Share { bank: BankId(0), load: 0 }).is_none() {
                let meets = |other: &PoolId| pools[*other].units.intersects(&pools[pool].units);
                let rivals = sets.extract_if(.., |set| set.iter().any(meets));
                let merged = rivals.flatten().chain([pool]).collect();
                sets.push(merged);
            }
        }
        let mut banks = IdVec::with_capacity(sets.len());
        for set in sets {
            let measure =
                set.iter().copied().max_by_key(|id| (pools[*id].fits, pools[*id].width()));
            let Some(measure) = measure else { continue };
            let (mut lightest, mut heaviest) = (i32::MAX, 0);
            for &pool in &set {
                // `by_all` is too high for tuples that leave a remainder, and `by_one` for parts.
                let [by_all, by_one] =
                    pools.displaced(measure, pool).map(|count| UNIT * count.max(1) as i32);
                let load = (by_all / pools[pool].fits as i32).clamp(1, by_one);
                shares[pool] = Some(Share { bank: banks.end(), load });
                (lightest, heaviest) = (lightest.min(load), heaviest.max(load));
            }
            let overlaps_itself =
                |id: &PoolId| pools[*id].regs.len() > 3 * pools[*id].fits as usize / 2;
            let has_tuples = 2 * heaviest >= 3 * lightest || set.iter().any(overlaps_itself);
            let capacity = UNIT * pools[measure].fits as i32;
            banks.push(Bank { pools: set, has_tuples, is_tight: false, measure, capacity });
        }
        let mut pressure = Self { banks, shares, room_ids: Vec::new(), rooms: IdVec::default() };
        pressure.find_tight(program, liveness);
        pressure
    }

    /// The columns that the function's values can have.
    pub fn columns<F: RegisterFile>(&self, pools: &Pools<'_, F>) -> Range<Column> {
        let all = self
            .banks
            .iter()
            .flat_map(|(_, bank)| &bank.pools)
            .map(|id| pools[*id].columns.clone());
        let all = all.filter(|columns| !columns.is_empty());
        all.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(0..0)
    }

    #[inline]
    fn share(&self, pool: PoolId) -> Share {
        self.shares[pool].expect("the pool of a live value should be in a bank")
    }

    #[inline]
    pub fn bank(&self, pool: PoolId) -> &Bank {
        &self.banks[self.share(pool).bank]
    }

    /// Where a value of `pool` is counted in `chunk`, if that is tight, and what it counts for.
    #[inline]
    pub fn room(&self, chunk: ChunkId, pool: PoolId) -> Option<(RoomId, i32)> {
        let Share { bank, load } = self.share(pool);
        Some(((*self.room_ids.get(chunk.0 as usize * self.banks.len() + bank.0 as usize)?)?, load))
    }

    /// The points that have less room than `load`.
    #[inline]
    pub fn crowded(&self, room: RoomId, points: Points, load: i32) -> Points {
        let Room { left, full } = &self.rooms[room];
        if load == UNIT {
            return points & full;
        }
        each(points).fold(0, |all, point| all | Points::from(left[point] < load) << point)
    }

    #[inline]
    pub fn take(&mut self, room: RoomId, points: Points, load: i32) {
        let Room { left, full } = &mut self.rooms[room];
        for point in each(points) {
            left[point] -= load;
            *full |= Points::from(left[point] < UNIT) << point;
        }
    }

    fn find_tight<F: RegisterFile>(&mut self, program: &Program<'_, F>, liveness: &Liveness) {
        let mut sums = IdVec::<BankId, _>::filled(self.banks.len(), 0i32);
        for chunk in program.chunks.ids() {
            let segments = || liveness.in_chunk[chunk].iter().map(|id| &liveness.segments[*id]);
            for segment in segments() {
                let share = self.share(program.pool_of(segment.value));
                sums[share.bank] = sums[share.bank].saturating_add(share.load);
            }
            for bank in self.banks.ids() {
                let capacity = self.banks[bank].capacity;
                let share = |segment: &Segment| self.share(program.pool_of(segment.value));
                let ours = segments().filter(|segment| share(segment).bank == bank);
                if core::mem::take(&mut sums[bank]) <= capacity
                    || peak(ours.map(|segment| (segment, share(segment).load))) <= capacity
                {
                    continue;
                }
                if self.room_ids.is_empty() {
                    self.room_ids = vec![None; program.chunks.len() * self.banks.len()];
                }
                let room =
                    self.rooms.push(Room { left: [capacity; Points::BITS as usize], full: 0 });
                self.room_ids[chunk.0 as usize * self.banks.len() + bank.0 as usize] = Some(room);
                self.banks[bank].is_tight = true;
            }
        }
    }

    /// For each bank, its measure and the most of those registers that are needed at once.
    pub fn peaks<F: RegisterFile>(
        &self,
        program: &Program<'_, F>,
        liveness: &Liveness,
    ) -> Vec<(PoolId, usize)> {
        let of_bank = |(id, bank): (BankId, &Bank)| {
            let in_chunk = |chunk| {
                let segments = liveness.in_chunk[chunk].iter().map(|id| &liveness.segments[*id]);
                let kept = segments.filter(|segment| !program.is_rematerialised(segment.value));
                let shares =
                    kept.map(|segment| (segment, self.share(program.pool_of(segment.value))));
                peak(
                    shares
                        .filter(|(_, share)| share.bank == id)
                        .map(|(segment, share)| (segment, share.load)),
                )
            };
            let most = program.chunks.ids().map(in_chunk).max().unwrap_or(0);
            (bank.measure, (most as usize).div_ceil(UNIT as usize))
        };
        self.banks.iter().map(of_bank).collect()
    }

    /// Takes the room that the temporaries and the operands need.
    pub fn count<F: RegisterFile>(
        &mut self,
        program: &Program<'_, F>,
        liveness: &Liveness,
        is_temporary: &IdVec<Value, bool>,
    ) {
        if self.room_ids.is_empty() {
            return;
        }
        for (_, segment) in liveness.segments.iter() {
            if let Some((room, load)) = self.room(segment.chunk, program.pool_of(segment.value)) {
                let operands = segment.uses | segment.defs();
                self.take(
                    room,
                    if is_temporary[segment.value] { segment.points() } else { operands },
                    load,
                );
            }
        }
    }
}

fn peak<'a>(segments: impl Iterator<Item = (&'a Segment, i32)>) -> i32 {
    let mut changes = [0; Points::BITS as usize + 1];
    for (segment, load) in segments {
        changes[usize::from(segment.from)] += load;
        changes[usize::from(segment.to)] -= load;
    }
    changes.iter().fold((0, 0), |(sum, most), change| (sum + change, most.max(sum + change))).1
}

#[inline]
fn each(mut points: Points) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let point = core::num::NonZero::new(points)?.trailing_zeros();
        points &= points - 1;
        Some(point as usize)
    })
}
