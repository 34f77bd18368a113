//! The prologue and the epilogue, with the rules by which an unwinder undoes each of their steps.
//!
//! A large frame is opened in two moves, so that the saves are near the stack pointer:
//!
//! ```text
//! Grow(16)                       the CFA is sp + 16
//! Save s0 at 0, Save ra at 8     s0 is at CFA - 16, and ra at CFA - 8
//! SetFramePointer s0 = sp + 16   the CFA is s0
//! Grow(9000)
//! ```

use super::{Frame, Pointer, Save};
use crate::RegisterFile;
use crate::calls::Convention;
use crate::roles::Role;

/// A frame of fewer bytes is opened in one move. The loads and stores of any machine reach so far,
/// and so does the offset of a frame pointer in Windows's unwind codes.
const SMALL: u32 = 256;

/// One step of a prologue or an epilogue. Its offsets are from the stack pointer as it then stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FrameStep<F: RegisterFile> {
    /// Move the stack pointer so many bytes away from the caller.
    Grow(u32),
    /// Likewise, by so many times the scale.
    GrowScalable(u32),
    /// Round it away from the caller, to a multiple of this.
    Realign(u32),
    /// Move it so many bytes back.
    Shrink(u32),
    /// Touch each page that lies so far beyond it, the nearest first, as `__chkstk` does.
    Probe {
        /// How far.
        bytes: u32,
        /// How much further, for each step of the scale.
        scalable_bytes: u32,
    },
    /// Store a register.
    Save {
        /// The register.
        reg: F::Reg,
        /// Where it goes.
        offset: i32,
    },
    /// Load it again.
    Restore {
        /// The register.
        reg: F::Reg,
        /// Where it is.
        offset: i32,
    },
    /// `reg` becomes the stack pointer plus `offset`.
    SetFramePointer {
        /// The frame pointer.
        reg: F::Reg,
        /// What is added.
        offset: i32,
    },
    /// The stack pointer becomes `reg` plus `offset`.
    ResetStackPointer {
        /// The frame pointer.
        reg: F::Reg,
        /// What is added.
        offset: i32,
    },
    /// Return, or make a tail call.
    Return,
    /// No code: this rule holds from here on.
    Unwind(UnwindRule<F>),
}

/// Tells an unwinder how to find something of the caller's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UnwindRule<F: RegisterFile> {
    /// Its stack pointer, the CFA, is `reg` plus `offset`.
    Cfa {
        /// The stack pointer or the frame pointer.
        reg: F::Reg,
        /// What is added.
        offset: i32,
    },
    /// Its `reg` is on the stack.
    Saved {
        /// The register.
        reg: F::Reg,
        /// Its offset from the CFA.
        cfa_offset: i32,
    },
    /// This register has the caller's value again.
    Restored(F::Reg),
    /// Keep all the rules as they are now, for the code that follows an epilogue.
    Remember,
    /// Those hold again.
    Recall,
}

/// How far the stack pointer moves before the saves, and after them.
struct Moves {
    first: u32,
    rest: u32,
    /// Its offset in the frame, between the two.
    base: i32,
}

impl<F: RegisterFile> Convention<F> {
    /// The rules that hold at the first instruction of any function. A return address that the call
    /// has pushed is the saved program counter. A stack that grows up has no rules, here or in a frame.
    pub fn entry_rules(&self, mode: F::Mode) -> impl Iterator<Item = UnwindRule<F>> + use<F> {
        let offset = self.stack.pushed as i32;
        let cfa = Role::StackPointer.reg_in(mode).map(|reg| UnwindRule::Cfa { reg, offset });
        let counter = Role::ProgramCounter.reg_in(mode).filter(|_| offset > 0);
        let saved = counter.map(|reg| UnwindRule::Saved { reg, cfa_offset: -offset });
        let has_rules = !self.stack.grows_up;
        cfa.into_iter().chain(saved).filter(move |_| has_rules)
    }
}

