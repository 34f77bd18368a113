//! Runs a prologue and an epilogue on numbers, and unwinds after each step, as a signal's handler may.

use regdef::calls::{Convention, FrameStep, Needs, Stack, UnwindRule};
use regdef::prelude::*;
use regdef::roles::Role;
use std::collections::BTreeMap;

struct Run<F: RegisterFile> {
    /// The registers that no longer have their caller's values, or that are pointers.
    values: BTreeMap<F::Reg, i64>,
    /// Whose value from the caller each address has.
    stack: BTreeMap<i64, F::Reg>,
    /// The furthest that has been touched.
    touched: i64,
    cfa: (F::Reg, i32),
    saved: BTreeMap<F::Reg, i32>,
}

pub fn assert_unwinds_at_every_step<F: RegisterFile>(
    convention: &Convention<F>,
    needs: &Needs<F>,
    caller_sp: i64,
) {
    let (stack, frame) = (convention.stack, convention.frame(needs, FileMode::DEFAULT).unwrap());
    let sp: F::Reg = Role::StackPointer.reg().unwrap();
    let entry_sp = caller_sp - i64::from(stack.pushed);
    let cfa = match convention.entry_rules(FileMode::DEFAULT).next() {
        Some(UnwindRule::Cfa { reg, offset }) => (reg, offset),
        _ => (sp, 0),
    };
    let values = [(sp, entry_sp)].into();
    let mut run = Run::<F> { values, stack: [].into(), touched: entry_sp, cfa, saved: [].into() };

    let has_rule =
        |reg: F::Reg| !convention.reserved.contains(&reg) || Role::FramePointer.reg() == Some(reg);
    let assert_unwinds = |run: &Run<F>| {
        if stack.grows_up {
            return;
        }
        assert_eq!(run.values[&run.cfa.0] + i64::from(run.cfa.1), caller_sp);
        for (reg, offset) in &run.saved {
            assert_eq!(run.stack.get(&(caller_sp + i64::from(*offset))), Some(reg));
        }
        let changed = run.values.keys().filter(|reg| **reg != sp && has_rule(**reg));
        assert!(changed.into_iter().all(|reg| run.saved.contains_key(reg)));
        assert!(
            stack.guard_bytes.is_none_or(|guard| run.touched - run.values[&sp] <= guard.into())
        );
    };
    let follow = |run: &mut Run<F>, steps: &mut dyn Iterator<Item = FrameStep<F>>| {
        for step in steps {
            if !matches!(step, FrameStep::Unwind(_)) {
                assert_unwinds(run);
            }
            run.step(step, sp, &stack);
        }
        assert_unwinds(run);
    };
    follow(&mut run, &mut frame.prologue());
    if let Some(pointer) = frame.frame_pointer {
        assert_eq!(run.values[&pointer.reg], caller_sp + i64::from(pointer.cfa_offset));
    }
    let has_stayed = stack.grows_up && !needs.calls && frame.frame_pointer.is_none();
    let slots =
        run.values[&sp] + i64::from(frame.slots - if has_stayed { frame.incoming } else { 0 });
    assert!(
        frame.realign.is_some() || slots == caller_sp + i64::from(frame.slots - frame.incoming)
    );
    assert!(needs.slots.bytes == 0 || slots % i64::from(needs.slots.align) == 0);
    for save in frame.saves() {
        run.values.entry(save.reg).or_insert(-1);
    }
    follow(&mut run, &mut frame.epilogue().take_while(|step| *step != FrameStep::Return));
    assert!(run.values == [(sp, entry_sp)].into() && run.saved.is_empty());
}

impl<F: RegisterFile> Run<F> {
    fn step(&mut self, step: FrameStep<F>, sp: F::Reg, stack: &Stack) {
        let Stack { grows_up, opens_at_once, .. } = *stack;
        let (mut top, away) = (self.values[&sp], if grows_up { 1 } else { -1 });
        match step {
            FrameStep::Grow(bytes) | FrameStep::GrowScalable(bytes) => {
                top += away * i64::from(bytes)
            }
            FrameStep::Shrink(bytes) => top -= away * i64::from(bytes),
            FrameStep::Realign(align) => top += away * (-away * top).rem_euclid(align.into()),
            FrameStep::ResetStackPointer { reg, offset } => {
                top = self.values[&reg] + i64::from(offset)
            }
            FrameStep::Probe { bytes, .. } => self.touched = top - i64::from(bytes),
            FrameStep::SetFramePointer { reg, offset } => {
                _ = self.values.insert(reg, top + i64::from(offset))
            }
            FrameStep::Save { reg, offset } => {
                assert!(
                    !self.values.contains_key(&reg)
                        && offset >= 0
                        && (grows_up || opens_at_once || offset < 256)
                );
                self.stack.insert(top + i64::from(offset), reg);
            }
            FrameStep::Restore { reg, offset } => {
                assert_eq!(self.stack.get(&(top + i64::from(offset))), Some(&reg));
                self.values.remove(&reg);
            }
            FrameStep::Unwind(UnwindRule::Cfa { reg, offset }) => self.cfa = (reg, offset),
            FrameStep::Unwind(UnwindRule::Saved { reg, cfa_offset }) => {
                _ = self.saved.insert(reg, cfa_offset)
            }
            FrameStep::Unwind(UnwindRule::Restored(reg)) => _ = self.saved.remove(&reg),
            FrameStep::Unwind(UnwindRule::Remember | UnwindRule::Recall) | FrameStep::Return => {}
            other => unreachable!("{other:?}"),
        }
        self.values.insert(sp, top);
        // A signal's handler overwrites what lies beyond the stack pointer.
        self.stack.retain(|address, _| grows_up || *address >= top);
    }
}
