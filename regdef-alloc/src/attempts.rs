//! Runs the passes: once, or again with some registers *withheld*.
//!
//! A GPU has two reasons for that. If the first answer takes registers that cost a wave, though the
//! values could fit without them, it is tried without. And if scalars are spilled to lanes but no
//! vector register is left for those, some are set aside.
//!
//! On any machine, a far or scalable slot needs a register for its address. If none is free at some
//! step, one is set aside. And a frame with scalable slots needs its frame pointer.

use crate::flow::Flow;
use crate::pools::Pools;
use crate::trace::trace;
use crate::{Allocation, Constraint, Error, ErrorKind, Function, Inst, Machine};
use crate::{coalesce, emit, liveness, plan, program, scan, slots, stores, values};
use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use regdef::UnitSet;
use regdef::calls::FramePointer;
use regdef::moves::MoveError;
use regdef::prelude::*;
use regdef::roles::Role;

/// So many sets of pools are kept, each for other withheld registers.
const MOST_KEPT: usize = 24;

/// An address takes a register, and may take a temporary.
const MOST_FOR_ADDRESSES: usize = 2;

/// A class with so many registers can spare one.
const ENOUGH: usize = 8;

/// Allocates functions for one machine. It learns each class once, so keep it.
#[derive(Debug)]
pub struct Allocator<'a, F: RegisterFile> {
    machine: &'a Machine<F>,
    /// A set of pools for each set of withheld registers. The first withholds nothing.
    pools: Vec<Pools<'a, F>>,
}

/// What may be used in one run of the passes.
pub(crate) struct Terms<F: RegisterFile> {
    /// Nothing at all goes here.
    pub excluded: UnitSet<F>,
    /// No value gets these, so they are left for the lanes of spilled scalars.
    for_lanes: Vec<F::Reg>,
    /// No value gets these either, so they are always free for the address of a slot.
    pub for_addresses: Vec<F::Reg>,
    /// Whether scalars are spilled to lanes.
    pub has_lanes: bool,
}

impl<F: RegisterFile> Terms<F> {
    fn withheld(&self) -> UnitSet<F> {
        let mut withheld = self.excluded;
        withheld.extend(self.for_lanes.iter().chain(&self.for_addresses).copied());
        withheld
    }
}

struct Attempt<F: RegisterFile> {
    allocation: Allocation<F>,
    /// How many slots it has, of any kind.
    spills: usize,
    /// The position of the first level of occupancy that leaves room for all that is live at once.
    best_level: usize,
}

impl<F: RegisterFile> Attempt<F> {
    fn lacks_frame_pointer(&self) -> bool {
        let Allocation { scalable_stack, frame_pointer, .. } = self.allocation;
        scalable_stack.is_some() && frame_pointer == FramePointer::Allocated
    }
}

impl<'a, F: RegisterFile> Allocator<'a, F> {
    /// An allocator for `machine`.
    pub fn new(machine: &'a Machine<F>) -> Self {
        Self { machine, pools: [Pools::new(machine)].into() }
    }

    /// Allocates `function`. The result depends on nothing but that and the machine.
    ///
    /// # Errors
    ///
    /// If it breaks a rule of [`Function`], or needs a move that the machine lacks.
    pub fn run(&mut self, function: &dyn Function<F>) -> Result<Allocation<F>, Error<F>> {
        let mut best = self.without(function, &UnitSet::EMPTY)?;
        for level in self.levels_to_try(function, &best) {
            trace!("it takes registers that cost a wave, so it is tried without them");
            if let Ok(next) = self.without(function, &level)
                && next.spills <= best.spills
            {
                best = next;
                break;
            }
        }
        best.allocation.add_implicit_reads();
        Ok(best.allocation)
    }

