//! Runs the passes: once, or again with some registers *withheld*.
//!
//! A GPU has two reasons for that. If the first answer takes registers that cost a wave, though the
//! values could fit without them, it is tried without. And if scalars are spilled to lanes but no
//! vector register is left for those, some are set aside.

use crate::flow::Flow;
use crate::pools::Pools;
use crate::trace::trace;
use crate::{Allocation, Constraint, Error, ErrorKind, Function, Inst, Machine};
use crate::{coalesce, emit, liveness, plan, program, scan, slots, stores, values};
use alloc::boxed::Box;
use alloc::vec::Vec;
use regdef::UnitSet;
use regdef::prelude::*;

/// So many sets of pools are kept, each for other withheld registers.
const MOST_KEPT: usize = 24;

/// Allocates functions for one machine. It learns each class once, so keep it.
#[derive(Debug)]
pub struct Allocator<'a, F: RegisterFile> {
    machine: &'a Machine<F>,
    /// The first withholds nothing.
    pools: Vec<Pools<'a, F>>,
}

/// What may be used in one run of the passes.
pub(crate) struct Terms<F: RegisterFile> {
    /// Nothing at all goes here.
    pub excluded: UnitSet<F>,
    /// No value gets these, so they are left for the lanes of spilled scalars.
    set_aside: UnitSet<F>,
    /// Whether scalars are spilled to lanes.
    pub has_lanes: bool,
}

struct Attempt<F: RegisterFile> {
    allocation: Allocation<F>,
    /// How many slots it has, of any kind.
    spills: usize,
    /// The position of the first level of occupancy that leaves room for all that is live at once.
    best_level: usize,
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
        Ok(best.allocation)
    }

    /// What to do without for more waves than `first` has, the most waves first.
    fn levels_to_try(&self, function: &dyn Function<F>, first: &Attempt<F>) -> Vec<UnitSet<F>> {
        let levels = self.machine.levels.iter().skip(first.best_level);
        levels
            .map(|level| *level - *self.machine.reserved())
            .take_while(|level| level.intersects(first.allocation.used()))
            .filter(|level| !fixed_regs(function).intersects(level))
            .collect()
    }

    /// Allocates `function` with none of `excluded`, and finds lanes for its spilled scalars.
    fn without(
        &mut self,
        function: &dyn Function<F>,
        excluded: &UnitSet<F>,
    ) -> Result<Box<Attempt<F>>, Error<F>> {
        let has_lanes = self.machine.lanes().is_some();
        let mut terms = Terms { excluded: *excluded, set_aside: UnitSet::EMPTY, has_lanes };
        let mut count = 0;
        loop {
            let result = self.attempt(function, &terms);
            let Err(Error { kind: ErrorKind::NoLanes(needed), .. }) = result else { return result };
            if !terms.has_lanes {
                return result;
            }
            count = (count + 1).max(needed as usize);
            trace!("{count} vector registers are needed for the lanes of spilled scalars");
            self.set_aside(function, count, &mut terms);
            // While the mask stays as it is, a scalar can go to memory through the active lanes.
            if !terms.has_lanes && self.changes_mask(function)? {
                return result;
            }
        }
    }

    /// Sets the last `count` vector registers aside, or gives up lanes if there are not so many.
    fn set_aside(&self, function: &dyn Function<F>, count: usize, terms: &mut Terms<F>) {
        let machine = self.machine;
        let barred =
            terms.excluded | *machine.reserved() | fixed_regs(function) | clobbered(function);
        let order = machine.lanes().map_or(&[][..], |lanes| lanes.class.order_in(machine.mode()));
        let free = order.iter().rev().copied().filter(|reg| !barred.overlaps(*reg));
        let spare = Vec::from_iter(free.take(count));
        terms.has_lanes = spare.len() == count;
        terms.set_aside = if terms.has_lanes { spare[..].into() } else { UnitSet::EMPTY };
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
        let pools = self.pools_without(terms.excluded | terms.set_aside);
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
