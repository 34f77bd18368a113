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

/// A frame of fewer bytes is opened in one move. The loads and stores of any machine reach so far.
const SMALL: u32 = 512;

/// One step of a prologue or an epilogue. Its offsets are from the stack pointer as it then stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    /// No code: this rule holds from here on.
    Unwind(UnwindRule<F>),
}

/// Tells an unwinder how to find something of the caller's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
}

impl<F: RegisterFile> Convention<F> {
    /// The rules that hold at the first instruction of any function. A return address that the call
    /// has pushed is the saved program counter.
    pub fn entry_rules(&self, mode: F::Mode) -> impl Iterator<Item = UnwindRule<F>> + use<F> {
        let offset = self.stack.pushed as i32;
        let cfa = Role::StackPointer.reg_in(mode).map(|reg| UnwindRule::Cfa { reg, offset });
        let counter = Role::ProgramCounter.reg_in(mode).filter(|_| offset > 0);
        cfa.into_iter().chain(counter.map(|reg| UnwindRule::Saved { reg, cfa_offset: -offset }))
    }
}

impl<F: RegisterFile> Frame<F> {
    /// The steps that open the frame.
    pub fn prologue(&self) -> impl Iterator<Item = FrameStep<F>> + Clone {
        let (first, rest) = self.moves();
        let opening = [(first > 0).then_some(FrameStep::Grow(first)), self.cfa_after(first, first)];
        let saves = self.saves().flat_map(move |Save { reg, offset, cfa_offset, .. }| {
            let save = FrameStep::Save { reg, offset: offset - rest as i32 };
            [Some(save), self.rule_for(reg, UnwindRule::Saved { reg, cfa_offset })]
        });
        let pointing = self.frame_pointer.into_iter().flat_map(move |pointer| {
            let Pointer { reg, offset, cfa_offset } = pointer;
            let set = FrameStep::SetFramePointer { reg, offset: offset - rest as i32 };
            [set, FrameStep::Unwind(UnwindRule::Cfa { reg, offset: -cfa_offset })].map(Some)
        });
        let scalable_bytes = self.scalable_bytes;
        let bytes = rest.saturating_add(self.realign.unwrap_or(0));
        let deepening = [
            self.must_probe.then_some(FrameStep::Probe { bytes, scalable_bytes }),
            (rest > 0).then_some(FrameStep::Grow(rest)),
            self.cfa_after(rest, self.bytes).filter(|_| self.frame_pointer.is_none()),
            (scalable_bytes > 0).then_some(FrameStep::GrowScalable(scalable_bytes)),
            self.realign.map(FrameStep::Realign),
        ];
        opening.into_iter().chain(saves).chain(pointing).chain(deepening).flatten()
    }

    /// The steps that close it, up to the return.
    pub fn epilogue(&self) -> impl Iterator<Item = FrameStep<F>> + Clone {
        let (first, rest) = self.moves();
        let has_fixed_size = self.realign.is_none() && self.scalable_bytes == 0;
        let to_the_saves = match self.frame_pointer.filter(|_| !has_fixed_size) {
            Some(Pointer { reg, offset, .. }) => {
                Some(FrameStep::ResetStackPointer { reg, offset: rest as i32 - offset })
            }
            None => (rest > 0).then_some(FrameStep::Shrink(rest)),
        };
        // The frame pointer is about to be the caller's again.
        let cfa = self.cfa_at(first).filter(|_| rest > 0 || self.frame_pointer.is_some());
        let restores = self.saves().flat_map(move |Save { reg, offset, .. }| {
            let restore = FrameStep::Restore { reg, offset: offset - rest as i32 };
            [Some(restore), self.rule_for(reg, UnwindRule::Restored(reg))]
        });
        let closing = [(first > 0).then_some(FrameStep::Shrink(first)), self.cfa_after(first, 0)];
        [to_the_saves, cfa].into_iter().chain(restores).chain(closing).flatten()
    }

    /// How far the stack pointer moves before the saves, and after them.
    fn moves(&self) -> (u32, u32) {
        if self.stack.grows_up || self.bytes < SMALL && !self.must_probe {
            return (self.bytes, 0);
        }
        let rest = match self.saves().next() {
            Some(lowest) => lowest.offset as u32 / self.stack.align * self.stack.align,
            None => self.bytes,
        };
        (self.bytes - rest, rest)
    }

    /// The rule for a stack pointer that is `depth` bytes into the frame.
    fn cfa_at(&self, depth: u32) -> Option<FrameStep<F>> {
        let reg = Role::StackPointer.reg_in(self.saves.mode)?;
        let (depth, pushed) = (depth as i32, self.stack.pushed as i32);
        let offset = if self.stack.grows_up { -depth } else { depth + pushed };
        Some(FrameStep::Unwind(UnwindRule::Cfa { reg, offset }))
    }

    /// Likewise, unless it has not `moved`.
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
