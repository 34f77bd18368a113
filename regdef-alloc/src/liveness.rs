//! Finds each value's live range, as one [`Segment`] for each chunk that it is live in.
//!
//! A walk back from the uses ends at the definition, since that dominates them. With many values
//! that live through many blocks, those walks would take quadratic time. So they have a budget, and
//! if that runs out the long ranges are *demoted*: such a value is stored where it is defined, lives
//! in its slot, and has segments only where it is named.

use crate::Value;
use crate::lists::{Id, IdVec, Lists, id, ids};
use crate::pools::Pools;
use crate::program::{ChunkId, OpId, Points, Program, Storage, below};
use crate::trace::trace;
use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::ops::Range;
use regdef::RegisterFile;

id!(pub(crate) SegmentId);

/// The budget of segments is so many for each op, plus `SEGMENTS_AT_LEAST`. Real functions need
/// under a fifth of it.
const SEGMENTS_AN_OP: usize = 64;
const SEGMENTS_AT_LEAST: usize = 1 << 17;

/// Once the budget has run out, a value that is live in more chunks than this is demoted.
const LONG: usize = 24;

/// A value's live range within one chunk.
#[derive(Clone, Copy)]
pub(crate) struct Segment {
    pub value: Value,
    pub chunk: ChunkId,
    /// The points at which an op needs it in a register, to read it.
    pub uses: Points,
    pub from: u8,
    /// The point after its last.
    pub to: u8,
    pub start: Start,
    /// Whether a successor has it as a live-in.
    pub is_live_out: bool,
    /// Whether it is an argument of an edge.
    pub is_passed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Start {
    LiveIn,
    Param,
    Def,
    /// It starts in no register, since it is demoted or is not made until it is needed.
    Absent,
}

impl Segment {
    #[inline]
    pub fn points(&self) -> Points {
        below(self.to.into()) & !below(self.from.into())
    }

    /// The points at which its definition needs a register.
    #[inline]
    pub fn defs(&self) -> Points {
        if self.start == Start::Def {
            self.points() & below(u32::from(self.from | 1) + 1)
        } else {
            0
        }
    }

    /// Whether it lasts beyond the chunk's last op.
    #[inline]
    pub fn outlasts(&self) -> bool {
        self.is_live_out || self.is_passed
    }
}

pub(crate) struct Liveness {
    /// In order of value, and then of chunk.
    pub segments: IdVec<SegmentId, Segment>,
    ranges: IdVec<Value, Range<SegmentId>>,
    /// In order of value.
    pub in_chunk: Lists<ChunkId, SegmentId>,
    /// The uses of each value, in order of op.
    pub uses: Lists<Value, Use>,
    /// The values that each op is the last to read.
    pub kills: Lists<OpId, Value>,
    pub is_demoted: IdVec<Value, bool>,
}

#[derive(Clone, Copy)]
pub(crate) struct Use {
    pub op: OpId,
    chunk: ChunkId,
    kind: UseKind,
    is_late: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum UseKind {
    Reg,
    MayBeSlot,
    Argument,
}

#[derive(Clone, Copy)]
struct Def {
    chunk: ChunkId,
    point: u8,
    start: Start,
}

/// The last value whose walk found it to be live into a chunk, and out of it.
#[derive(Clone, Copy, Default)]
struct Marks {
    live_in: Option<Value>,
    live_out: Option<Value>,
}

struct Builder<'a, F: RegisterFile> {
    program: &'a Program<'a, F>,
    pools: &'a Pools<'a, F>,
    defs: IdVec<Value, Option<Def>>,
    marks: IdVec<ChunkId, Marks>,
    /// A stack map must list these wherever they are live, so they are never demoted.
    labelled: BTreeSet<Value>,
    /// The chunks of the value at hand.
    chunks: Vec<ChunkId>,
    out: Liveness,
}

impl Liveness {
    pub fn of<F: RegisterFile>(program: &Program<'_, F>, pools: &Pools<'_, F>) -> Self {
        let values = program.value_count();
        let (defs, uses) = defs_and_uses(program);
        let out = Self {
            segments: IdVec::with_capacity(values + 8 * program.chunks.len()),
            ranges: IdVec::with_capacity(values),
            in_chunk: Lists::default(),
            uses,
            kills: Lists::default(),
            is_demoted: IdVec::filled(values, false),
        };
        let marks = IdVec::default();
        let mut builder = Builder {
            program,
            pools,
            defs,
            marks,
            labelled: BTreeSet::new(),
            chunks: Vec::new(),
            out,
        };
        if !builder.add_all(usize::MAX, SEGMENTS_AT_LEAST + SEGMENTS_AN_OP * program.ops.len()) {
            trace!("too much is live, so the values with long ranges stay in their slots");
            builder.labelled = program.values.labels.iter().map(|label| label.piece.root).collect();
            builder.add_all(LONG, usize::MAX);
        }
        let mut liveness = builder.out;
        liveness.index(program);
        liveness
    }

