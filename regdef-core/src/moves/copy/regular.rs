//! A short cut for the usual copies: one move, or a few equal parts that each have a move.
//!
//! It gives the plan that `tile` and `schedule` would, and leaves to them any copy for which it
//! cannot be sure of that.

use super::{Copier, Move, Step};
use crate::collections::space::FEW;
use crate::queries::internals::Tables;
use crate::tables::HasTables;
use crate::{Enumerated, Register, RegisterClass, RegisterFile, SubRegIndex};

/// A move of some of the parts of a copy.
#[derive(Clone, Copy)]
struct Tile<F: RegisterFile> {
    dst: F::Reg,
    src: F::Reg,
    by: Move<F>,
}

impl<F: RegisterFile> Tile<F> {
    #[inline(always)]
    fn step(self) -> Step<F> {
        Step::Move { dst: self.dst, src: self.src, by: self.by }
    }
}

impl<F: RegisterFile> Copier<'_, F> {
    /// The one move of all of `src` to `dst`, which both have `bits` bits, if they do not overlap.
    #[inline(always)]
    pub(super) fn plan_whole(&self, dst: F::Reg, src: F::Reg, bits: u32) -> Option<Step<F>> {
        self.find_tile(dst, src, bits).filter(|_| !dst.overlaps(src)).map(Tile::step)
    }

    #[inline(always)]
    fn find_tile(&self, dst: F::Reg, src: F::Reg, bits: u32) -> Option<Tile<F>> {
        for &by in self.moves {
            if by.dst.contains(dst) & by.src.contains(src)
                && by.dst.bits().min(by.src.bits()) >= bits
            {
                return Some(Tile { dst, src, by });
            }
        }
        None
    }

    /// Puts the plan for two tuples of one shape in `steps`, and gives its length.
    pub(super) fn plan_regular(
        &self,
        dst: F::Reg,
        src: F::Reg,
        steps: &mut [Option<Step<F>>; FEW],
    ) -> Option<usize> {
        let indices = Tables::<F>::sub_regs().indices(dst.id());
        let of_src = Tables::<F>::sub_regs().indices(src.id());
        let part_bits = dst.parts().next()?.0.bits();
        let shift = part_bits.trailing_zeros();
        let len = (dst.bits() >> shift) as usize;
        let is_regular = (indices.start, indices.len) == (of_src.start, of_src.len)
            && part_bits.is_power_of_two()
            && dst.bits().is_multiple_of(part_bits)
            && len <= FEW
            && !dst.is_scalable();
        is_regular.then_some(())?;
        let widest = self.moves.iter().map(|by| by.dst.bits()).max()?;
        let overlap = dst.overlaps(src);
        let [dst_part, src_part] = [dst, src].map(sub_regs_by_position);

        // For each part, its own move, and the one wider move that may start there.
        let mut singles = [None; FEW];
        let mut wider = [None; FEW];
        let mut places = 0u64;
        for position in 0..indices.len {
            let idx = F::SubIdx::from_id(indices.get(position) as u16)?;
            let bits = idx.bits();
            // Moves of less than a part cannot beat the one move that each part has.
            if bits < part_bits || bits > widest {
                continue;
            }
            let offset = idx.offset()?;
            let (at, parts) = ((offset >> shift) as usize, (bits >> shift) as usize);
            ((offset | bits) & (part_bits - 1) == 0 && at + parts <= len).then_some(())?;
            // Two indices at one place could be paired either way.
            let place = 1 << (FEW * at + parts - 1);
            (places & place == 0).then(|| places |= place)?;
            let tile = self.find_tile(dst_part(position)?, src_part(position)?, bits);
            let tile = tile.filter(|tile| !(overlap && tile.dst.overlaps(tile.src)));
            match tile {
                _ if parts == 1 => singles[at] = tile,
                Some(tile) if wider[at].replace((tile, parts)).is_some() => return None,
                _ => {}
            }
        }

        // From the top down: the fewest moves for the parts from there on. A wider one wins a tie.
        let mut counts = [0; FEW + 1];
        for at in (0..len).rev() {
            singles[at]?;
            wider[at].take_if(|(_, parts)| counts[at + *parts] > counts[at + 1]);
            counts[at] = 1 + counts[at + wider[at].map_or(1, |(_, parts)| parts)];
        }
        let steps = &mut steps[..counts[0]];
        let mut at = 0;
        for step in &mut *steps {
            let (tile, parts) = wider[at].or(singles[at].map(|tile| (tile, 1)))?;
            *step = Some(tile.step());
            at += parts;
        }
        if overlap && !is_safe(steps) {
            steps.reverse();
            is_safe(steps).then_some(())?;
        }
        Some(steps.len())
    }
}

/// Gives the sub-register of `reg` at a position among its indices, with one look-up each.
#[inline(always)]
fn sub_regs_by_position<R: Register>(reg: R) -> impl Fn(usize) -> Option<R> {
    let distances = Tables::<R::File>::sub_regs().distances(reg.id());
    move |position| R::from_id(reg.id().wrapping_sub(distances.get(position) as u16))
}

/// Whether no move overwrites what a later one reads.
fn is_safe<F: RegisterFile>(steps: &[Option<Step<F>>]) -> bool {
    let clash = |earlier: &Option<Step<F>>, later| match (earlier, later) {
        (Some(Step::Move { dst, .. }), Some(Step::Move { src, .. })) => dst.overlaps(src),
        _ => false,
    };
    (1..steps.len()).all(|at| !steps[..at].iter().any(|earlier| clash(earlier, steps[at])))
}
