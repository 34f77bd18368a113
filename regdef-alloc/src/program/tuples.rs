//! Cuts tuples into their *members*, so that each lives, moves and is spilled by itself.
//!
//! A tuple is cut if a part of it is named, or of one that it is copied to or from. Each member becomes
//! a value. An op that reads the tuple *gathers* them: it needs each in its lane of one register. They
//! start out coalesced in those lanes, so as a rule that takes no move.
//!
//! ```text
//! def t; use t.sub1; use t      becomes      def t; t0, t1 = copy t.sub0, t.sub1; use t1; use (t0, t1)
//! ```
//!
//! What cannot be said of members, such as a tie, gets a tuple that is built just before its op.

use super::lower::Lowering;
use super::{Code, Need, Op, OpId, OpKind, Storage};
use crate::flow::NodeId;
use crate::lists::{IdVec, ids};
use crate::pools::{Filter, Span};
use crate::values::{Feed, Label, Piece};
use crate::{Error, Inst, Value};
use alloc::vec::Vec;
use core::ops::Range;
use regdef::prelude::*;

/// A value that is the part at `idx` of a tuple.
#[derive(Clone, Copy)]
pub(crate) struct Member<F: RegisterFile> {
    pub idx: F::SubIdx,
    pub value: Value,
}

/// What a piece has become.
enum Found<F: RegisterFile> {
    One(Piece<F>),
    /// With their indices in the piece.
    Members(Vec<Member<F>>),
    /// It takes parts of several members.
    Straddling,
}

struct Cutter<'l, 'a, 'f, 'm, F: RegisterFile> {
    lowering: &'l mut Lowering<'a, 'f, 'm, F>,
    /// For each tuple that is cut, its range of the program's members. It is empty for other values.
    members_of: IdVec<Value, Range<u32>>,
    /// The members that nothing is copied to.
    is_undefined: IdVec<Value, bool>,
}

impl<'f, F: RegisterFile> Lowering<'_, 'f, '_, F> {
    /// Writes the ops again, with tuples cut and [crossings](super::crossings) apart.
    pub(super) fn cut_tuples(&mut self) -> Result<(), Error<F>> {
        let chosen = self.choose_tuples();
        if chosen.is_empty() && !self.has_crossings() {
            return Ok(());
        }
        let mut members_of = IdVec::filled(self.program.value_count(), 0..0);
        for tuple in chosen {
            let first = self.program.members.len() as u32;
            let (pool, named) =
                (self.program.pool_of(tuple), self.program.values.infos[tuple].named);
            for (idx, class, pool) in self.pools.members(pool).to_vec() {
                let value = self.program.values.add(class, pool, named, self.pools);
                self.program.members.push(Member { idx, value });
            }
            members_of[tuple] = first..self.program.members.len() as u32;
            self.program.tuples.push((tuple, members_of[tuple].clone()));
        }
        let is_undefined = IdVec::filled(self.program.value_count(), false);
        let old = self.take_code();
        let mut cutter = Cutter { lowering: self, members_of, is_undefined };
        for node in old.ops_of.ids() {
            cutter.add_block(node, &old)?;
        }
        cutter.relabel();
        Ok(())
    }
}

