//! Takes a row of cells to its destination: directly, through temporaries, or by borrowing one.

use super::cells::Cell;
use super::offers::Hop;
use super::request::{Request, Role, State};
use crate::moves::{Place, Side, Step};
use crate::{Register, RegisterClass, RegisterFile};
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::mem;

/// How deep stops on the way may nest. Two give a constant its way through a general register and
/// the stack into a vector register.
const DEEPEST: u32 = 2;

/// No instruction asks more of a slot's alignment, in bytes.
const WIDEST_ALIGNMENT: u32 = 64;

/// Somewhere to keep cells for a while.
pub(super) struct Temporary<R> {
    pub reg: Option<R>,
    pub cells: Vec<Cell>,
}

impl<R: Copy> Temporary<R> {
    /// The hops that take `hop` here, and on from here.
    pub fn legs<'a>(&'a self, hop: Hop<'a, R>) -> (Hop<'a, R>, Hop<'a, R>) {
        let there = Hop { dsts: &self.cells, owner: self.reg, is_last: false, ..hop };
        (there, Hop { srcs: &self.cells, ..hop })
    }
}

impl<F: RegisterFile> Request<'_, F> {
    /// Adds the steps that make all of `hop`, and tells whether there are any. If not, it adds none.
    pub fn deliver(&mut self, hop: Hop<F::Reg>, steps: &mut Vec<Step<F>>) -> bool {
        self.deliver_freely(hop, steps) || self.deliver_by_borrowing(hop, steps)
    }

    pub fn could_deliver(&mut self, hop: Hop<F::Reg>) -> bool {
        self.deliver(Hop { is_trial: true, ..hop }, &mut Vec::new())
    }

    fn deliver_freely(&mut self, hop: Hop<F::Reg>, steps: &mut Vec<Step<F>>) -> bool {
        (0..=DEEPEST).any(|depth| self.deliver_within(hop, depth, steps))
    }

    /// Likewise, with stops on the way that nest at most `depth` deep.
    fn deliver_within(&mut self, hop: Hop<F::Reg>, depth: u32, steps: &mut Vec<Step<F>>) -> bool {
        let start = steps.len();
        let mut rest = hop;
        while !self.deliver_directly(rest, steps) {
            let Some(depth) = depth.checked_sub(1) else { return false };
            let mut temporaries = self.temporaries(rest).into_iter();
            if let Some(used) = temporaries.find(|it| self.deliver_through(it, rest, depth, steps))
            {
                rest = rest.split_at(used.cells.len()).1;
                continue;
            }
            // The rest may be out of reach by itself, as the top of a vector register is.
            steps.truncate(start);
            let whole = self.stack_temporary(hop.dsts.len()).filter(|_| rest.dsts != hop.dsts);
            return whole.is_some_and(|it| self.deliver_through(&it, hop, depth, steps));
        }
        true
    }

    fn deliver_directly(&self, mut hop: Hop<F::Reg>, steps: &mut Vec<Step<F>>) -> bool {
        let start = steps.len();
        while !hop.dsts.is_empty() {
            let Some((step, len)) = self.best_move(hop) else {
                steps.truncate(start);
                return false;
            };
            steps.push(step);
            hop = hop.split_at(len).1;
        }
        true
    }

    /// Takes as many of the first cells of `hop` as `temporary` holds through it.
    fn deliver_through(
        &mut self,
        temporary: &Temporary<F::Reg>,
        hop: Hop<F::Reg>,
        depth: u32,
        steps: &mut Vec<Step<F>>,
    ) -> bool {
        let start = steps.len();
        let (there, onward) = temporary.legs(hop.split_at(temporary.cells.len()).0);
        let is_made = self.with_roles(&temporary.cells, Role::Pending, |request| {
            request.deliver_within(there, depth, steps)
                && request.deliver_within(onward, depth, steps)
        });
        if !is_made {
            steps.truncate(start);
        }
        is_made
    }

    /// Takes `hop` as far as `temporary`, if it could later go on from there. With `is_direct`,
    /// neither leg may have a stop.
    pub fn park_in(
        &mut self,
        temporary: &Temporary<F::Reg>,
        hop: Hop<F::Reg>,
        is_direct: bool,
        steps: &mut Vec<Step<F>>,
    ) -> bool {
        let (there, onward) = temporary.legs(hop);
        let onward = Hop { is_trial: true, ..onward };
        self.with_roles(&temporary.cells, Role::Pending, |request| match is_direct {
            true => {
                request.deliver_directly(onward, &mut Vec::new())
                    && request.deliver_directly(there, steps)
            }
            false => request.could_deliver(onward) && request.deliver(there, steps),
        })
    }

    /// The free places for the first cells of `hop`: a register of each class, those that take the
    /// most first, and then the stack.
    pub fn temporaries(&self, hop: Hop<F::Reg>) -> Vec<Temporary<F::Reg>> {
        let mut temporaries = Vec::new();
        if !self.scratch.is_empty() {
            let is_free = |reg: F::Reg| {
                self.is_scratch(reg)
                    && self.catalogue.traits(reg).is_faithful
                    && self.grain.of_reg(reg).into_iter().all(|cell| self.is_unused(cell))
            };
            let regs = self.first_of_each(self.catalogue.temporaries.iter().copied(), hop, is_free);
            temporaries.extend(regs.into_iter().map(|reg| {
                let mut cells = self.grain.of_reg(reg);
                if !hop.srcs.iter().any(|cell| cell.is_hidden()) {
                    cells.retain(|cell| !cell.is_hidden());
                }
                cells.truncate(hop.dsts.len());
                Temporary { reg: Some(reg), cells }
            }));
        }
        temporaries.extend(self.stack_temporary(hop.dsts.len()));
        temporaries
    }

    /// The first member of each of `classes` that `is_wanted`. Those that suit `hop` come first.
    fn first_of_each(
        &self,
        classes: impl Iterator<Item = F::Class>,
        hop: Hop<F::Reg>,
        is_wanted: impl Fn(F::Reg) -> bool,
    ) -> Vec<F::Reg> {
        let mut regs = Vec::new();
        for class in classes {
            let first = class.members().iter().copied().find(|reg| is_wanted(*reg));
            regs.extend(first.filter(|reg| !regs.contains(reg)));
        }
        let taken = |reg: &F::Reg| self.grain.count(reg.bits()).min(hop.dsts.len());
        regs.sort_by_key(|reg| (Reverse(taken(reg)), reg.bits()));
        regs
    }

    fn stack_temporary(&self, len: usize) -> Option<Temporary<F::Reg>> {
        let bits = len as u32 * self.grain.bits();
        // A narrow value may have no store but that of a whole register.
        let loads = self.catalogue.entries.iter().filter(|entry| entry.by.src() == Side::Slot);
        let narrowest = loads.map(|entry| entry.bits).next()?;
        let room = bits.max(narrowest);
        let align = room.div_ceil(8).next_power_of_two().min(WIDEST_ALIGNMENT);
        let first = self.spare.stack.start.checked_next_multiple_of(align)?;
        let offsets = (first..self.spare.stack.end).step_by(align as usize);
        let mut cells = offsets.map(|offset| self.grain.of_stack(offset, room)).find(|cells| {
            cells.len() == self.grain.count(room)
                && cells.iter().all(|cell| self.is_spare_stack(*cell) && self.is_clear(*cell))
        })?;
        cells.truncate(len);
        Some(Temporary { reg: None, cells })
    }

    fn is_unused(&self, cell: Cell) -> bool {
        self.states.get(cell).role == Role::Outside && self.is_clear(cell)
    }

    /// Stores a register that `hop` has no part in, makes `hop` with its help, and loads it again.
    fn deliver_by_borrowing(&mut self, hop: Hop<F::Reg>, steps: &mut Vec<Step<F>>) -> bool {
        if self.spare.stack.is_empty() {
            return false;
        }
        let may_borrow = |reg: F::Reg| {
            let traits = self.catalogue.traits(reg);
            let is_in_hop = |cell: &Cell| hop.dsts.contains(cell) || hop.srcs.contains(cell);
            (self.spare.borrowable.covers(reg) || self.is_scratch(reg))
                && traits.is_faithful
                && traits.extent.is_some()
                && self.grain.spoiled_by(reg).is_empty()
                && !self.grain.of_reg(reg).iter().any(is_in_hop)
        };
        let stores = self.catalogue.entries.iter().filter(|it| it.by.dst() == Side::Slot);
        let regs = self.first_of_each(stores.filter_map(|it| it.by.src().class()), hop, may_borrow);
        regs.into_iter().any(|reg| self.deliver_with(reg, hop, steps))
    }

    fn deliver_with(&mut self, reg: F::Reg, hop: Hop<F::Reg>, steps: &mut Vec<Step<F>>) -> bool {
        let cells = self.grain.of_reg(reg);
        let Some(slot) = self.stack_temporary(cells.len()) else { return false };
        let round_trip = Hop { dsts: &cells, srcs: &cells, owner: None, is_last: false, ..hop };
        let (store, load) = slot.legs(round_trip);
        let start = steps.len();
        let scratch = self.scratch;
        self.scratch.insert(reg);
        let is_made = self.with_roles(&slot.cells, Role::Pending, |request| {
            request.deliver_directly(store, steps)
                && request.with_roles(&cells, Role::Outside, |it| it.deliver_freely(hop, steps))
                && request.deliver_directly(load, steps)
        });
        self.scratch = scratch;
        // A helper that changes more than the register would not be undone by the load.
        let is_undone = steps[start..].iter().all(|step| match step.dst {
            Place::Reg(written) if written.overlaps(reg) => {
                let changed = self.spoiled_by(step, step.dst).into_iter();
                changed.chain(self.grain.of_reg(written)).all(|cell| cells.contains(&cell))
            }
            _ => true,
        });
        if !(is_made && is_undone) {
            steps.truncate(start);
        }
        is_made && is_undone
    }

    /// Does `work` as if `cells` had `role`, and held nothing.
    fn with_roles<T>(
        &mut self,
        cells: &[Cell],
        role: Role,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let pretend = |cell: &Cell| mem::replace(self.states.get_mut(*cell), State::only(role));
        let real = Vec::from_iter(cells.iter().map(pretend));
        let result = work(self);
        cells.iter().zip(real).for_each(|(cell, state)| *self.states.get_mut(*cell) = state);
        result
    }
}
