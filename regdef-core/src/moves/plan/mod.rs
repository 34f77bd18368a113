//! The planner of parallel copies, behind both the `Copier` and the `Mover`. It needs no heap.
//!
//! ```text
//! d2_d3_d4 <- d0_d1_d2       what is asked
//! q1 <- q0, d4 <- d2         tile: the fewest pieces that are one instruction each
//! d4 <- d2; q1 <- q0         schedule: `d2` is read before it is written
//! ```
//!
//! `select` alone says whether an instruction may make a [`Piece`]. `tile` cuts copies into pieces,
//! `merge` joins neighbours, and `route` finds a way for a piece that no one instruction makes.
//! `schedule` orders them and breaks their cycles, with `swap` among other ways. All that is greedy,
//! so where it fails, `search` can try everything.

mod merge;
mod pending;
mod piece;
#[cfg(feature = "alloc")]
mod review;
mod route;
mod schedule;
#[cfg(feature = "alloc")]
mod search;
mod select;
mod stack;
mod swap;
mod tile;

pub(super) use piece::{Layout, Piece};
#[cfg(feature = "alloc")]
pub(super) use {piece::Role, review::review};

use super::effects::footprint;
use super::{Instruction, Place, Source, Spare};
use crate::collections::space::{SmallList, Space};
use crate::{Register, RegisterFile, UnitSet};
use core::borrow::Borrow;
use core::cell::OnceCell;
use stack::SpareStack;
use tile::Tile;

/// A position among a client's instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FormId(pub u32);

/// An instruction, with what is worked out once about it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Form<F: RegisterFile> {
    pub id: FormId,
    pub by: Instruction<F>,
    pub bits: u32,
    /// Whether it carries bits of each member of a tuple, and so not the low ones.
    pub is_spread: bool,
    pub has_scalable_slot: bool,
}

/// An instruction with its operands.
#[derive(Clone, Copy)]
pub(super) struct Action<F: RegisterFile> {
    pub dst: Place<F>,
    pub src: Source<F>,
    pub by: FormId,
}

/// An entry to the planner. It has the instructions and what is spare, and takes the steps.
pub(super) trait Client<F: RegisterFile> {
    /// Whether each step must be a move of just the registers of one piece. Nothing is then widened,
    /// merged or routed, and a move that leaves bits behind is better than none.
    const IS_DIRECT: bool;

    /// Room for the pieces.
    type Space: Space;

    /// The moves that may serve `dst <- src` now, the best first. If it is direct, they all do.
    fn moves(&self, dst: Place<F>, src: Source<F>) -> impl Iterator<Item = impl Borrow<Form<F>>>;
    /// The swaps that may exchange `a` and `b` now, the best first.
    fn swaps(&self, a: F::Reg, b: F::Reg) -> impl Iterator<Item = Form<F>> + use<F, Self>;
    /// How many bits its moves carry. Unless it is direct, they ascend.
    fn widths(&self) -> impl DoubleEndedIterator<Item = u32> + use<F, Self>;
    fn has_swaps(&self) -> bool;
    /// Offers registers that might serve `piece`, until one of each kind has been taken.
    fn offer_temporaries(&self, piece: &Piece<F>, is_taken: impl FnMut(F::Reg) -> bool);
    fn spare(&self) -> Spare<F>;
    fn facts(&self, reg: F::Reg) -> Facts;

    /// The named registers whose lowest bit is that of `reg`, the narrowest first.
    fn starting_with(&self, _reg: F::Reg) -> impl Iterator<Item = F::Reg> + use<F, Self> {
        core::iter::empty()
    }

    /// What `form` reads implicitly.
    fn reads(&self, _form: &Form<F>) -> &[F::Reg] {
        &[]
    }

    /// Makes the usual request, which needs no planner, and tells whether it was one.
    #[inline(always)]
    fn make_plainly(&mut self, request: &[Piece<F>]) -> bool {
        let &[ref only @ Piece { dst, src, .. }] = request else { return false };
        let Some(by) = self.plain_move(only) else { return false };
        self.emit(Action { dst, src, by });
        true
    }

    /// The move for the usual `piece`, which is a write of just its own destination from a register.
    #[inline(always)]
    fn plain_move(&self, piece: &Piece<F>) -> Option<FormId> {
        let (dst, src) = piece.regs().filter(|_| piece.layout != Layout::Spread)?;
        self.exact_move(dst, src, piece.bits).filter(|_| !dst.overlaps(src))
    }

    /// The first move of `bits` bits from `src` to `dst`, if it needs nothing and does no more.
    #[inline(always)]
    fn exact_move(&self, dst: F::Reg, src: F::Reg, bits: u32) -> Option<FormId> {
        for form in self.moves(dst.into(), src.into()) {
            let Form { id, by, bits: carried, is_spread, .. } = form.borrow();
            let takes = |side, reg| by.takes(side, reg) && self.facts(reg).is_named;
            if *carried >= bits && (Self::IS_DIRECT || takes(by.dst(), dst) && takes(by.src(), src))
            {
                let is_exact = *carried == bits && !is_spread && !dst.is_constant();
                let is_plain = by.spoils().is_none() && !by.needs_extension(src);
                return (is_plain && (Self::IS_DIRECT || is_exact)).then_some(*id);
            }
        }
        None
    }

    fn emit(&mut self, action: Action<F>);
    /// How many steps there are.
    fn mark(&self) -> usize;
    /// Takes back the steps from `mark` on.
    fn undo(&mut self, mark: usize);
    /// Whether a step from `mark` on is lossy.
    fn is_lossy_since(&self, _mark: usize) -> bool {
        false
    }
}

