//! Finds the aliases, the tuples to split and the values to widen.

use super::{Feed, Handover, Info, Piece, Point, Reader, Remat};
use crate::layout::{is_made_of_members, is_spread, must_be_extended};
use crate::pools::Filter;
use crate::{Constraint, Operand, Value};
use alloc::vec::Vec;
use core::cmp::Reverse;
use regdef::behaviour;
use regdef::prelude::*;

/// A value is widened early only up to this many bits, so that its spills cost no more.
const WIDEST: u32 = 64;

impl<F: RegisterFile> Reader<'_, '_, F> {
    #[inline]
    pub(super) fn note_use(&mut self, value: Value, point: Point) {
        let infos = &mut self.values.infos;
        let piece = infos[value].alias.unwrap_or(Piece::whole(value));
        infos[piece.root].is_used = true;
        let whole = if piece.is_whole() { piece.root } else { value };
        infos[whole].last_use = Some(point);
    }

    /// Makes the definition of a copy an alias, if every register of the root suits it.
    pub(super) fn make_alias(&mut self, operands: &[Operand<F>]) -> bool {
        let &[def, source] = operands else { return false };
        let (def, source) = if def.is_def() { (def, source) } else { (source, def) };
        let Piece { root, path: [outer, _] } =
            self.values.infos[source.value].alias.unwrap_or(Piece::whole(source.value));
        if let (Some(idx), None) = (source.at, outer.or(source.part)) {
            return self.widen(root, idx, def.value, source.value);
        }
        let idx = match (outer, source.part) {
            (Some(outer), Some(inner)) => outer.compose(inner),
            _ => outer.or(source.part),
        };
        let [of_root, of_source, of_def] =
            [root, source.value, def.value].map(|value| self.values.infos[value]);
        let filter =
            idx.map_or(Filter::InPool(of_def.pool), |idx| Filter::PartInPool(idx, of_def.pool));
        // The low half of a double is no single until it has been boxed.
        let whole = self.pools[of_root.pool].regs[0];
        let part = idx.and_then(|idx| whole.sub_reg(idx));
        let is_alias = source.at.is_none()
            && !part.is_some_and(|part| must_be_extended(part) && !is_made_of_members(whole, part))
            && idx.is_some() == outer.or(source.part).is_some()
            // The alias of a narrower value has only that one's bits.
            && of_def.class.bits() <= of_source.class.bits()
            && self.pools.narrowed(of_root.pool, filter) == of_root.pool
            && !self.pins_scalable(root, def.value);
        self.values.infos[def.value].alias = is_alias.then_some(Piece { root, path: [idx, None] });
        // On a GPU, any register takes a constant as readily as a copy.
        let is_constant = !is_alias
            && self.pools.machine.wave.is_some()
            && matches!(of_root.remat, Some(Remat::Constant(_)))
            && (outer, source.part, source.at) == (None, None, None)
            && [of_root, of_source].iter().all(|info| info.class.bits() == of_def.class.bits());
        if is_constant {
            self.values.infos[def.value].remat = of_root.remat;
        }
        is_alias || is_constant
    }

    /// Whether `alias` would keep a scalable `root` alive, which a split may not be able to end.
    fn pins_scalable(&self, root: Value, alias: Value) -> bool {
        let [root, alias] = [root, alias].map(|value| &self.values.infos[value]);
        self.pools[root.pool].is_scalable && !self.pools[alias.pool].is_scalable
    }

    /// Handles a copy that only puts `narrow` at `idx` of `wide`, if that is the same register by a
    /// wider name. Tells whether the copy has nothing left to do.
    fn widen(&mut self, narrow: Value, idx: F::SubIdx, wide: Value, named: Value) -> bool {
        let [of_narrow, of_wide, of_named] =
            [narrow, wide, named].map(|value| self.values.infos[value]);
        if of_named.class.bits() != idx.bits() {
            return false;
        }
        if let Some((earlier, its_idx)) = of_narrow.widened {
            let pool = self.values.infos[earlier].pool;
            let is_alias = its_idx == idx
                && self.values.infos[earlier].class.bits() == of_wide.class.bits()
                && self.pools.narrowed(pool, Filter::InPool(of_wide.pool)) == pool;
            self.values.infos[wide].alias = is_alias.then_some(Piece::whole(earlier));
            return is_alias;
        }
        let sample = self.pools[of_wide.pool].regs[0];
        let is_wider_name = |part| {
            behaviour::above(part).is_some_and(|above| above.holder == sample)
                && !must_be_extended(part)
        };
        let Some(at) = of_narrow.def else { return false };
        let can_widen = of_narrow.remat.is_none()
            && !of_narrow.is_hoisted
            && of_narrow.class.bits() == idx.bits()
            && sample.bits() <= WIDEST
            && sample.sub_reg(idx).is_some_and(is_wider_name)
            && at.next < self.flow.nodes[at.node].insts.end
            && 2 * self.pools[of_wide.pool].regs.len() > self.pools[of_narrow.pool].regs.len()
            && self.pools.narrowed(of_wide.pool, Filter::PartInPool(idx, of_narrow.pool))
                == of_wide.pool;
        if can_widen {
            let feed = Feed { from: Piece::whole(narrow), to: Piece::whole(wide).then(Some(idx)) };
            self.values.handovers.push(Handover { at, feed });
            let infos = &mut self.values.infos;
            infos[narrow].widened = Some((wide, idx));
            infos[narrow].is_used = true;
            infos[wide].is_hoisted = true;
        }
        can_widen
    }