impl<'f, F: RegisterFile> Cutter<'_, '_, 'f, '_, F> {
    fn members(&self, value: Value) -> &[Member<F>] {
        self.members_of.get(value).map_or(&[], |range| self.lowering.program.members_in(range))
    }

    fn add_block(&mut self, node: NodeId, old: &Code<'f, F>) -> Result<(), Error<F>> {
        for &param in &old.params[node] {
            let members = Vec::from_iter(self.members(param).iter().map(|member| member.value));
            let params = &mut self.lowering.program.params;
            if members.is_empty() { params.push(param) } else { params.extend(members) }
        }
        let (first, ops) = (self.lowering.program.ops.end(), ids(old.ops_of[node].clone()));
        let is_fork = |op: &OpId| old.ops[*op].kind == OpKind::Fork;
        let branch = ops.clone().rev().take(2).find(is_fork).or(ops.clone().next_back());
        for op in ops {
            if Some(op) == branch {
                self.add_edges(node, old)?;
            }
            self.add_op(op, old)?;
        }
        self.lowering.close_block(first);
        Ok(())
    }

    fn add_edges(&mut self, node: NodeId, old: &Code<'f, F>) -> Result<(), Error<F>> {
        let here = &self.lowering.program.flow.nodes[node];
        let branch = here.branch();
        for edge in ids(here.edges.clone()) {
            let mut feeds = Vec::new();
            for &feed in &old.on_edges[edge] {
                let split = self
                    .split(feed)
                    .expect("a parameter should be cut only if its arguments can be");
                for feed in split {
                    self.add_feed(feed, false, branch, &mut feeds);
                }
            }
            for feed in feeds {
                let feed = self.lowering.cross_edge(feed, node)?;
                self.lowering.on_edges.push(feed);
            }
            self.lowering.on_edges.close();
        }
        Ok(())
    }

    fn add_op(&mut self, id: OpId, old: &Code<'f, F>) -> Result<(), Error<F>> {
        let op = old.ops[id];
        let mut needs = core::mem::take(&mut self.lowering.needs);
        let mut feeds = Vec::new();
        for need in &old.needs[id] {
            match op.kind {
                OpKind::Copy => {
                    self.add_copy(need, &old.feeds[id], op.inst, &mut needs, &mut feeds)
                }
                _ => needs.push(self.reading(*need, op.inst)),
            }
        }
        let is_cut = |value: &Value| !self.members(*value).is_empty();
        let defined_whole =
            Vec::from_iter(needs.iter().filter_map(|need| need.writes).filter(is_cut));
        self.lowering.cross_copies(&mut needs, &mut feeds, op.inst)?;
        let program = &mut self.lowering.program;
        program.needs.extend(needs.drain(..));
        program.feeds.extend(feeds);
        program.reports.extend(old.reports[id].iter().copied());
        self.lowering.needs = needs;
        self.lowering.close(op);
        for tuple in defined_whole {
            let feed = |member: &Member<F>| Feed {
                from: Piece::whole(tuple).then(Some(member.idx)),
                to: Piece::whole(member.value),
            };
            let feeds = Vec::from_iter(self.members(tuple).iter().map(feed));
            self.lowering.add_copies(feeds.into_iter(), old.ops[OpId(id.0 + 1)].inst);
        }
        Ok(())
    }

    /// Adds the needs and the feeds of one definition of a copy. It defines the members of a tuple that
    /// is cut, unless a source does not fall into them.
    fn add_copy(
        &mut self,
        def: &Need<F>,
        all: &[Feed<F>],
        inst: Inst,
        needs: &mut Vec<Need<F>>,
        feeds: &mut Vec<Feed<F>>,
    ) {
        let tuple = def.value();
        let own = all.iter().copied().filter(|feed| feed.to.root == tuple);
        let is_cut = !self.members(tuple).is_empty();
        let split =
            is_cut.then(|| own.clone().map(|feed| self.split(feed)).collect::<Option<Vec<_>>>());
        let Some(split) = split.flatten() else {
            for feed in own {
                self.add_feed(feed, true, inst, feeds);
            }
            needs.push(*def);
            return;
        };
        for feed in split.into_iter().flatten() {
            self.add_feed(feed, true, inst, feeds);
        }
        for at in self.members_of[tuple].clone() {
            let value = self.lowering.program.members[at as usize].value;
            self.is_undefined[value] = feeds.iter().all(|feed| feed.to.root != value);
            if !self.is_undefined[value] {
                needs.push(Need {
                    named: def.named,
                    ..Need::def(value, self.lowering.program.pool_of(value))
                });
            }
        }
    }

    /// The feeds to the members of the destination of `feed`, if its source falls into those.
    fn split(&mut self, Feed { from, to }: Feed<F>) -> Option<Vec<Feed<F>>> {
        match self.find(to) {
            Found::One(to) => Some([Feed { from, to }].into()),
            Found::Members(members) if self.lowering.are_alike(from, to) => {
                let feed = |Member { idx, value }| {
                    Some(Feed { from: self.lowering.part_of(from, idx)?, to: Piece::whole(value) })
                };
                members.into_iter().map(feed).collect()
            }
            _ => None,
        }
    }

    /// Adds what `feed` comes to, whose destination is not cut. Only a copy can fill that `in_parts`.
    fn add_feed(
        &mut self,
        Feed { from, to }: Feed<F>,
        in_parts: bool,
        inst: Inst,
        feeds: &mut Vec<Feed<F>>,
    ) {
        let by_member = match self.find(from) {
            Found::One(from) => {
                if self.is_defined(from.root) {
                    feeds.push(Feed { from, to });
                }
                return;
            }
            Found::Members(members) if in_parts && self.lowering.are_alike(from, to) => {
                let feed = |Member { idx, value }| {
                    Some(Feed { from: Piece::whole(value), to: self.lowering.part_of(to, idx)? })
                };
                members.into_iter().map(feed).collect::<Option<Vec<_>>>()
            }
            _ => None,
        };
        match by_member {
            Some(all) => {
                feeds.extend(all.into_iter().filter(|feed| self.is_defined(feed.from.root)))
            }
            None => feeds.push(Feed { from: self.rebuild(from, inst), to }),
        }
    }

    fn is_defined(&self, value: Value) -> bool {
        self.is_undefined.get(value) != Some(&true)
    }

    /// The same need, which reads members in the place of a tuple that is cut.
    fn reading(&mut self, need: Need<F>, inst: Inst) -> Need<F> {
        let Some(piece) = need.reads else { return need };
        match self.find(piece) {
            Found::One(piece) if self.is_defined(piece.root) => {
                return Need { reads: Some(piece), ..need };
            }
            Found::Members(mut members) if self.can_gather(&need, piece) => {
                members.retain(|member| self.is_defined(member.value));
                let Lowering { program, pools, .. } = &mut *self.lowering;
                // The use may have a wider class than the tuple, with registers that lack a lane.
                let pool = members.iter().fold(need.pool, |pool, member| {
                    pools.narrowed(
                        pool,
                        Filter::PartInPool(member.idx, program.pool_of(member.value)),
                    )
                });
                let all = &mut program.members;
                let gathers = [all.len(), all.len() + members.len()].map(|at| at as u32);
                all.extend(members);
                if gathers[0] < gathers[1] {
                    return Need { reads: None, pool, gathers, storage: Storage::Reg, ..need };
                }
            }
            _ => {}
        }
        Need { reads: Some(self.rebuild(piece, inst)), ..need }
    }

    /// Whether `need` only reads `piece`, and can do so in any register of its root.
    fn can_gather(&mut self, need: &Need<F>, piece: Piece<F>) -> bool {
        let Lowering { program, pools, .. } = &mut *self.lowering;
        let own = program.pool_of(piece.root);
        let suits = match piece.idx() {
            Some(None) => pools[need.pool].has_all(&pools[own]),
            Some(Some(idx)) => pools.narrowed(own, Filter::PartInPool(idx, need.pool)) == own,
            None => false,
        };
        suits
            && need.writes.is_none()
            && need.storage != Storage::Slot
            && !pools[need.pool].is_fixed
    }

    /// `piece` of a new tuple, which an op builds of the members that it has bits of.
    fn rebuild(&mut self, piece: Piece<F>, inst: Inst) -> Piece<F> {
        let Lowering { program, pools, .. } = &mut *self.lowering;
        let pool = program.pool_of(piece.root);
        let (tuple, whole) = (program.values.stand_in(piece.root, pool), pools[pool].regs[0]);
        let is_needed = |member: &&Member<F>| {
            let regs = piece.within(whole).zip(whole.sub_reg(member.idx));
            self.is_defined(member.value) && regs.is_none_or(|(read, own)| read.overlaps(own))
        };
        let feed = |member: &Member<F>| Feed {
            from: Piece::whole(member.value),
            to: Piece::whole(tuple).then(Some(member.idx)),
        };
        let feeds = Vec::from_iter(self.members(piece.root).iter().filter(is_needed).map(feed));
        let program = &mut self.lowering.program;
        program
            .needs
            .push(Need { named: program.values.infos[tuple].named, ..Need::def(tuple, pool) });
        program.feeds.extend(feeds);
        self.lowering.close(Op::copy(inst));
        Piece { root: tuple, ..piece }
    }

    fn find(&mut self, piece: Piece<F>) -> Found<F> {
        let members = self.members(piece.root);
        if members.is_empty() {
            return Found::One(piece);
        }
        let [Some(first), inner] = piece.path else { return Found::Members(members.to_vec()) };
        if let Some(member) =
            members.iter().find(|member| member.idx == first).filter(|_| inner.is_none())
        {
            return Found::One(Piece::whole(member.value));
        }
        let pool = self.lowering.program.pool_of(piece.root);
        let span = piece.idx().flatten().and_then(|idx| self.lowering.pools.span(pool, idx));
        let members = self.members(piece.root);
        match span {
            Some(Span::Inside(nth, idx)) => Found::One(Piece::whole(members[nth].value).then(idx)),
            Some(Span::Several(all)) => Found::Members(
                all.into_iter().map(|(nth, idx)| Member { idx, ..members[nth] }).collect(),
            ),
            None => Found::Straddling,
        }
    }

    /// A labelled tuple is found member by member.
    fn relabel(&mut self) {
        let mut labels = Vec::new();
        for label in core::mem::take(&mut self.lowering.program.values.labels) {
            match self.find(label.piece) {
                Found::One(piece) => labels.push(Label { piece, ..label }),
                Found::Members(members) => {
                    labels.extend(members.into_iter().map(|Member { idx, value }| Label {
                        part: Some(idx),
                        piece: Piece::whole(value),
                        ..label
                    }))
                }
                Found::Straddling => {
                    unreachable!("a tuple should be cut only if its labels can be")
                }
            }
        }
        self.lowering.program.values.labels = labels;
    }
}
