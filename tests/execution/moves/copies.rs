//! Trials of seeded parallel copies. What each must do follows from its transfers alone.

use super::instructions::{constant, is_stack_pointer};
use super::processor::{Processor, Trial};
use super::state::{State, members};
use crate::dice::Dice;
use regdef::behaviour::{self, is_tuple};
use regdef::machine::outermost;
use regdef::moves::{Mover, Place, Slot, Source, Spare, Transfer};
use regdef::prelude::*;
use regdef::roles::Role;
use regdef::views::View;
use regdef::{Unit, UnitSet};
use std::collections::BTreeMap;
use std::ops::Range;

pub const COPIES: usize = 1200;
const SPARE_STACK: Range<u32> = 256..1000;
/// Operands are among this many members of each class, so that transfers cross.
const FEW: usize = 4;

/// A transfer of a value of `class`.
#[derive(Clone, Copy)]
struct Drawn<F: RegisterFile> {
    dst: Place<F>,
    src: Source<F>,
    class: F::Class,
    /// Whether the bits around its destination must stay.
    is_exact: bool,
}

/// How many trials have what is easily missed.
#[derive(Debug, Default)]
pub struct Census {
    pub two_widths: usize,
    pub stack_pointer: usize,
    pub swapped_or_parked: usize,
}

struct Drawer<'a, F: RegisterFile> {
    dice: Dice,
    /// Each class, with the registers that trials may name. The first holds an address.
    classes: Vec<(F::Class, Vec<F::Reg>)>,
    /// The widest register that has each unit.
    holders: BTreeMap<Unit, F::Reg>,
    processor: &'a Processor<F>,
}

pub fn trials<F: RegisterFile>(
    processor: &Processor<F>,
    mover: &Mover<F>,
    classes: &[F::Class],
) -> (Vec<Trial<F>>, Census) {
    let (map, is_named) = (processor.map(), processor.usable());
    let regs = |class: &F::Class| {
        let is_usable =
            |reg: &F::Reg| is_named(*reg) && !reg.is_constant() && !is_stack_pointer(*reg);
        let mut regs = Vec::from_iter(class.members().iter().copied().filter(is_usable));
        regs.sort_by_key(|reg| reg.storage().next().map(|range| range.start));
        (*class, regs)
    };
    let classes = classes.iter().map(regs).collect();
    let owners = outermost::<F>().filter(|reg| View::of(*reg).is_none());
    let holders = owners.flat_map(|reg| reg.units().map(move |unit| (unit, reg))).collect();
    let mut drawer = Drawer { dice: Dice(65), classes, holders, processor };
    let borrowable = UnitSet::from_iter(drawer.classes.iter().flat_map(|(_, regs)| regs).copied());
    // In Thumb-1, only a tuple is wider than another register.
    let mut samples = drawer.classes.iter().map(|(_, regs)| regs[0]);
    let has_one_width = samples.all(|reg| is_tuple(reg) || reg.bits() == 32);
    let mut census = Census::default();
    let trial = |_| {
        let (drawn, scratch) = loop {
            let drawn = drawer.request();
            if let Some(scratch) = drawer.scratch(&drawn) {
                break (drawn, scratch);
            }
        };
        let transfers = Vec::from_iter(drawn.iter().map(|&Drawn { dst, src, class, is_exact }| {
            if is_exact {
                Transfer::new(dst, src)
            } else {
                Transfer::new(dst, src).with_class(class)
            }
        }));
        let story = String::from_iter(drawn.iter().map(|it| {
            format!("{:?} <- {:?} as {:?}, {}\n", it.dst, it.src, it.class, it.is_exact)
        }));
        let story = format!("{story}with {scratch:?}");
        let spare = Spare::NONE
            .with_scratch(&scratch[..])
            .with_borrowable(borrowable)
            .with_stack(SPARE_STACK);
        let steps =
            mover.plan(&transfers, &spare).unwrap_or_else(|error| panic!("{error}\n{story}"));

        let mut before = processor.random_state(&map, &mut drawer.dice);
        let srcs = Vec::from_iter(drawn.iter().filter_map(|it| it.src.reg()));
        let has_member_read = |whole: &F::Reg| srcs.iter().any(|src| whole.has_sub_reg(*src));
        let mut has_two_widths = has_one_width && srcs.iter().any(has_member_read);
        for src in srcs.iter().flat_map(|src| members(*src)).filter(|src| !is_stack_pointer(*src)) {
            has_two_widths |= srcs.iter().any(|other| other.has_sub_reg(src) && !is_tuple(*other));
            if !srcs.iter().any(|other| lies_above(*other, src)) {
                before.write(src.into(), &before.read(src.into()), 0);
            }
        }
        census.two_widths += usize::from(has_two_widths);
        census.stack_pointer +=
            usize::from(drawn.iter().any(|it| it.dst.reg().is_some_and(is_stack_pointer)));
        let is_detour = |dst: Place<F>| !drawn.iter().any(|it| overlap(it.dst, dst));
        census.swapped_or_parked +=
            usize::from(steps.iter().any(|step| step.by.is_swap() || is_detour(step.dst)));
        let after = [0, 0xff].map(|lost| drawer.expected(&drawn, &scratch, &before, lost));
        Trial { steps, before, after, story }
    };
    ((0..COPIES).map(trial).collect(), census)
}