    #[inline]
    pub fn range(&self, value: Value) -> Range<SegmentId> {
        self.ranges[value].clone()
    }

    #[inline]
    pub fn find(&self, value: Value, chunk: ChunkId) -> Option<SegmentId> {
        let range = self.range(value);
        let at = self
            .segments
            .slice(range.clone())
            .binary_search_by_key(&chunk, |segment| segment.chunk);
        Some(SegmentId::at(range.start.position() + at.ok()?))
    }

    /// The segment in `chunk` of the value of `id`, which must be live there. It is quicker than
    /// [`segment`](Self::segment) if the value is live in all the chunks between.
    #[inline]
    pub fn sibling(&self, id: SegmentId, chunk: ChunkId) -> SegmentId {
        let own = &self.segments[id];
        let guess = SegmentId(id.0.wrapping_add(chunk.0).wrapping_sub(own.chunk.0));
        let is_right = |other: &Segment| other.value == own.value && other.chunk == chunk;
        if self.segments.get(guess).is_some_and(is_right) {
            guess
        } else {
            self.segment(own.value, chunk)
        }
    }

    /// The segment of a value that `chunk` names, or passes on.
    #[inline]
    pub fn segment(&self, value: Value, chunk: ChunkId) -> SegmentId {
        self.find(value, chunk).expect("a value should be live where it is named")
    }

    #[inline]
    pub fn is_used(&self, value: Value) -> bool {
        !self.uses[value].is_empty()
    }

    fn index<F: RegisterFile>(&mut self, program: &Program<'_, F>) {
        let by_chunk = self.segments.iter().map(|(id, segment)| (segment.chunk, id));
        self.in_chunk = Lists::group(program.chunks.len(), by_chunk);
        let dying = self.segments.iter().filter_map(|(_, segment)| {
            let op = program.chunks[segment.chunk].op_at(u32::from(segment.to) - 1);
            (!segment.outlasts() && self.is_used(segment.value)).then_some((op, segment.value))
        });
        self.kills = Lists::group(program.ops.len(), dying);

        // A tied use that lives on is copied first, so its definition's register is taken early.
        for (id, chunk) in program.chunks.iter() {
            for op in ids(chunk.ops.clone()) {
                for need in &program.needs[op] {
                    if let (Some(read), Some(def)) = (need.reads, need.writes)
                        && !self.kills[op].contains(&read.root)
                    {
                        let segment = self.segment(def, id);
                        self.segments[segment].from &= !1;
                    }
                }
            }
        }
    }
}

fn defs_and_uses<F: RegisterFile>(
    program: &Program<'_, F>,
) -> (IdVec<Value, Option<Def>>, Lists<Value, Use>) {
    let mut defs = IdVec::filled(program.value_count(), None);
    let mut uses = Vec::with_capacity(program.needs.items().len() + program.passed.items().len());
    for (chunk, here) in program.chunks.iter() {
        for &param in program.params(chunk) {
            defs[param] = Some(Def { chunk, point: 0, start: Start::Param });
        }
        for op in ids(here.ops.clone()) {
            let point = here.point(op) as u8;
            for need in &program.needs[op] {
                let kind =
                    if need.storage == Storage::Reg { UseKind::Reg } else { UseKind::MayBeSlot };
                let used = Use { op, chunk, kind, is_late: need.is_late_use };
                program.for_each_read(need, |value| uses.push((value, used)));
                if let Some(value) = need.writes {
                    let is_early = need.is_early_def && need.reads.is_none();
                    defs[value] =
                        Some(Def { chunk, point: point + u8::from(!is_early), start: Start::Def });
                }
            }
            let fed = Use { op, chunk, kind: UseKind::Reg, is_late: false };
            uses.extend(program.feeds[op].iter().map(|feed| (feed.from.root, fed)));
            if let Some(value) = program.ops[op].announces {
                defs[value] = Some(Def { chunk, point, start: Start::Absent });
            }
        }
        let passed = Use { op: here.last_op(), chunk, kind: UseKind::Argument, is_late: true };
        let feeds = ids(here.links.clone()).flat_map(|link| &program.passed[link]);
        uses.extend(feeds.map(|feed| (feed.from.root, passed)));
    }
    (defs, Lists::grouping(program.value_count(), &uses))
}

impl<F: RegisterFile> Builder<'_, F> {
    /// Starts anew, and demotes what is live in more than `longest` chunks. Tells whether there are
    /// at most `budget` segments.
    fn add_all(&mut self, longest: usize, budget: usize) -> bool {
        self.marks = IdVec::filled(self.program.chunks.len(), Marks::default());
        self.out.segments.clear();
        self.out.ranges.clear();
        for value in self.defs.ids() {
            let first = self.out.segments.end();
            if let Some(def) =
                self.defs[value].filter(|def| def.start == Start::Def || self.out.is_used(value))
            {
                let longest = if longest < usize::MAX && self.can_demote(value, def) {
                    longest
                } else {
                    usize::MAX
                };
                self.out.is_demoted[value] = !self.walk(value, def, longest);
                self.add_segments(value, def);
            }
            self.out.ranges.push(first..self.out.segments.end());
            if self.out.segments.len() > budget {
                // The next try needs far less room.
                self.out.segments = IdVec::default();
                return false;
            }
        }
        true
    }

