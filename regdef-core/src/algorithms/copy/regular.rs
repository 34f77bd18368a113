//! A short cut for the usual copy: a few equal parts that each have a move, and no cycle.
//!
//! It gives the plan that `tile` and `schedule` would, and leaves to them any copy for which it
//! cannot be sure of that.

use super::offer::Need;
use super::{Copier, Step};
use crate::collections::space::FEW;
use crate::{Register, RegisterClass, RegisterFile, SubRegIndex};

/// The steps of a short plan, and how many there are.
pub(super) type Few<F> = ([Option<Step<F>>; FEW], usize);

/// The sub-registers that moves can take, by the part at which they start and how many more they
/// have.
type Grid<R> = [[Option<R>; FEW]; FEW];

impl<F: RegisterFile> Copier<'_, F> {
    /// `dst` and `src` are equally wide, and have no move of the whole.
    pub(super) fn plan_regular(&self, dst: F::Reg, src: F::Reg) -> Option<Few<F>> {
        let part_bits = dst.parts().next()?.0.bits().min(src.parts().next()?.0.bits());
        let len = (dst.bits() / part_bits) as usize;
        if len > FEW || !part_bits.is_power_of_two() || dst.is_scalable() {
            return None;
        }
        let dsts = grid(dst, part_bits, |reg| self.moves.iter().any(|by| by.dst.contains(reg)))?;
        let srcs = grid(src, part_bits, |reg| self.moves.iter().any(|by| by.src.contains(reg)))?;

        // From the top down: the first move of the shortest plan for the parts from there on.
        let mut firsts = [None; FEW];
        let mut counts = [0; FEW + 1];
        for at in (0..len).rev() {
            let transfer = |more: usize| {
                let (dst, src) = (dsts[at][more]?, srcs[at][more]?);
                self.find_move(dst, src, Need::ALL_BITS).filter(|_| !dst.overlaps(src))
            };
            let mut first = (transfer(0)?, 1);
            for more in 1..len - at {
                if counts[at + 1 + more] <= counts[at + first.1]
                    && let Some(wider) = transfer(more)
                {
                    first = (wider, 1 + more);
                }
            }
            counts[at] = 1 + counts[at + first.1];
            firsts[at] = Some(first);
        }

        let mut steps = [None; FEW];
        let mut regs = [(dst, src); FEW];
        let mut at = 0;
        for nth in 0..counts[0] {
            let (transfer, parts) = firsts[at]?;
            steps[nth] = Some(self.step(transfer));
            regs[nth] = (transfer.dst, transfer.src);
            at += parts;
        }
        let regs = &mut regs[..counts[0]];
        if dst.overlaps(src) && !is_safe(regs) {
            regs.reverse();
            steps[..counts[0]].reverse();
            is_safe(regs).then_some(())?;
        }
        Some((steps, counts[0]))
    }
}

/// Gives `None` if a wanted register lies off the grid, or two lie in one place.
#[inline]
fn grid<R: Register>(whole: R, part_bits: u32, is_wanted: impl Fn(R) -> bool) -> Option<Grid<R>> {
    let mut grid = [[None; FEW]; FEW];
    let shift = part_bits.trailing_zeros();
    let mut place = |offset: u32, bits: u32, reg: R| {
        let is_on_grid = (offset | bits) & (part_bits - 1) == 0 && offset + bits <= whole.bits();
        let cell = grid.get_mut((offset >> shift) as usize).filter(|_| is_on_grid)?;
        cell[(bits >> shift) as usize - 1].replace(reg).is_none().then_some(())
    };
    for (idx, sub) in whole.sub_regs() {
        // Moves of less than a part cannot beat the one move that each part has.
        if idx.bits() >= part_bits && is_wanted(sub) {
            place(idx.offset()?, idx.bits(), sub)?;
        }
    }
    whole.bits().is_multiple_of(part_bits).then_some(grid)
}

/// Whether no `(dst, src)` overwrites what a later one reads.
#[inline]
fn is_safe<R: Register>(regs: &[(R, R)]) -> bool {
    (1..regs.len()).all(|at| !regs[..at].iter().any(|(dst, _)| dst.overlaps(regs[at].1)))
}