    /// Notes the uses of an instruction. One that needs only a part keeps only that alive, if the
    /// instruction is a copy or the rest could not be spilled.
    #[inline]
    pub(super) fn note_uses(&mut self, operands: &[Operand<F>], is_copy: bool, point: Point) {
        for operand in operands.iter().filter(|operand| !operand.is_def()) {
            let pool = &self.pools[self.values.infos[operand.value].pool];
            let is_partial = operand.constraint == Constraint::Any && (is_copy || pool.is_scalable);
            match operand.part {
                Some(idx) if is_partial => self.note_part(operand.value, idx, point),
                None if is_copy && operand.at.is_none() && operands.len() > 2 => {
                    match kept_parts(pool.regs[0], operands) {
                        Some(kept) => {
                            for idx in kept {
                                self.note_part(operand.value, idx, point);
                            }
                        }
                        None => self.note_use(operand.value, point),
                    }
                }
                _ => self.note_use(operand.value, point),
            }
        }
    }

    fn note_part(&mut self, value: Value, idx: F::SubIdx, point: Point) {
        let named = self.name_part(value, idx).unwrap_or(value);
        self.note_use(named, point);
    }

    /// An alias for the part at `idx` of `value`, if that could live on by itself.
    fn name_part(&mut self, value: Value, idx: F::SubIdx) -> Option<Value> {
        let root = self.values.whole_root(value)?;
        if let Some(known) = self.values.named_parts.get(&(root, idx)) {
            return Some(*known);
        }
        let Info { class, pool, remat, .. } = self.values.infos[root];
        let whole = self.pools[pool].regs[0];
        let part = whole.sub_reg(idx)?;
        let is_apart = match self.pools[pool].is_scalable {
            true => !part.is_scalable() && !must_be_extended(part),
            false => is_made_of_members(whole, part),
        };
        if !is_apart
            || is_spread(class)
            || remat.is_some()
            || self.values.is_divisible(root, self.pools)
        {
            return None;
        }
        let class = self.pools.class_of_parts(pool, idx)?;
        let alias = Some(Piece::whole(root).then(Some(idx)));
        let pool = self.pools.of_class(class);
        let named = self.values.add(class, pool, value, self.pools);
        self.values.infos[named].alias = alias;
        self.values.named_parts.insert((root, idx), named);
        Some(named)
    }

    /// Adds the splits to the widenings, and puts them all in order.
    pub(super) fn add_handovers(&mut self) {
        let infos = &self.values.infos;
        let parts = infos.iter().filter_map(|(value, info)| {
            let piece = info.alias.filter(|piece| !piece.is_whole())?;
            let root = &infos[piece.root];
            let at = root.last_use.or(root.def)?;
            let is_local =
                at.node == root.def?.node && at.next < self.flow.nodes[at.node].insts.end;
            let outlives = is_local
                && root.remat.is_none()
                && !root.is_hoisted
                && root.widened.is_none()
                && info.last_use > Some(at)
                && !self.values.is_divisible(piece.root, self.pools);
            outlives.then_some(Handover { at, feed: Feed { from: piece, to: Piece::whole(value) } })
        });
        let mut parts = Vec::from_iter(parts);
        parts.sort_by_key(|Handover { at, feed }| {
            (*at, feed.from.root, feed.from.path, Reverse(infos[feed.to.root].class.bits()))
        });
        for of_root in parts.chunk_by(|a, b| a.feed.from.root == b.feed.from.root) {
            self.split(of_root);
        }
        self.values.handovers.sort_by_key(|handover| handover.at);
    }

    /// Splits a tuple into `parts`, unless they overlap. Aliases of one part share an heir.
    fn split(&mut self, parts: &[Handover<F>]) {
        let infos = &mut self.values.infos;
        let (at, root) = (parts[0].at, parts[0].feed.from.root);
        let sample = self.pools[infos[root].pool].regs[0];
        let places = || parts.chunk_by(|a, b| a.feed.from == b.feed.from);
        let place = |same: &[Handover<F>]| same[0].feed.from.within(sample).unwrap_or(sample);
        let overlap = |(nth, a)| places().take(nth).any(|b| place(a).overlaps(place(b)));
        if places().enumerate().any(overlap) {
            return;
        }
        infos[root].last_use = Some(at);
        for same in places() {
            for alias in same {
                infos[alias.feed.to.root].heir = Some(same[0].feed.to.root);
            }
            self.values.handovers.push(same[0]);
        }
    }
}

/// The indices of what is left of `whole` once the uses among `operands` have replaced their parts,
/// if those are registers.
pub(crate) fn kept_parts<F: RegisterFile>(
    whole: F::Reg,
    operands: &[Operand<F>],
) -> Option<Vec<F::SubIdx>> {
    let replaced = operands.iter().filter_map(|operand| operand.at).map(|idx| whole.sub_reg(idx));
    let replaced = replaced.collect::<Option<Vec<_>>>()?;
    let (mut kept, mut open) = (Vec::new(), Vec::from([whole]));
    while let Some(reg) = open.pop() {
        if !replaced.iter().any(|other| other.overlaps(reg)) {
            kept.push(whole.sub_reg_index(reg)?);
        } else if !replaced.iter().any(|other| *other == reg || other.sub_reg_index(reg).is_some())
        {
            let has_own_hidden_bits =
                reg.is_scalable() && !reg.parts().any(|(idx, _)| idx.is_scalable());
            if has_own_hidden_bits
                || reg.parts().map(|(_, part)| part.bits()).sum::<u32>() != reg.bits()
            {
                return None;
            }
            open.extend(reg.parts().map(|(_, part)| part));
        }
    }
    Some(kept)
}
