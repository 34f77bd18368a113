//! Decides where spilled values are stored.
//!
//! A slot stays valid once it is written, so one store serves every eviction that it dominates. The
//! members of a group that have one lane and one shape share a slot, so it stays valid along their
//! edges too. The scan has said in which segments the slot must be valid. In each of the others it may
//! be or not, and a store goes wherever it turns valid: after a definition, on a link or at a join. The
//! cheapest such cut is a [`Labelling`].

use crate::Value;
use crate::coalesce::Groups;
use crate::labelling::{Labelling, Vertex};
use crate::lists::{IdVec, Lists, ids};
use crate::liveness::{Liveness, SegmentId, Start};
use crate::program::{ChunkId, LinkId, Program};
use crate::scan::{Move, Scanned, Target};
use crate::slots::Shape;
use crate::trace::trace;
use crate::values::Feed;
use alloc::vec::Vec;
use regdef::RegisterFile;

/// Whether the slot has a segment's value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stored {
    No,
    /// Once it has been stored: after its definition, or at the start of its chunk.
    Here,
    /// From the start.
    Before,
}

pub(crate) struct Stores<F: RegisterFile> {
    pub stored: IdVec<SegmentId, Stored>,
    /// For each spilled value, the first of those with which it shares a slot.
    pub owners: IdVec<Value, Option<Value>>,
    /// All that each link moves, loads and stores.
    pub on_links: Lists<LinkId, Move<F>>,
    /// The vector stores of the links on which lanes wait. They go before the branch of this chunk,
    /// where those lanes are still active. In order of chunk.
    pub early: Vec<(ChunkId, Move<F>)>,
}

/// One way into a segment.
#[derive(Clone, Copy)]
struct Inflow<F: RegisterFile> {
    link: LinkId,
    feed: Feed<F>,
    from: SegmentId,
}

struct Placer<'a, F: RegisterFile> {
    program: &'a Program<'a, F>,
    liveness: &'a Liveness,
    scanned: &'a Scanned<F>,
    /// For each parameter, what is passed to it.
    arguments: Lists<Value, (LinkId, Feed<F>)>,
    stored: IdVec<SegmentId, Stored>,
    owners: IdVec<Value, Option<Value>>,
    moves: Vec<(LinkId, Move<F>)>,
    labelling: Labelling<2>,
    /// The first vertex of each value of the family at hand. A segment has one for its start, and
    /// one for the rest.
    first_vertex: IdVec<Value, u32>,
}

const VALID: usize = 1;

impl<F: RegisterFile> Stores<F> {
    pub fn of(
        program: &Program<'_, F>,
        liveness: &Liveness,
        groups: &Groups<F>,
        scanned: &mut Scanned<F>,
    ) -> Self {
        let moves = core::mem::take(&mut scanned.on_links);
        let mut placer = Placer {
            program,
            liveness,
            scanned,
            arguments: Lists::default(),
            stored: IdVec::filled(liveness.segments.len(), Stored::No),
            owners: IdVec::filled(program.value_count(), None),
            moves,
            labelling: Labelling::default(),
            first_vertex: IdVec::default(),
        };
        let mut family = Vec::new();
        for (id, segment) in liveness.segments.iter() {
            let value = segment.value;
            if !placer.needs_slot(id)
                || placer.owners[value].is_some()
                || program.is_rematerialised(value)
            {
                continue;
            }
            let kind = |member: Value| {
                (groups.lane(member), Shape::of(program.values.infos[member].class))
            };
            let own = kind(value);
            family.clear();
            family.extend(groups.members(value).filter(|member| kind(*member) == own));
            placer.place(&family);
        }
        let mut early = Vec::new();
        for (link, step) in
            placer.moves.extract_if(.., |(link, step)| program.is_pinned(step.feed.to.root, *link))
        {
            debug_assert!(
                step.to == Target::Slot || step.from.map(Target::Home) == Some(step.to),
                "a waiting lane should not move"
            );
            early.extend(
                program.links[link]
                    .waits_at
                    .filter(|_| step.to == Target::Slot)
                    .map(|fork| (fork, step)),
            );
        }
        // A parameter's slot may be its argument's, and the slot may turn valid on several links.
        early.sort_by_key(|(fork, step)| (*fork, placer.owners[step.feed.to.root]));
        early.dedup_by_key(|(fork, step)| (*fork, placer.owners[step.feed.to.root]));
        let on_links = Lists::grouping(program.links.len(), &placer.moves);
        Self { stored: placer.stored, owners: placer.owners, on_links, early }
    }
}

