//! Says where each labelled value is, by going over its segments once more.

use super::transfers::bits_of_constant;
use super::{Decisions, Emitter};
use crate::allocation::Location;
use crate::layout::{is_spread, stretches_in};
use crate::lists::ids;
use crate::liveness::{SegmentId, Start};
use crate::program::OpId;
use crate::scan::Target;
use crate::stores::Stored;
use crate::values::{Label, Piece};
use crate::{Inst, Insts, Kind};
use alloc::vec::Vec;
use regdef::moves::{Slot, Source};
use regdef::prelude::*;

impl<F: RegisterFile> Emitter<'_, F> {
    /// In order of value, and then of instruction.
    pub(super) fn find_locations(&self) -> Vec<Location<F>> {
        let (mut locations, mut found) = (Vec::new(), Vec::new());
        for of_value in self.made.program.values.labels.chunk_by(|a, b| a.value == b.value) {
            for label in of_value {
                for segment in ids(self.made.liveness.range(label.piece.root)) {
                    self.follow(label, segment, &mut found);
                }
            }
            add_runs(&mut found, &mut locations);
        }
        locations
    }

    /// Finds the places of a label at each instruction of a segment of its root.
    fn follow(&self, label: &Label<F>, id: SegmentId, found: &mut Vec<Location<F>>) {
        let Decisions { program, liveness, scanned, .. } = self.made;
        let (piece, segment) = (label.piece, &liveness.segments[id]);
        let chunk = &program.chunks[segment.chunk];
        let away = self.away(piece, id);
        let mut home = scanned.outcomes[id].entry;
        let ops =
            chunk.op_at(segment.from.into())..OpId(chunk.op_at(u32::from(segment.to) - 1).0 + 1);
        for op in ids(ops.clone()) {
            let claims = &scanned.claims[program.needs.range(op)];
            let mut needs = program.needs[op].iter().zip(claims);
            if op == ops.start && segment.start == Start::Def {
                home = needs
                    .find(|(need, _)| need.writes == Some(piece.root))
                    .and_then(|(_, claim)| *claim);
                continue;
            }
            for step in scanned.moves[op].iter().filter(|step| step.feed.to.root == piece.root) {
                match step.to {
                    Target::Home(reg) => home = Some(reg),
                    Target::Eviction => home = None,
                    Target::Temporary(_) | Target::Slot => {}
                }
            }
            let mut reg = home.and_then(|reg| piece.within(reg));
            if liveness.kills[op].contains(&piece.root) {
                // The steps before its last use may have taken its register for something else.
                reg = needs.find_map(|(need, claim)| match need.reads {
                    Some(read) if read == piece => *claim,
                    Some(read) => piece.within(claim.filter(|_| read == Piece::whole(piece.root))?),
                    None => {
                        let member = program
                            .gathered(need)
                            .iter()
                            .find(|member| member.value == piece.root)?;
                        piece.within((*claim)?.sub_reg(member.idx)?)
                    }
                });
            }
            let inst = program.ops[op].inst;
            if program.ends_inst(op)
                && program.function.kind(inst) == Kind::Plain
                && program.values.is_defined_at(label.value, &program.flow, chunk.node, inst)
            {
                let [reg, away] =
                    self.before_jump(piece, id, op).unwrap_or([reg.map(Source::Reg), away]);
                // While lanes wait, a vector's store may still be to come.
                let is_due = program.is_vector(piece.root)
                    && program.flow.is_waiting(chunk.node, inst)
                    && reg.is_some();
                found.extend(
                    [reg, away.filter(|_| !is_due)]
                        .into_iter()
                        .flatten()
                        .map(|place| self.location(label, inst, place)),
                );
            }
        }
    }

    fn location(
        &self,
        &Label { value, part, piece }: &Label<F>,
        inst: Inst,
        place: Source<F>,
    ) -> Location<F> {
        let (place, lane) = match (place, self.lanes_for(piece.root)) {
            (Source::Slot(slot), Some(lanes)) => {
                let (reg, lane) = self.lane_of(slot, &lanes);
                (reg.into(), Some(lane))
            }
            _ => (place, None),
        };
        Location { value, insts: Insts::from(inst.0..inst.0 + 1), place, part, lane }
    }

    /// The moves of an edge to a join come before its jump, so there a value is where the join has it.
    fn before_jump(
        &self,
        piece: Piece<F>,
        id: SegmentId,
        op: OpId,
    ) -> Option<[Option<Source<F>>; 2]> {
        let Decisions { program, liveness, scanned, stores, .. } = self.made;
        let chunk = &program.chunks[liveness.segments[id].chunk];
        let to =
            program.links[ids(chunk.links.clone()).next().filter(|_| op == chunk.last_op())?].to;
        if !program.is_join(to) {
            return None;
        }
        let next = liveness
            .find(piece.root, to)
            .filter(|id| liveness.segments[*id].start == Start::LiveIn);
        let home = next.and_then(|id| piece.within(scanned.outcomes[id].entry?));
        let is_away = |id: &SegmentId| stores.stored[*id] != Stored::Here;
        Some([home.map(Source::Reg), next.filter(is_away).and_then(|id| self.away(piece, id))])
    }

    /// Where `piece` is all through a segment, besides its own register.
    fn away(&self, piece: Piece<F>, id: SegmentId) -> Option<Source<F>> {
        let Decisions { program, stores, .. } = self.made;
        let whole = match program.values.constant(piece.root, program.function) {
            Some(bits) => Source::Constant(bits),
            None if stores.stored[id] == Stored::No => return None,
            None => self.slot_of(piece.root).into(),
        };
        if piece.is_whole() {
            return Some(whole);
        }
        if let Source::Slot(slot @ Slot { is_scalable: true, .. }) = whole {
            return self.part_in_scalable(piece, slot);
        }
        // A spaced tuple has no gaps in a slot, so its index does not say where a part is.
        let sample = self.sample(piece.root);
        let [only] = &stretches_in(sample, piece.within(sample)?)[..] else { return None };
        let bits = only.end - only.start;
        let grain = self.lanes_for(piece.root).map_or(1, |lanes| lanes.bytes);
        match whole {
            _ if is_spread(program.values.infos[piece.root].class) => None,
            Source::Constant(all) => Some(bits_of_constant(all, only.start, bits)),
            Source::Slot(slot) if only.start.is_multiple_of(8 * grain) => {
                Some(Slot::new(slot.offset + only.start / 8, bits.div_ceil(8)).into())
            }
            Source::Slot(_) => None,
            Source::Reg(refuge) => piece.within(refuge).map(Source::Reg),
        }
    }
}

/// Joins what has been `found` of one value into runs of instructions.
fn add_runs<F: RegisterFile>(found: &mut Vec<Location<F>>, locations: &mut Vec<Location<F>>) {
    found.sort_by_key(|location| location.insts.start);
    let mut open = Vec::<usize>::new();
    for next in found.drain(..) {
        open.retain(|at| locations[*at].insts.end >= next.insts.start);
        let is_same = |run: &Location<F>| {
            (run.place, run.part, run.lane) == (next.place, next.part, next.lane)
        };
        match open.iter().find(|at| is_same(&locations[**at])) {
            Some(&at) => locations[at].insts.end = next.insts.end,
            None => {
                open.push(locations.len());
                locations.push(next);
            }
        }
    }
}