/// Whether a write of `written` changes bits of `reg` that are not its own.
fn lies_above<R: Register>(reg: R, written: R) -> bool {
    behaviour::above(written).is_some_and(|above| {
        members(reg).iter().any(|member| {
            above.holder.overlaps(*member) && *member != written && !written.has_sub_reg(*member)
        })
    })
}

fn overlap<F: RegisterFile>(one: Place<F>, other: Place<F>) -> bool {
    match (one, other) {
        (Place::Reg(one), Place::Reg(other)) => one.overlaps(other),
        (Place::Slot(one), Place::Slot(other)) => one.overlaps(other),
        _ => false,
    }
}

impl<F: RegisterFile> Drawer<'_, F> {
    fn place(&mut self, nth: usize) -> Place<F> {
        let (class, regs) = &self.classes[nth];
        if regs[0].is_scalable() || self.dice.chance(75) {
            return self.dice.pick(&regs[..FEW.min(regs.len())]).into();
        }
        let bytes = class.bits() / 8;
        // Some slots are less aligned than their size, and overlap others.
        let step =
            if self.dice.chance(75) { bytes.next_power_of_two().min(16) } else { bytes.min(4) };
        Slot::new(step * self.dice.below(6) as u32, bytes).into()
    }

    fn request(&mut self) -> Vec<Drawn<F>> {
        let mut drawn = Vec::<Drawn<F>>::new();
        let has_stack_pointer = self.dice.chance(20);
        for turn in 0..2 + self.dice.below(7) {
            let is_pointer = has_stack_pointer && turn == 1;
            let nth = if is_pointer { 0 } else { self.dice.below(self.classes.len()) };
            let (class, regs) = self.classes[nth].clone();
            let dst = if is_pointer {
                Role::StackPointer.reg::<F::Reg>().unwrap().into()
            } else {
                self.place(nth)
            };
            let shape = |(class, regs): &(F::Class, Vec<F::Reg>)| {
                (
                    class.bits(),
                    regs[0].is_scalable(),
                    is_tuple(regs[0]) && regs[0].bits() > class.bits(),
                )
            };
            let alike = Vec::from_iter(
                (0..self.classes.len())
                    .filter(|other| shape(&self.classes[*other]) == shape(&self.classes[nth])),
            );
            let other = if self.dice.chance(60) { nth } else { self.dice.pick(&alike) };
            let is_read = |reg: &&F::Reg| {
                drawn
                    .iter()
                    .any(|it| it.src.reg().is_some_and(|src| src != **reg && src.overlaps(**reg)))
            };
            let src = match (self.dice.below(10), self.classes[other].1.iter().find(is_read)) {
                (0, _) if !regs[0].is_scalable() => {
                    Source::Constant(constant(&mut self.dice, class.bits()))
                }
                (1, _) if nth == 0 && !is_pointer => {
                    Role::StackPointer.reg::<F::Reg>().unwrap().into()
                }
                (2..6, Some(reg)) => (*reg).into(),
                _ => self.place(other).into(),
            };
            let is_narrow =
                [dst.reg(), src.reg()].into_iter().flatten().any(|reg| reg.bits() > class.bits());
            if !drawn.iter().any(|it| overlap(it.dst, dst)) {
                drawn.push(Drawn { dst, src, class, is_exact: !is_narrow && self.dice.chance(40) });
            }
        }
        drawn
    }

    fn holder(&self, reg: F::Reg) -> F::Reg {
        self.holders[&reg.units().next().unwrap()]
    }

    /// Often none. But nothing can be borrowed once the stack pointer is written, or for a scalable
    /// register. Such a request has no plan if its operands leave no register free.
    fn scratch(&mut self, drawn: &[Drawn<F>]) -> Option<Vec<F::Reg>> {
        let operands = UnitSet::<F>::from_iter(
            drawn.iter().flat_map(|it| [it.dst.reg(), it.src.reg()]).flatten(),
        );
        let mut scratch = Vec::new();
        for (nth, (class, regs)) in self.classes.iter().enumerate() {
            let needs_one = |it: &Drawn<F>| {
                nth == 0 && it.dst.reg().is_some_and(is_stack_pointer)
                    || it.class == *class && regs[0].is_scalable()
            };
            let is_free = |reg: &&F::Reg| {
                members(**reg).iter().all(|member| !operands.overlaps(self.holder(*member)))
            };
            let free = regs.iter().rev().find(is_free).copied();
            if drawn.iter().any(needs_one) {
                scratch.push(free?);
            } else {
                scratch.extend(free.filter(|_| self.dice.chance(12)));
            }
        }
        // Any vector move needs its type set first.
        let limited = self
            .processor
            .observed
            .iter()
            .filter(|observed| observed.limits.is_some_and(|(random, _)| random == 0));
        scratch.extend(limited.map(|observed| observed.reg));
        Some(scratch)
    }

    /// What the plan must make of `before`, with `lost` in each byte that it may change at will.
    fn expected(
        &self,
        drawn: &[Drawn<F>],
        scratch: &[F::Reg],
        before: &State<F>,
        lost: u8,
    ) -> State<F> {
        let mut after = before.clone();
        after.bytes[before.stack..][SPARE_STACK.start as usize..SPARE_STACK.end as usize]
            .fill(lost);
        let values = drawn.iter().filter(|it| !it.is_exact).filter_map(|it| it.dst.reg());
        let dead = Vec::from_iter(values.chain(scratch.iter().copied()).flat_map(members));
        for &reg in &dead {
            let holder = self.holder(reg);
            after.set(holder.into(), &[], lost);
            for (_, other) in
                holder.sub_regs().filter(|(_, sub)| !dead.iter().any(|reg| sub.overlaps(*reg)))
            {
                after.set(other.into(), &before.read(other.into()), 0);
            }
        }
        for &Drawn { dst, src, class, .. } in drawn {
            let pieces = |reg: Option<F::Reg>| {
                reg.filter(|reg| reg.bits() > class.bits()).map(members).filter(|all| all.len() > 1)
            };
            let share = |all: &[F::Reg]| class.bits() as usize / 8 / all.len();
            let mut value = match pieces(src.reg()) {
                Some(all) => all
                    .iter()
                    .flat_map(|reg| before.read((*reg).into())[..share(&all)].to_vec())
                    .collect(),
                None => before.read(src),
            };
            if !dst.reg().is_some_and(|reg| reg.is_scalable()) {
                value.truncate(class.bits() as usize / 8);
            }
            match pieces(dst.reg()) {
                Some(all) => all
                    .iter()
                    .zip(value.chunks(share(&all)))
                    .for_each(|(reg, bytes)| after.write((*reg).into(), bytes, lost)),
                None => after.write(dst, &value, lost),
            }
        }
        after
    }
}