    /// The sets of registers to try without, so as to run more waves than `first` does. The one
    /// that gains the most comes first.
    fn levels_to_try(&self, function: &dyn Function<F>, first: &Attempt<F>) -> Vec<UnitSet<F>> {
        let levels = self.machine.levels.iter().skip(first.best_level);
        levels
            .map(|level| *level - *self.machine.reserved())
            .take_while(|level| level.intersects(first.allocation.used()))
            .filter(|level| !fixed_regs(function).intersects(level))
            .collect()
    }

    /// Allocates `function` with none of `excluded`, and with what its spills turn out to need.
    fn without(
        &mut self,
        function: &dyn Function<F>,
        excluded: &UnitSet<F>,
    ) -> Result<Box<Attempt<F>>, Error<F>> {
        let terms = &mut Terms {
            excluded: *excluded,
            for_lanes: Vec::new(),
            for_addresses: Vec::new(),
            has_lanes: self.machine.lanes().is_some(),
        };
        loop {
            let result = self.attempt(function, terms);
            let is_amended = match result.as_ref().map_err(|error| error.kind) {
                Ok(attempt) => attempt.lacks_frame_pointer() && self.exclude_frame_pointer(terms),
                Err(ErrorKind::NoLanes(needed)) => {
                    terms.has_lanes && self.set_aside_lanes(function, needed as usize, terms)?
                }
                Err(ErrorKind::Move(MoveError::NoAddress(_))) => {
                    self.set_aside_address(function, terms)
                }
                Err(_) => false,
            };
            if !is_amended {
                return result;
            }
        }
    }

    fn frame_pointer(&self) -> Option<F::Reg> {
        Role::FramePointer.reg_in(self.machine.mode())
    }

    fn exclude_frame_pointer(&self, terms: &mut Terms<F>) -> bool {
        let Some(reg) = self.frame_pointer().filter(|reg| !terms.excluded.covers(*reg)) else {
            return false;
        };
        trace!("{reg} is set aside, since the size of the frame is not fixed");
        terms.excluded.insert(reg);
        true
    }

    /// Sets aside the register that can take an address, and that the function would miss the least.
    fn set_aside_address(&self, function: &dyn Function<F>, terms: &mut Terms<F>) -> bool {
        let machine = self.machine;
        let Some(address) = machine.mover().instructions().find(|by| by.is_address()) else {
            return false;
        };
        let mut barred = terms.withheld() | *machine.reserved() | fixed_regs(function);
        barred.extend(self.frame_pointer());
        let order = address.dst().class().map_or(&[][..], |class| class.order_in(machine.mode()));
        let classes = classes(function);
        let fewest_others = |reg: F::Reg| {
            let orders = classes.iter().map(|class| class.order_in(machine.mode()));
            let with_it = orders.filter(|order| order.iter().any(|other| other.overlaps(reg)));
            with_it.map(<[_]>::len).min().unwrap_or(usize::MAX)
        };
        let free = order
            .iter()
            .filter(|reg| address.takes(address.dst(), **reg) && !barred.overlaps(**reg));
        let best = free
            .max_by_key(|reg| (fewest_others(**reg).min(ENOUGH), !machine.saved.overlaps(**reg)));
        let Some(&reg) = best.filter(|_| terms.for_addresses.len() < MOST_FOR_ADDRESSES) else {
            return false;
        };
        trace!("{reg} is set aside for the addresses of slots");
        terms.for_addresses.push(reg);
        true
    }

    /// Sets more of the last vector registers aside, or gives up lanes if there are not so many.
    fn set_aside_lanes(
        &self,
        function: &dyn Function<F>,
        needed: usize,
        terms: &mut Terms<F>,
    ) -> Result<bool, Error<F>> {
        let (machine, count) = (self.machine, needed.max(terms.for_lanes.len() + 1));
        trace!("{count} vector registers are needed for the lanes of spilled scalars");
        terms.for_lanes.clear();
        let barred =
            terms.withheld() | *machine.reserved() | fixed_regs(function) | clobbered(function);
        let order = machine.lanes().map_or(&[][..], |lanes| lanes.class.order_in(machine.mode()));
        let free = order.iter().rev().copied().filter(|reg| !barred.overlaps(*reg));
        let spare = Vec::from_iter(free.take(count));
        terms.has_lanes = spare.len() == count;
        if terms.has_lanes {
            terms.for_lanes = spare;
        }
        // While the mask stays as it is, a scalar can go to memory through the active lanes.
        Ok(terms.has_lanes || !self.changes_mask(function)?)
    }

