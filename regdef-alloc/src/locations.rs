//! Says where each labelled value is, by going over its segments once more.

use crate::allocation::Location;
use crate::emit::layout::{is_spread, stretches_in};
use crate::lists::ids;
use crate::liveness::{Liveness, SegmentId, Start};
use crate::pools::Pools;
use crate::program::{OpId, Program};
use crate::scan::{Scanned, Target};
use crate::slots::Slots;
use crate::stores::{Stored, Stores};
use crate::values::{Piece, Remat};
use crate::{Inst, Insts, Kind, Value};
use alloc::vec::Vec;
use regdef::moves::{Slot, Source};
use regdef::prelude::*;

struct Finder<'a, F: RegisterFile> {
    program: &'a Program<'a, F>,
    liveness: &'a Liveness,
    scanned: &'a Scanned<F>,
    stores: &'a Stores<F>,
    slots: &'a Slots,
    pools: &'a Pools<'a, F>,
    /// Those of the value at hand, one instruction at a time.
    found: Vec<(Inst, Source<F>)>,
}

/// In order of value, and then of instruction.
pub(crate) fn of<F: RegisterFile>(
    program: &Program<'_, F>,
    liveness: &Liveness,
    scanned: &Scanned<F>,
    stores: &Stores<F>,
    slots: &Slots,
    pools: &Pools<'_, F>,
) -> Vec<Location<F>> {
    let mut labelled = program.function.labelled().to_vec();
    labelled.sort_unstable();
    labelled.dedup();
    let mut finder = Finder { program, liveness, scanned, stores, slots, pools, found: Vec::new() };
    let mut locations = Vec::new();
    for value in labelled {
        for piece in program.values.pieces(value) {
            for segment in ids(liveness.range(piece.root)) {
                finder.follow(value, piece, segment);
            }
        }
        finder.add_runs(value, &mut locations);
    }
    locations
}

impl<F: RegisterFile> Finder<'_, F> {
    /// Finds the places of `piece` at each instruction of a segment of its root.
    fn follow(&mut self, value: Value, piece: Piece<F>, id: SegmentId) {
        let Self { program, scanned, .. } = *self;
        let segment = &self.liveness.segments[id];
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
            if self.liveness.kills[op].contains(&piece.root) {
                // The steps before its last use may have taken its register for something else.
                reg = needs.find_map(|(need, claim)| match need.reads? {
                    read if read == piece => *claim,
                    read => piece.within(claim.filter(|_| read == Piece::whole(piece.root))?),
                });
            }
            let inst = program.ops[op].inst;
            let is_own = program.ops.get(OpId(op.0 + 1)).is_none_or(|next| next.inst != inst);
            if is_own && program.function.kind(inst) == Kind::Plain {
                let places =
                    self.before_jump(piece, id, op).unwrap_or([reg.map(Source::Reg), away]);
                let is_defined =
                    program.values.is_defined_at(value, &program.flow, chunk.node, inst);
                self.found.extend(
                    places.into_iter().flatten().filter(|_| is_defined).map(|place| (inst, place)),
                );
            }
        }
    }

    /// The moves of an edge to a join come before its jump, so there a value is where the join has it.
    fn before_jump(
        &self,
        piece: Piece<F>,
        id: SegmentId,
        op: OpId,
    ) -> Option<[Option<Source<F>>; 2]> {
        let program = self.program;
        let chunk = &program.chunks[self.liveness.segments[id].chunk];
        let to =
            program.links[ids(chunk.links.clone()).next().filter(|_| op == chunk.last_op())?].to;
        if !program.is_join(to) {
            return None;
        }
        let next = self
            .liveness
            .find(piece.root, to)
            .filter(|id| self.liveness.segments[*id].start == Start::LiveIn);
        let home = next.and_then(|id| piece.within(self.scanned.outcomes[id].entry?));
        let is_away = |id: &SegmentId| self.stores.stored[*id] != Stored::Here;
        Some([home.map(Source::Reg), next.filter(is_away).and_then(|id| self.away(piece, id))])
    }

    /// Where `piece` is all through a segment, besides any register.
    fn away(&self, piece: Piece<F>, id: SegmentId) -> Option<Source<F>> {
        let class = self.program.values.infos[piece.root].class;
        let whole = self.pools[self.program.pool_of(piece.root)].regs[0];
        let stretches = stretches_in(whole, piece.within(whole)?);
        let (offset, bits) = match &stretches[..] {
            _ if piece.is_whole() => (0, class.bits()),
            // A spaced tuple has no gaps in a slot, so its index does not say where a part is.
            [only] if !is_spread(class) => (only.start, only.end - only.start),
            _ => return None,
        };
        if let Some(Remat::Constant(inst)) = self.program.values.infos[piece.root].remat
            && let Kind::Constant(all) = self.program.function.kind(inst)
        {
            return Some(Source::Constant(
                all.unbounded_shr(offset) & !u128::MAX.unbounded_shl(bits),
            ));
        }
        if self.stores.stored[id] == Stored::No || !offset.is_multiple_of(8) {
            return None;
        }
        let slot = self.slots.slot(self.stores, piece.root);
        Some(
            if piece.is_whole() {
                slot
            } else {
                Slot::new(slot.offset + offset / 8, bits.div_ceil(8))
            }
            .into(),
        )
    }

    /// Joins what has been found into runs of instructions.
    fn add_runs(&mut self, value: Value, locations: &mut Vec<Location<F>>) {
        self.found.sort_by_key(|(inst, _)| *inst);
        let mut open = Vec::<usize>::new();
        for (inst, place) in self.found.drain(..) {
            let reaches = |at: &usize| locations[*at].insts.end >= inst;
            open.retain(reaches);
            match open.iter().find(|at| locations[**at].place == place) {
                Some(&at) => locations[at].insts.end = Inst(inst.0 + 1),
                None => {
                    open.push(locations.len());
                    locations.push(Location {
                        value,
                        insts: Insts::from(inst.0..inst.0 + 1),
                        place,
                    });
                }
            }
        }
    }
}
