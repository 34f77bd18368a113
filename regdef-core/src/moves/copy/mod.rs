//! Planning copies from the moves that a target has.
//!
//! `offer` finds the instruction for two registers, `tile` cuts each copy into moves, `pending`
//! knows which of those wait for which, and `schedule` puts them in order and breaks their cycles.
//! `regular` is a short cut past them all.

mod buckets;
mod error;
mod offer;
mod pending;
mod regular;
mod schedule;
mod tile;

pub use error::CopyError;

use crate::collections::space::{FEW, List, Queue, Space, queue_iterator};
use crate::queries::internals::{PieceSpace, StepSpace};
use crate::queries::nesting;
use crate::{Register, RegisterClass, RegisterFile};
use core::fmt;
use offer::Need;
use pending::Transfer;

/// A move that a target has: one instruction that copies all of any member of `src` to any member
/// of `dst` of the same width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Move<F: RegisterFile> {
    /// The registers that it can write.
    pub dst: F::Class,
    /// The registers that it can read.
    pub src: F::Class,
}

impl<F: RegisterFile> Move<F> {
    /// A move to a member of `dst` from a member of `src`.
    #[inline]
    pub const fn new<C: RegisterClass<File = F>>(dst: C, src: C) -> Self
    where
        F: RegisterFile<Class = C>,
    {
        Self { dst, src }
    }

    /// A move between two members of `class`.
    #[inline]
    pub const fn within<C: RegisterClass<File = F>>(class: C) -> Self
    where
        F: RegisterFile<Class = C>,
    {
        Self { dst: class, src: class }
    }
}

/// One instruction of a planned copy. Its two registers never overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step<F: RegisterFile> {
    /// Copy `src` to `dst`.
    Move {
        /// The register to write.
        dst: F::Reg,
        /// The register to read.
        src: F::Reg,
        /// The first of the target's moves that can do it and takes all the bits, or else the first
        /// that can do it.
        by: Move<F>,
    },
    /// Exchange `a` and `b`.
    Swap {
        /// One of the two.
        a: F::Reg,
        /// The other.
        b: F::Reg,
        /// The first of the classes given to [`Copier::with_swaps`] that holds both and is as wide,
        /// or else the first that holds both.
        class: F::Class,
    },
}

/// Writes `d0 <- d1` or `d0 <-> d1`.
impl<F: RegisterFile> fmt::Display for Step<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Move { dst, src, .. } => write!(f, "{dst} <- {src}"),
            Self::Swap { a, b, .. } => write!(f, "{a} <-> {b}"),
        }
    }
}

/// The steps of one copy, in order: see [`Copier::copy`].
#[derive(Clone)]
#[must_use]
pub struct Steps<F: RegisterFile> {
    queue: Queue<StepSpace<F>, Step<F>>,
}

queue_iterator!(Steps, Step);

/// Plans copies from what a target offers: moves, and perhaps swaps or scratch registers.
///
/// A plan leaves each destination with the bits that its source had, and changes nothing else but
/// scratch registers. Bits are paired in order, without the gaps of spaced tuples, so `D0_D2` can
/// be copied from `Q3`. A copy is cut into the fewest moves, and into narrower ones only where a
/// move would overlap its own source or a cycle cannot be broken otherwise.
///
/// A class that is narrower than its members leaves some of their bits behind. Its moves and swaps
/// serve only for registers that no other moves can copy.
///
/// A [`Mover`](crate::moves) also takes slots and constants, and finds plans that this does not.
#[derive(Clone, Copy, Debug)]
pub struct Copier<'a, F: RegisterFile> {
    moves: &'a [Move<F>],
    swaps: &'a [F::Class],
    scratch: &'a [F::Reg],
}

impl<'a, F: RegisterFile> Copier<'a, F> {
    /// A planner that has these moves, and no way to break a cycle.
    #[inline]
    pub const fn new(moves: &'a [Move<F>]) -> Self {
        Self { moves, swaps: &[], scratch: &[] }
    }

    /// The same planner, which may break a cycle by swapping two members of one of `classes`.
    ///
    /// A swap is preferred to a scratch register. It stands in for a move that the target has, or
    /// for two entries of a parallel copy that exchange its registers.
    /// A register with bits that cannot be written, such as a `constant` one, is never swapped.
    #[inline]
    #[must_use]
    pub const fn with_swaps(self, classes: &'a [F::Class]) -> Self {
        Self { swaps: classes, ..self }
    }

    /// The same planner, which may break a cycle by overwriting `regs` or their sub-registers.
    ///
    /// Any of those that has bits which cannot be written, or overlaps a source or a destination,
    /// is left alone.
    #[inline]
    #[must_use]
    pub const fn with_scratch(self, regs: &'a [F::Reg]) -> Self {
        Self { scratch: regs, ..self }
    }

    /// Plans `dst <- src`. The two may overlap.
    ///
    /// # Errors
    ///
    /// If they differ in width, no moves add up to the copy, or a cycle cannot be broken.
    #[inline]
    pub fn copy(&self, dst: F::Reg, src: F::Reg) -> Result<Steps<F>, CopyError<F>> {
        if nesting::same_width(dst, src) {
            let mut steps = [None; FEW];
            steps[0] = self.plan_whole(dst, src, dst.bits());
            let len = steps[0].map(|_| 1).or_else(|| self.plan_regular(dst, src, &mut steps));
            if let Some(len) = len {
                return Ok(Steps { queue: Queue::of_few(steps, len) });
            }
        }
        self.plan_any(dst, src)
    }