impl<F: RegisterFile> Placer<'_, F> {
    #[inline]
    fn needs_slot(&self, id: SegmentId) -> bool {
        self.scanned.outcomes[id].needs_slot
            || self.liveness.is_demoted[self.liveness.segments[id].value]
    }

    /// Places the stores of values that share a slot.
    fn place(&mut self, family: &[Value]) {
        let Self { program, liveness, .. } = *self;
        if self.first_vertex.len() == 0 {
            self.first_vertex = IdVec::filled(program.value_count(), 0);
            let passed = program.links.ids().flat_map(|link| {
                program.passed[link].iter().map(move |feed| (feed.to.root, (link, *feed)))
            });
            self.arguments = Lists::group(program.value_count(), passed);
        }
        let mut vertices = 0;
        for &member in family {
            self.owners[member] = Some(family[0]);
            self.first_vertex[member] = vertices;
            vertices += 2 * ids(liveness.range(member)).len() as u32;
        }
        if let [only] = *family
            && self.is_best_stored_at_once(only)
        {
            trace!("{only} is stored after its definition");
            for id in ids(liveness.range(only)) {
                let is_def = liveness.segments[id].start == Start::Def;
                self.stored[id] = if is_def { Stored::Here } else { Stored::Before };
            }
            return;
        }
        self.labelling.reset(vertices as usize);
        let segments = || family.iter().flat_map(|member| ids(liveness.range(*member)));
        for id in segments() {
            self.add_costs(id);
        }
        self.labelling.solve();
        for id in segments() {
            let [entry, rest] =
                self.vertices(id).map(|vertex| self.labelling.label(vertex) == VALID);
            self.stored[id] = match (entry, rest) {
                (_, false) => Stored::No,
                (false, true) => Stored::Here,
                (true, true) => Stored::Before,
            };
        }
        for id in segments() {
            self.store_on_links(id);
        }
    }

    /// Whether `value` is evicted somewhere that runs at least as often as its definition.
    fn is_best_stored_at_once(&self, value: Value) -> bool {
        let Self { program, liveness, .. } = *self;
        let segments = || ids(liveness.range(value));
        let weight = |id: SegmentId| program.chunks[liveness.segments[id].chunk].weight;
        let Some(def) = segments().find(|id| liveness.segments[*id].start == Start::Def) else {
            return false;
        };
        let is_evicted = |id: &SegmentId| {
            self.needs_slot(*id) && (*id == def || self.scanned.outcomes[*id].entry.is_some())
        };
        !self.is_defined_by_branch(def)
            && segments().filter(is_evicted).any(|id| weight(id) >= weight(def))
    }

    /// Nothing can follow a branch, so such a value is stored in the successors.
    fn is_defined_by_branch(&self, id: SegmentId) -> bool {
        let segment = &self.liveness.segments[id];
        segment.start == Start::Def && self.program.is_branch(segment.chunk, segment.from.into())
    }

    /// The vertices for the segment's start and for the rest of it. They are the same, except at a
    /// join or a definition.
    #[inline]
    fn vertices(&self, id: SegmentId) -> [Vertex; 2] {
        let segment = &self.liveness.segments[id];
        let first = self.first_vertex[segment.value]
            + 2 * (id.0 - self.liveness.range(segment.value).start.0);
        let is_apart = segment.start == Start::Def || self.program.is_join(segment.chunk);
        [Vertex(first + u32::from(is_apart)), Vertex(first)]
    }

    fn inflows(&self, id: SegmentId) -> impl Iterator<Item = Inflow<F>> {
        let Self { program, liveness, .. } = *self;
        let segment = &liveness.segments[id];
        let links =
            if segment.start == Start::LiveIn { &program.links_into[segment.chunk] } else { &[] };
        let passed =
            if segment.start == Start::Param { &self.arguments[segment.value] } else { &[] };
        let live_in = links.iter().map(move |&link| Inflow {
            link,
            feed: Feed::of(segment.value),
            from: liveness.sibling(id, program.links[link].from),
        });
        live_in.chain(passed.iter().map(move |&(link, feed)| Inflow {
            link,
            feed,
            from: liveness.segment(feed.from.root, program.links[link].from),
        }))
    }

    #[inline]
    fn shares_slot(&self, feed: Feed<F>) -> bool {
        feed.from.is_whole() && self.owners[feed.from.root] == self.owners[feed.to.root]
    }

    fn add_costs(&mut self, id: SegmentId) {
        const MUST: [f32; 2] = [f32::INFINITY, 0.0];
        const MUST_NOT: [f32; 2] = [0.0, f32::INFINITY];
        let store = |weight| [[0.0, weight], [0.0, 0.0]];
        let segment = &self.liveness.segments[id];
        let [entry, rest] = self.vertices(id);
        let mut labelling = core::mem::take(&mut self.labelling);
        let is_away = segment.start != Start::Def && self.scanned.outcomes[id].entry.is_none();
        if self.needs_slot(id) {
            labelling.add_costs(rest, MUST);
        } else if self.is_defined_by_branch(id) {
            labelling.add_costs(rest, MUST_NOT);
        }
        if segment.start == Start::Def {
            labelling.add_costs(entry, MUST_NOT);
        } else if is_away {
            labelling.add_costs(entry, MUST);
        }
        if entry != rest && !is_away {
            labelling.add_edge(entry, rest, &store(self.program.chunks[segment.chunk].weight));
        }
        for Inflow { link, feed, from } in self.inflows(id) {
            let weight = self.program.weight_of(link);
            match self.shares_slot(feed) {
                true if self.needs_slot(from) => {}
                true if is_away => labelling.add_costs(self.vertices(from)[1], [weight, 0.0]),
                true => labelling.add_edge(self.vertices(from)[1], entry, &store(weight)),
                false => labelling.add_costs(entry, [0.0, weight]),
            }
        }
        self.labelling = labelling;
    }

    fn store_on_links(&mut self, id: SegmentId) {
        if self.stored[id] == Stored::Here {
            trace!("{} is stored where it starts", self.liveness.segments[id].value);
        }
        if self.stored[id] != Stored::Before {
            return;
        }
        let mut moves = core::mem::take(&mut self.moves);
        for Inflow { link, feed, from } in self.inflows(id) {
            if !self.shares_slot(feed) || self.stored[from] == Stored::No {
                let from = self.scanned.outcomes[from].exit;
                debug_assert!(
                    from.is_some() || !self.shares_slot(feed),
                    "a value should be somewhere"
                );
                moves.push((link, Move { feed, from, to: Target::Slot }));
            }
        }
        self.moves = moves;
    }
}
