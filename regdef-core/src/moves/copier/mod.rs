//! The planner's entry for copies between registers, which needs no heap.

mod error;

pub use error::CopyError;

use super::plan::{Action, Client, Facts, Form, FormId, Layout, Piece, Planner, Stuck};
use super::{Instruction, Place, Side, Source, Spare};
use crate::collections::space::{FEW, Queue, SmallList, Space, queue_iterator};
use crate::queries::internals::{PieceSpace, StepSpace};
use crate::queries::nesting;
use crate::{Register, RegisterClass, RegisterFile};
use core::borrow::Borrow;
use core::marker::PhantomData;
use core::{fmt, iter};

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
/// A plan leaves each destination as a write of its source's bits would, and changes nothing else
/// but scratch registers. Bits are paired in order, without the gaps of spaced tuples, so `D0_D2` can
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
        let mut client = self.direct::<PieceSpace<F>, StepSpace<F>>();
        if client.make_plainly(&[piece(dst, src)?]) {
            return Ok(Steps { queue: Queue::of(&client.steps) });
        }
        // The planner gets a second client. The first then never has its address taken, and can
        // stay in machine registers.
        let mut client = self.direct::<PieceSpace<F>, StepSpace<F>>();
        Planner::new(&mut client, &[piece(dst, src)?]).run().map_err(blame)?;
        Ok(Steps { queue: Queue::of(&client.steps) })
    }

    /// Plans all the `(dst, src)` copies as if at once: every source is read before any destination
    /// is written. Their widths may differ from one another, and sources may overlap anything.
    ///
    /// This needs the feature `alloc`.
    ///
    /// # Errors
    ///
    /// If a write of one destination changes another, and as [`copy`](Self::copy) does.
    #[cfg(feature = "alloc")]
    pub fn parallel_copy(
        &self,
        copies: &[(F::Reg, F::Reg)],
    ) -> Result<alloc::vec::Vec<Step<F>>, CopyError<F>> {
        use crate::collections::space::Heap;
        let request = copies.iter().map(|&(dst, src)| piece(dst, src));
        let mut request = request.collect::<Result<alloc::vec::Vec<_>, _>>()?;
        if let Err(pair) = super::plan::review(&mut request) {
            let [first, second] = pair.map(|at| copies[at].0);
            return Err(CopyError::DoubleWrite { first, second });
        }
        let mut client = self.direct::<Heap, Heap>();
        Planner::new(&mut client, &request).run().map_err(blame)?;
        Ok(client.steps.iter().flatten().copied().collect())
    }

    #[inline(always)]
    fn direct<P, S: Space>(self) -> Direct<'a, F, P, S> {
        Direct { copier: self, steps: SmallList::new(None), pieces: PhantomData }
    }
}

#[inline(always)]
fn piece<F: RegisterFile>(dst: F::Reg, src: F::Reg) -> Result<Piece<F>, CopyError<F>> {
    let layout = if dst.is_scalable() { Layout::Scalable } else { Layout::Low };
    let piece = Piece { layout, ..Piece::new(dst.into(), src.into(), dst.bits()) };
    nesting::same_width(dst, src).then_some(piece).ok_or(CopyError::UnequalWidths { dst, src })
}

fn blame<F: RegisterFile>(Stuck { piece, is_cycle }: Stuck<F>) -> CopyError<F> {
    let (dst, src) = piece.regs().expect("a copier should have only registers");
    if is_cycle { CopyError::Cycle { dst, src } } else { CopyError::NoMove { dst, src } }
}

/// A copier at work. `P` has room for the pieces, and `S` for two steps for each. The ids of its
/// swaps follow those of its moves.
struct Direct<'a, F: RegisterFile, P, S: Space> {
    copier: Copier<'a, F>,
    steps: SmallList<S, Option<Step<F>>>,
    pieces: PhantomData<P>,
}

#[inline(always)]
fn form<F: RegisterFile>(id: usize, Move { dst, src }: Move<F>) -> Form<F> {
    let by = Instruction::between(Side::Reg(dst), Side::Reg(src));
    Form {
        id: FormId(id as u32),
        by,
        bits: dst.bits().min(src.bits()),
        is_spread: false,
        has_scalable_slot: false,
    }
}

impl<'a, F: RegisterFile, P: Space, S: Space> Client<F> for Direct<'a, F, P, S> {
    const IS_DIRECT: bool = true;
    type Space = P;

    #[inline(always)]
    fn moves(&self, dst: Place<F>, src: Source<F>) -> impl Iterator<Item = impl Borrow<Form<F>>> {
        let has = |class: F::Class, reg: Option<F::Reg>| reg.is_some_and(|reg| class.contains(reg));
        let fits = move |by: &Move<F>| has(by.dst, dst.reg()) && has(by.src, src.reg());
        let mut all = self.copier.moves.iter().enumerate();
        iter::from_fn(move || all.find(|(_, by)| fits(by)).map(|(id, by)| form(id, *by)))
    }

    fn swaps(&self, a: F::Reg, b: F::Reg) -> impl Iterator<Item = Form<F>> + use<'a, F, P, S> {
        let all = (self.copier.moves.len()..).zip(self.copier.swaps);
        let holders = all.filter(move |(_, class)| class.contains(a) && class.contains(b));
        let forms = holders.map(|(id, class)| form(id, Move::within(*class)));
        let is_full = move |form: &Form<F>| form.bits >= a.bits();
        forms.clone().filter(is_full).chain(forms.filter(move |form| !is_full(form)))
    }

    #[inline]
    fn widths(&self) -> impl DoubleEndedIterator<Item = u32> + use<'a, F, P, S> {
        self.copier.moves.iter().map(|by| by.dst.bits().min(by.src.bits()))
    }

    fn has_swaps(&self) -> bool {
        !self.copier.swaps.is_empty()
    }

    fn offer_temporaries(&self, piece: &Piece<F>, mut is_taken: impl FnMut(F::Reg) -> bool) {
        let has_move = |dst, src| self.moves(dst, src).any(|form| form.borrow().bits >= piece.bits);
        let serves = |reg: Place<F>| has_move(reg, piece.src) && has_move(piece.dst, reg.into());
        let regs = self.copier.scratch.iter().flat_map(|reg| nesting::whole_and_subs(*reg));
        // `nth` drives the offers, and stops them once `FEW` have been taken.
        regs.filter(|reg| serves((*reg).into()) && is_taken(*reg)).nth(FEW - 1);
    }

    fn spare(&self) -> Spare<F> {
        Spare::NONE.with_scratch(self.copier.scratch)
    }

    #[inline]
    fn facts(&self, reg: F::Reg) -> Facts {
        Facts { is_writable: nesting::is_writable(reg), is_allocatable: true, ..Facts::default() }
    }

    #[inline(always)]
    fn emit(&mut self, Action { dst, src, by: FormId(id) }: Action<F>) {
        let Copier { moves, swaps, .. } = self.copier;
        self.steps.push(dst.reg().zip(src.reg()).map(|(dst, src)| match moves.get(id as usize) {
            Some(&by) => Step::Move { dst, src, by },
            None => Step::Swap { a: dst, b: src, class: swaps[id as usize - moves.len()] },
        }));
    }

    #[inline]
    fn mark(&self) -> usize {
        self.steps.len()
    }

    #[inline]
    fn undo(&mut self, mark: usize) {
        self.steps.truncate(mark);
    }
}