    fn can_demote(&self, value: Value, def: Def) -> bool {
        let is_by_branch =
            def.start == Start::Def && self.program.is_branch(def.chunk, def.point.into());
        !is_by_branch
            && !self.labelled.contains(&value)
            && !self.pools[self.program.pool_of(value)].is_scalable
    }

    /// Fills `chunks` with those that `value` is live in. If they are more than `longest`, it keeps
    /// those that name it, and says no.
    fn walk(&mut self, value: Value, def: Def, longest: usize) -> bool {
        let program = self.program;
        self.chunks.clear();
        self.chunks.push(def.chunk);
        let mut reach = |chunk: ChunkId, chunks: &mut Vec<ChunkId>, is_live_out: bool| {
            let marks = &mut self.marks[chunk];
            if is_live_out {
                marks.live_out = Some(value);
            }
            if chunk != def.chunk && marks.live_in.replace(value) != Some(value) {
                chunks.push(chunk);
            }
        };
        for used in &self.out.uses[value] {
            reach(used.chunk, &mut self.chunks, false);
        }
        let naming = self.chunks.len();
        let mut done = 1;
        while let Some(&chunk) = self.chunks.get(done) {
            let links = &program.links_into[chunk];
            if self.chunks.len().saturating_add(links.len()) > longest {
                self.chunks.truncate(naming);
                return false;
            }
            for &link in links {
                reach(program.links[link].from, &mut self.chunks, true);
            }
            done += 1;
        }
        self.chunks.sort_unstable();
        true
    }

    fn add_segments(&mut self, value: Value, def: Def) {
        let is_demoted = self.out.is_demoted[value];
        let mut uses = &self.out.uses[value];
        for &chunk in &self.chunks {
            let here = &self.program.chunks[chunk];
            let (start, from) = match chunk == def.chunk {
                true => (def.start, def.point),
                false => (if is_demoted { Start::Absent } else { Start::LiveIn }, 0),
            };
            let is_live_out = !is_demoted && self.marks[chunk].live_out == Some(value);
            let to = if start == Start::Def { (from | 1) + 1 } else { from + 1 };
            let mut segment =
                Segment { value, chunk, uses: 0, from, to, start, is_live_out, is_passed: false };
            while let [used, rest @ ..] = uses
                && used.chunk == chunk
            {
                let point = here.point(used.op);
                let end = point + 1 + u32::from(used.is_late);
                segment.to = segment.to.max(end as u8);
                match used.kind {
                    UseKind::Reg => segment.uses |= below(end) & !below(point),
                    UseKind::Argument => segment.is_passed = true,
                    UseKind::MayBeSlot => {}
                }
                uses = rest;
            }
            if is_live_out {
                segment.to = here.len() as u8;
            }
            self.out.segments.push(segment);
        }
    }
}