    fn changes_mask(&self, function: &dyn Function<F>) -> Result<bool, Error<F>> {
        let flow = Flow::of(function, self.machine.mask())?;
        Ok(self.machine.mask().is_some_and(|mask| flow.changes_mask(function, mask)))
    }

    fn attempt(
        &mut self,
        function: &dyn Function<F>,
        terms: &Terms<F>,
    ) -> Result<Box<Attempt<F>>, Error<F>> {
        let machine = self.machine;
        let pools = self.pools_without(terms.withheld());
        let flow = Flow::of(function, machine.mask())?;
        let values = values::Values::of(function, &flow, pools)?;
        let mut program = program::Program::of(function, flow, values, pools)?;
        let mut liveness = liveness::Liveness::of(&program, pools);
        let groups = coalesce::Groups::of(&mut program, &mut liveness, pools);
        let (program, liveness) = (&program, &liveness);
        let plan = plan::run(program, liveness, &groups, pools);
        let mut scanned = scan::run(program, liveness, &groups, &plan, pools)?;
        let stores = &stores::Stores::of(program, liveness, &groups, &mut scanned);
        let slots = &slots::Slots::of(program, liveness, &scanned, stores, pools, terms)?;
        let decisions =
            emit::Decisions { program, liveness, scanned: &scanned, stores, slots, pools, terms };
        let allocation = emit::run(decisions)?;
        let best_level = match machine.levels.first() {
            Some(first) if first.intersects(allocation.used()) => {
                plan.best_level(program, liveness, pools)
            }
            _ => 0,
        };
        Ok(Box::new(Attempt { allocation, spills: slots.count, best_level }))
    }

    fn pools_without(&mut self, withheld: UnitSet<F>) -> &mut Pools<'a, F> {
        let known = self.pools.iter().position(|pools| pools.withheld == withheld);
        let at = known.unwrap_or_else(|| {
            self.pools.truncate(MOST_KEPT - 1);
            self.pools.push(self.pools[0].without(withheld));
            self.pools.len() - 1
        });
        &mut self.pools[at]
    }
}

fn insts<F: RegisterFile>(function: &dyn Function<F>) -> impl Iterator<Item = Inst> {
    (0..function.block_count() as u32).flat_map(|block| function.insts(crate::Block(block)))
}

/// The classes of the values, and those that operands ask for.
fn classes<F: RegisterFile>(function: &dyn Function<F>) -> BTreeSet<F::Class> {
    let operands = insts(function).flat_map(|inst| function.operands(inst));
    let classes = operands.map(|operand| match operand.constraint {
        Constraint::Class(class) => class,
        _ => function.class(operand.value),
    });
    classes.collect()
}

/// The registers of the fixed operands.
fn fixed_regs<F: RegisterFile>(function: &dyn Function<F>) -> UnitSet<F> {
    let operands = insts(function).flat_map(|inst| function.operands(inst));
    let regs = operands.filter_map(|operand| match operand.constraint {
        Constraint::Fixed(reg) => Some(
            operand
                .part
                .and_then(|idx| reg.matching_super_reg(idx, function.class(operand.value)))
                .unwrap_or(reg),
        ),
        _ => None,
    });
    regs.collect()
}

/// What any instruction clobbers.
pub(crate) fn clobbered<F: RegisterFile>(function: &dyn Function<F>) -> UnitSet<F> {
    insts(function)
        .filter_map(|inst| function.clobbers(inst))
        .fold(UnitSet::EMPTY, |all, units| all | *units)
}