impl<F: RegisterFile> Frame<F> {
    /// The steps that open the frame.
    pub fn prologue(&self) -> impl Iterator<Item = FrameStep<F>> + Clone {
        let Moves { first, rest, base } = self.moves();
        let scalable_bytes = self.scalable_bytes;
        let probe = |bytes: u32| {
            let bytes = bytes.saturating_add(self.realign.unwrap_or(0));
            self.must_probe.then_some(FrameStep::Probe { bytes, scalable_bytes })
        };
        let opening = [
            probe(first).filter(|_| rest == 0),
            (first > 0).then_some(FrameStep::Grow(first)),
            self.cfa_after(first, first),
        ];
        let saves = self.saves().flat_map(move |Save { reg, offset, cfa_offset, .. }| {
            let save = FrameStep::Save { reg, offset: offset - base };
            [Some(save), self.rule_for(reg, UnwindRule::Saved { reg, cfa_offset })]
        });
        let pointing = self.frame_pointer.into_iter().flat_map(move |pointer| {
            let Pointer { reg, offset, cfa_offset } = pointer;
            let set = FrameStep::SetFramePointer { reg, offset: offset - base };
            [set, FrameStep::Unwind(UnwindRule::Cfa { reg, offset: -cfa_offset })].map(Some)
        });
        let deepening = [
            probe(rest).filter(|_| rest > 0),
            (rest > 0).then_some(FrameStep::Grow(rest)),
            self.cfa_after(rest, self.bytes).filter(|_| self.frame_pointer.is_none()),
            (scalable_bytes > 0).then_some(FrameStep::GrowScalable(scalable_bytes)),
            self.realign.map(FrameStep::Realign),
        ];
        self.with_its_rules(opening.into_iter().chain(saves).chain(pointing).chain(deepening))
    }

    /// The steps that close it and return. After them, the rules are again those of the body.
    pub fn epilogue(&self) -> impl Iterator<Item = FrameStep<F>> + Clone {
        let Moves { first, rest, base } = self.moves();
        let has_fixed_size = self.realign.is_none() && self.scalable_bytes == 0;
        let to_the_saves = match self.frame_pointer.filter(|_| !has_fixed_size) {
            Some(Pointer { reg, offset, .. }) => {
                Some(FrameStep::ResetStackPointer { reg, offset: base - offset })
            }
            None => (rest > 0).then_some(FrameStep::Shrink(rest)),
        };
        let [remember, recall] = [UnwindRule::Remember, UnwindRule::Recall]
            .map(|rule| (self.bytes > 0).then_some(FrameStep::Unwind(rule)));
        // The frame pointer is about to be the caller's again.
        let cfa = self.cfa_at(first).filter(|_| rest > 0 || self.frame_pointer.is_some());
        let restores = self.saves().flat_map(move |Save { reg, offset, .. }| {
            let restore = FrameStep::Restore { reg, offset: offset - base };
            [Some(restore), self.rule_for(reg, UnwindRule::Restored(reg))]
        });
        let shrink = (first > 0).then_some(FrameStep::Shrink(first));
        let closing = [shrink, self.cfa_after(first, 0), Some(FrameStep::Return), recall];
        self.with_its_rules(
            [remember, to_the_saves, cfa].into_iter().chain(restores).chain(closing),
        )
    }

    fn with_its_rules(
        &self,
        steps: impl Iterator<Item = Option<FrameStep<F>>> + Clone,
    ) -> impl Iterator<Item = FrameStep<F>> + Clone {
        steps.flatten().filter(|step| !self.stack.grows_up || !matches!(step, FrameStep::Unwind(_)))
    }

    fn moves(&self) -> Moves {
        let Self { bytes, stack, frame_pointer, .. } = *self;
        if stack.grows_up {
            // Its loads and stores take no negative offsets.
            let rest = if self.calls || frame_pointer.is_some() { bytes } else { 0 };
            return Moves { first: 0, rest, base: self.incoming };
        }
        let is_at_once = match frame_pointer {
            Some(_) => stack.record.is_none(),
            None => stack.opens_at_once,
        };
        let rest = match self.saves().next() {
            Some(lowest) if bytes >= SMALL && !is_at_once => {
                lowest.offset as u32 / stack.align * stack.align
            }
            _ => 0,
        };
        Moves { first: bytes - rest, rest, base: rest as i32 }
    }

    /// The rule for a stack pointer that is `depth` bytes into the frame.
    fn cfa_at(&self, depth: u32) -> Option<FrameStep<F>> {
        let reg = Role::StackPointer.reg_in(self.saves.mode)?;
        let offset = (depth + self.stack.pushed) as i32;
        Some(FrameStep::Unwind(UnwindRule::Cfa { reg, offset }))
    }

    /// The same rule as `cfa_at`, but only if the stack pointer has `moved`.
    fn cfa_after(&self, moved: u32, depth: u32) -> Option<FrameStep<F>> {
        self.cfa_at(depth).filter(|_| moved > 0)
    }

    /// `rule`, unless `reg` is reserved and has no role. Unwinders know no such register as `MXCSR`.
    fn rule_for(&self, reg: F::Reg, rule: UnwindRule<F>) -> Option<FrameStep<F>> {
        let roles = [Role::FramePointer, Role::ReturnAddress];
        let has_role = roles.into_iter().any(|role| role.reg_in(self.saves.mode) == Some(reg));
        (has_role || !self.saves.reserved.contains(&reg)).then_some(FrameStep::Unwind(rule))
    }
}