/// What a client knows of a register.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Facts {
    /// An instruction takes it, and the mode has it.
    pub is_named: bool,
    /// All of it keeps what is written to it.
    pub is_writable: bool,
    /// An allocator could keep a value there.
    pub is_allocatable: bool,
    /// One instruction could take it together with another register.
    pub has_neighbour: bool,
    /// A write changes what some instruction reads implicitly.
    pub is_late: bool,
}

/// A piece that cannot be made.
#[derive(Clone, Copy)]
pub(super) struct Stuck<F: RegisterFile> {
    pub piece: Piece<F>,
    /// Whether it waits for others. Otherwise it has no route.
    pub is_cycle: bool,
}

type Outcome<F> = Result<(), Stuck<F>>;
type Pieces<F, C> = SmallList<<C as Client<F>>::Space, Piece<F>>;

pub(super) struct Planner<'a, F: RegisterFile, C> {
    client: &'a mut C,
    /// The copies, whose destinations are disjoint.
    request: &'a [Piece<F>],
    /// What the plan may overwrite. It is worked out on first use, since most plans never ask.
    room: OnceCell<Room<F>>,
    /// Whether a destination is late, so that an instruction can cease to serve.
    has_late: bool,
    /// Whether the late destinations wait for all others.
    holds_late: bool,
}

/// What a plan may overwrite.
struct Room<F: RegisterFile> {
    dsts: UnitSet<F>,
    /// The scratch storage that goes with no operand.
    scratch: UnitSet<F>,
    /// All storage but the scratch that is free now.
    taken: UnitSet<F>,
    /// The spare stack that is free now, but for the request's own slots.
    stack: SpareStack,
    /// Where the last of the request's own slots ends.
    slots_end: u64,
    /// How many pieces are in a temporary.
    parked: u32,
    is_borrowing: bool,
}

impl<'a, F: RegisterFile, C: Client<F>> Planner<'a, F, C> {
    #[inline]
    pub fn new(client: &'a mut C, request: &'a [Piece<F>]) -> Self {
        Self { client, request, room: OnceCell::new(), has_late: false, holds_late: false }
    }

    /// Makes the one copy that was asked for, if it takes one step, or tiles that need no order.
    fn make_alone(&mut self, copy: &Piece<F>) -> bool {
        let is_apart = !copy.is_changed_by(copy.dst) && !self.is_late(copy.dst);
        let emit = |client: &mut C, tile: Tile<F::Reg>| {
            if let Tile { regs: [Some(dst), Some(src)], by: Some(by), .. } = tile {
                client.emit(Action { dst: dst.into(), src: src.into(), by });
            }
        };
        self.client.widths().any(|bits| bits >= copy.bits) && self.step(copy)
            || is_apart && self.or_undo(|planner| planner.tile_by_position(copy, emit).is_some())
    }

    /// Gives the client the steps of the request. After an error, it has none.
    pub fn run(&mut self) -> Outcome<F> {
        if self.request.len() == 1 && self.make_alone(&self.request[0]) {
            return Ok(());
        }
        let (start, mut pieces) = (self.client.mark(), Pieces::<F, C>::new(Piece::blank()));
        self.has_late = self.request.iter().any(|piece| self.is_late(piece.dst));
        for copy in self.request {
            self.cut_up(copy, &mut pieces)?;
        }
        if !C::IS_DIRECT && self.request.len() > 1 {
            self.merge(&mut pieces);
        }
        let is_disjoint = matches!(self.request, [only] if !only.is_changed_by(only.dst));
        if self.make_in_order(&pieces, is_disjoint, Self::deliver) {
            return Ok(());
        }
        let mut result = self.schedule(&mut pieces);
        // To hold a late destination back can make a cycle, so that is only the second try.
        if result.is_err() && self.has_late {
            self.client.undo(start);
            self.room.take();
            self.holds_late = true;
            result = self.schedule(&mut pieces);
        }
        result.inspect_err(|_| self.client.undo(start))
    }

    fn is_late(&self, place: Place<F>) -> bool {
        !C::IS_DIRECT && place.reg().is_some_and(|reg| self.client.facts(reg).is_late)
    }

    fn room(&self) -> &Room<F> {
        self.room.get_or_init(|| {
            let spare = self.client.spare();
            let (mut scratch, stack) = (spare.scratch, SpareStack::of(&spare));
            let mut slots_end = 0;
            for place in self.request.iter().flat_map(|copy| [Some(copy.dst), copy.src.place()]) {
                match place {
                    Some(Place::Reg(reg)) => scratch -= footprint(reg),
                    Some(Place::Slot(slot)) => slots_end = slot.end().max(slots_end),
                    None => {}
                }
            }
            let dsts = self.request.iter().filter_map(|piece| piece.dst.reg()).collect();
            let taken = !scratch;
            Room { dsts, scratch, taken, stack, slots_end, parked: 0, is_borrowing: false }
        })
    }

    fn room_mut(&mut self) -> &mut Room<F> {
        self.room();
        self.room.get_mut().expect("the room should have just been made")
    }

    /// Does `work`, and takes its steps back unless it succeeds.
    #[inline]
    fn or_undo(&mut self, work: impl FnOnce(&mut Self) -> bool) -> bool {
        let start = self.client.mark();
        let is_made = work(self);
        if !is_made {
            self.client.undo(start);
        }
        is_made
    }

    /// How many steps `work` takes, if it succeeds. They are taken back.
    fn trial(&mut self, work: impl FnOnce(&mut Self) -> bool) -> Option<usize> {
        let start = self.client.mark();
        let count = work(self).then(|| self.client.mark() - start);
        self.client.undo(start);
        count
    }
}
