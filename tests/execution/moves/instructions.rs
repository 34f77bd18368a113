//! Trials of one instruction each, which must do just what it is declared to do.

use super::processor::{Processor, Trial};
use super::state::{STACK_BYTES, State, fill};
use crate::dice::Dice;
use regdef::moves::{Instruction, Mover, Place, Side, Slot, Source, Spare, Step, Transfer};
use regdef::prelude::*;
use regdef::roles::Role;

/// How many trials each instruction gets.
pub const ROUNDS: usize = 24;

pub fn trials<F: RegisterFile>(processor: &Processor<F>, all: &[Instruction<F>]) -> Vec<Trial<F>> {
    let mut dice = Dice(25);
    let mut trials = Vec::new();
    let (mut step, map) = (any_step(processor), processor.map());
    let addresses = Vec::from_iter(all.iter().copied().filter(Instruction::is_address));
    let mut unused = addresses.clone();
    for &by in all.iter().filter(|by| !by.is_address()) {
        let [dsts, srcs] =
            [by.dst(), by.src()].map(|side| choices(processor, &by, side, &mut dice));
        for round in 0..ROUNDS {
            let (dst, src) = loop {
                let pair = (dice.pick(&dsts).place().unwrap(), dice.pick(&srcs));
                if pair.0.reg().zip(pair.1.reg()).is_none_or(|(dst, src)| !dst.overlaps(src)) {
                    break pair;
                }
            };
            (step.dst, step.src, step.by) = (dst, src, by);
            let mut before = processor.random_state(&map, &mut dice);
            // Half of the sources are as a write leaves them.
            if let Some(src) = src.reg().filter(|src| round % 2 == 0 && !is_stack_pointer(*src)) {
                before.write(src.into(), &before.read(src.into()), 0);
            }
            let address = by.is_indirect().then(|| address(processor, &addresses, step, &mut dice));
            step.base = address.and_then(|address| address.dst.reg());
            unused.retain(|by| address.is_none_or(|address| address.by != *by));
            let after = [0, 0xff].map(|lost| {
                let mut before = before.clone();
                for reg in address.iter().flat_map(|it| [it.dst.reg(), it.temporary]).flatten() {
                    before.write(reg.into(), &[], lost);
                }
                declared(&step, &before, lost)
            });
            trials.push(Trial {
                steps: by.setup().into_iter().chain(address).chain([step]).collect(),
                before,
                after,
                story: format!("{by:?}"),
            });
        }
    }
    assert_eq!(unused, [], "each address should be run");
    trials
}

/// A step that gives the address of the slot of `access`, in a register that that does not name.
fn address<F: RegisterFile>(
    processor: &Processor<F>,
    addresses: &[Instruction<F>],
    access: Step<F>,
    dice: &mut Dice,
) -> Step<F> {
    let slot = access.slot().unwrap();
    let by =
        dice.pick(&Vec::from_iter(addresses.iter().copied().filter(|by| by.reaches_slot(slot))));
    let named = access.dst.reg().or(access.src.reg()).unwrap();
    let regs = choices(processor, &by, by.dst(), dice).into_iter().filter_map(Source::reg);
    let mut regs = Vec::from_iter(regs.filter(|reg| !reg.overlaps(named)));
    dice.shuffle(&mut regs);
    let mut step = access;
    (step.dst, step.src, step.by) = (regs[0].into(), slot.into(), by);
    (step.base, step.temporary) = (None, by.has_temporary().then_some(regs[1]));
    step
}

pub fn is_stack_pointer<R: Register>(reg: R) -> bool {
    Role::StackPointer.reg().is_some_and(|pointer| reg.overlaps(pointer))
}

/// A step to fill in, since only a plan can make one.
fn any_step<F: RegisterFile>(processor: &Processor<F>) -> Step<F> {
    let store = Instruction::store_constant(8, "");
    let transfer = Transfer::new(Slot::new(0, 1), Source::Constant(0));
    Mover::new([store], processor.mode).plan(&[transfer], &Spare::NONE).unwrap()[0]
}

/// Some operands that `by` takes on `side`.
fn choices<F: RegisterFile>(
    processor: &Processor<F>,
    by: &Instruction<F>,
    side: Side<F>,
    dice: &mut Dice,
) -> Vec<Source<F>> {
    let (bytes, is_usable) = (by.bits() / 8, processor.usable());
    match side {
        Side::Reg(class) => {
            let members = class.members().iter().copied();
            members.filter(|reg| by.takes(side, *reg) && is_usable(*reg)).map(Source::Reg).collect()
        }
        Side::Slot if by.has_scalable_slot() => {
            let areas = [0, 48].map(|start| Slot::scalable(start, STACK_BYTES as u32 / 4));
            let slots = areas
                .into_iter()
                .flat_map(|area| (0..area.bytes).filter_map(move |at| area.part(at, bytes)));
            let is_aligned = |slot: &Slot| slot.scaled_offset.is_multiple_of(bytes.min(8));
            slots
                .filter(|slot| by.reaches_slot(*slot) && is_aligned(slot))
                .map(Source::Slot)
                .collect()
        }
        Side::Slot => {
            let offsets = (0..=STACK_BYTES as u32 - bytes).filter(|offset| by.reaches(*offset));
            offsets.map(|offset| Slot::new(offset, bytes).into()).collect()
        }
        _ => {
            let constants = (0..ROUNDS).map(|_| constant(dice, by.bits())).chain([0]);
            constants.filter(|bits| by.can_write(*bits)).map(Source::Constant).collect()
        }
    }
}

/// An assembler has other instructions for small numbers and for negative ones.
pub fn constant(dice: &mut Dice, bits: u32) -> u128 {
    let random = (0..16).fold(0, |all, _| all << 8 | dice.below(256) as u128);
    let small = random >> dice.below(128);
    dice.pick(&[random, small, !small]) & u128::MAX >> 128u32.saturating_sub(bits)
}

/// What `step` is declared to make of `before`, with `lost` in each byte of which it says nothing.
fn declared<F: RegisterFile>(step: &Step<F>, before: &State<F>, lost: u8) -> State<F> {
    let Step { dst, src, by, .. } = *step;
    let mut after = before.clone();
    for reg in by.setup().iter().flat_map(|setup| setup.by.implicit()) {
        after.set(reg.into(), &[], lost);
    }
    let back = src.place().filter(|_| by.is_swap()).map(|src| (src, dst.into()));
    for (dst, src) in [(dst, src)].into_iter().chain(back) {
        let mut value = before.read(src);
        if !src.reg().is_some_and(|reg| reg.is_scalable()) {
            value.truncate(by.bits() as usize / 8);
        }
        if src.reg().is_some_and(|reg| by.needs_extension(reg) && !is_as_written(reg, before)) {
            value.fill(lost);
        }
        let rest = by.extension().map_or(lost, |rule| fill(rule, &value));
        if let (Some(class), Place::Reg(reg)) = (by.spoils(), dst) {
            after.write(class.starting_at(reg).unwrap().into(), &[], lost);
        }
        after.write(dst, &value, rest);
    }
    after
}

fn is_as_written<F: RegisterFile>(reg: F::Reg, state: &State<F>) -> bool {
    let mut written = state.clone();
    written.write(reg.into(), &state.read(reg.into()), 0);
    written.bytes == state.bytes
}
