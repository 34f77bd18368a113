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
    for &by in all {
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
            let after = [0, 0xff].map(|lost| declared(&step, &before, lost));
            trials.push(Trial {
                steps: by.setup().into_iter().chain([step]).collect(),
                before,
                after,
                story: format!("{by:?}"),
            });
        }
    }
    trials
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
        Side::Slot => {
            let offsets = (0..=STACK_BYTES as u32 - bytes).filter(|offset| by.reaches(*offset));
            offsets.map(|offset| Slot::new(offset, bytes).into()).collect()
        }
        _ => {
            let constants = (0..ROUNDS).map(|_| constant(dice, by.bits())).chain([0]);
            constants.filter(|bits| by.writes(*bits)).map(Source::Constant).collect()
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