    #[inline(never)]
    fn plan_any(&self, dst: F::Reg, src: F::Reg) -> Result<Steps<F>, CopyError<F>> {
        let room = nesting::part_count(dst);
        // Each piece is moved once, and saved in a scratch register at most once.
        let mut steps = Steps { queue: Queue::with_capacity(2 * room) };
        List::lend::<PieceSpace<F>, _>(room, Transfer::blank(dst), |transfers| {
            let copies = [(dst, src)];
            let emit = &mut |step| steps.queue.push(step);
            self.plan::<PieceSpace<F>>(&copies, &copies, transfers, emit)
        })?;
        Ok(steps)
    }

    /// Plans all the `(dst, src)` copies as if at once: every source is read before any destination
    /// is written. Their widths may differ from one another, and sources may overlap anything.
    ///
    /// This needs the feature `alloc`.
    ///
    /// # Errors
    ///
    /// If two destinations overlap, and as [`copy`](Self::copy) does.
    #[cfg(feature = "alloc")]
    pub fn parallel_copy(
        &self,
        copies: &[(F::Reg, F::Reg)],
    ) -> Result<alloc::vec::Vec<Step<F>>, CopyError<F>> {
        let mut written = crate::UnitSet::<F>::EMPTY;
        let mut room = 0;
        for (at, &(second, _)) in copies.iter().enumerate() {
            if written.overlaps(second)
                && let Some(&(first, _)) = copies[..at].iter().find(|copy| copy.0.overlaps(second))
            {
                return Err(CopyError::DoubleWrite { first, second });
            }
            written.insert(second);
            // Each piece has a unit to itself.
            room += nesting::weight(second) as usize;
        }
        let mut steps = alloc::vec::Vec::with_capacity(copies.len());
        let mut sorted = copies.to_vec();
        sorted.sort_unstable();
        // Only these two copies write the two registers, so their swap can wait until the rest is
        // done.
        let exchange = |&(a, b): &(F::Reg, F::Reg)| {
            sorted.binary_search(&(b, a)).ok().and_then(|_| self.exchange_by_swap(a, b))
        };
        let moved: alloc::vec::Vec<_> =
            copies.iter().copied().filter(|copy| exchange(copy).is_none()).collect();
        if let Some(&(dst, _)) = moved.first() {
            let mut transfers = alloc::vec![Transfer::blank(dst); room];
            let transfers = List::new(&mut transfers);
            let emit = &mut |step| steps.push(step);
            self.plan::<crate::collections::space::Heap>(&moved, copies, transfers, emit)?;
        }
        steps.extend(copies.iter().filter(|(a, b)| a < b).filter_map(exchange));
        Ok(steps)
    }

    /// The swap of `a` and `b`, unless it is illegal or moves do better.
    ///
    /// They do if one move goes each way and takes as much, since the scheduler can then still swap.
    /// They also do if the swap would leave bits behind, and they would not.
    #[cfg(feature = "alloc")]
    fn exchange_by_swap(&self, a: F::Reg, b: F::Reg) -> Option<Step<F>> {
        let class = self.find_swap(a, b)?;
        let is_legal = !a.overlaps(b)
            && nesting::same_width(a, b)
            && nesting::is_writable(a)
            && nesting::is_writable(b);
        let is_full_width = nesting::is_full_width(class, a);
        let need = Need::met_by(class, a);
        let has_move = |dst, src| self.find_move(dst, src, need).is_some();
        let has_pieces = |dst, src| self.tile(dst, src, u32::MAX, Need::ALL_BITS, &mut |_| {});
        let moves_do_better = || {
            has_move(a, b) && has_move(b, a)
                || !is_full_width && (has_pieces(a, b) || has_pieces(b, a))
        };
        (is_legal && !moves_do_better()).then_some(Step::Swap { a, b, class })
    }

    /// Plans `copies`, whose destinations are disjoint, using no register of `all` as scratch.
    /// `transfers` has room for all their pieces, and so has `S`.
    fn plan<S: Space>(
        &self,
        copies: &[(F::Reg, F::Reg)],
        all: &[(F::Reg, F::Reg)],
        mut transfers: List<Transfer<F>>,
        emit: &mut dyn FnMut(Step<F>),
    ) -> Result<(), CopyError<F>> {
        for &(dst, src) in copies {
            if !nesting::same_width(dst, src) {
                return Err(CopyError::UnequalWidths { dst, src });
            }
            if !self.tile(dst, src, dst.bits(), Need::ANY_WIDTH, &mut |transfer| {
                transfers.push(transfer)
            }) {
                return Err(CopyError::NoMove { dst, src });
            }
        }
        schedule::run::<F, S>(self, all, transfers, emit)
    }

    #[inline]
    fn step(&self, transfer: Transfer<F>) -> Step<F> {
        Step::Move { dst: transfer.dst, src: transfer.src, by: self.moves[transfer.by.0] }
    }
}
