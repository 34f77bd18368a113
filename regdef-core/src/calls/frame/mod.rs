//! Lays out a function's frame.
//!
//! The slots lie below the saves, so their offsets do not depend on what is saved.
//!
//! ```text
//!            growing down                   growing up
//!  higher    incoming arguments             outgoing arguments    <- sp
//!            what the call pushed           saves
//!            the frame record               slots
//!            other saves                    incoming arguments
//!            scalable slots
//!            slots
//!  lower     outgoing arguments  <- sp
//! ```

mod saves;
mod steps;

pub use saves::Save;
pub use steps::{FrameStep, UnwindRule};

use super::{Convention, FrameError, Layout, Record, Stack};
use crate::moves::Slot;
use crate::roles::Role;
use crate::{RegisterFile, UnitSet};
use saves::Saves;

/// What a function needs of its frame. Start from [`Needs::new`], and set the other fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Needs<F: RegisterFile> {
    /// The storage that it writes, with what its calls clobber if they follow another convention.
    pub used: UnitSet<F>,
    /// Whether it calls.
    pub calls: bool,
    /// What it does with the register that has the role of frame pointer.
    pub frame_pointer: FramePointer,
    /// The largest [`stack_bytes`](super::Call::stack_bytes) of its calls.
    pub outgoing_bytes: u32,
    /// The `stack_bytes` of its own signature. Only a stack that grows up needs it.
    pub incoming_bytes: u32,
    /// Its spill slots and locals. [`Layout::push`] adds one, and gives its offset among them.
    pub slots: Layout,
    /// The [area](Slot::scalable) of its scalable slots, which must start after the others.
    pub scalable: Option<Slot>,
}

impl<F: RegisterFile> Needs<F> {
    /// A function that writes `used`, makes no call and has nothing on the stack.
    pub fn new(used: impl Into<UnitSet<F>>) -> Self {
        Self {
            used: used.into(),
            calls: false,
            frame_pointer: FramePointer::Optional,
            outgoing_bytes: 0,
            incoming_bytes: 0,
            slots: Layout::EMPTY,
            scalable: None,
        }
    }
}

/// What a function does with the register that has the role of frame pointer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FramePointer {
    /// It has a frame pointer only if its frame or its platform needs one.
    #[default]
    Optional,
    /// It has one in any case.
    Kept,
    /// It keeps values there, so a frame that needs a frame pointer is an error.
    Allocated,
}

/// A function's frame. Offsets are from the stack pointer, once the [`prologue`](Self::prologue) has
/// moved it by [`bytes`](Self::bytes). Outgoing arguments start at 0.
///
/// A frame that is realigned or has scalable slots then moves it again. The slots and the outgoing
/// arguments go with it, and the rest is found from the [`frame_pointer`](Self::frame_pointer).
///
/// On a stack that grows up, a function with no calls and no frame pointer leaves the stack pointer
/// where it is. Take [`incoming`](Self::incoming) from each offset then.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame<F: RegisterFile> {
    /// How far the prologue moves the stack pointer. Unless that is 0, it is then aligned.
    pub bytes: u32,
    /// How much further it moves it, for each step of the scale.
    pub scalable_bytes: u32,
    /// The offset of the first slot.
    pub slots: i32,
    /// The offset of the incoming arguments: add that of a [`Place::Stack`](super::Place::Stack).
    /// This is where the caller's stack pointer stood, which DWARF calls the CFA.
    pub incoming: i32,
    /// The alignment of the slots, if the stack does not have it. The prologue then rounds the stack
    /// pointer to this, away from the caller.
    pub realign: Option<u32>,
    /// Its frame pointer, if it has one. That must not be allocated.
    pub frame_pointer: Option<Pointer<F>>,
    /// Whether it could reach past the stack's [guard](Stack::guard_bytes), so that its prologue must
    /// touch each page in turn.
    pub must_probe: bool,
    calls: bool,
    stack: Stack,
    saves: Saves<F>,
    /// The offset of the first save.
    saves_offset: i32,
}

/// Where a function's frame pointer points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Pointer<F: RegisterFile> {
    /// The register.
    pub reg: F::Reg,
    /// The offset in the frame. Take it from that of a save or an incoming argument.
    pub offset: i32,
    /// The offset from the caller's stack pointer.
    pub cfa_offset: i32,
}

impl<F: RegisterFile> Convention<F> {
    /// Lays out the frame of a function. `mode` gives the roles and the DWARF numbers, and nothing
    /// that it lacks is saved.
    ///
    /// # Errors
    ///
    /// If it is too large, it needs a frame pointer that it cannot have, or a scalable register
    /// must be saved.
    pub fn frame(&self, needs: &Needs<F>, mode: F::Mode) -> Result<Frame<F>, FrameError<F>> {
        let stack = self.stack;
        let aligns = [needs.slots.align, stack.align];
        if let Some(align) = aligns.into_iter().find(|align| !align.is_power_of_two()) {
            return Err(FrameError::Alignment(align));
        }
        let realign = Some(needs.slots.align).filter(|align| *align > stack.align);
        let scalable_bytes = needs.scalable.map_or(0, |area| area.bytes);
        let scalable_bytes =
            scalable_bytes.checked_next_multiple_of(stack.align).ok_or(FrameError::TooLarge)?;
        let frame_pointer = self.frame_pointer(needs, realign, mode)?;
        let saves = Saves::new(self, needs, frame_pointer, mode);
        let area = saves.area()?;
        let is_bare = !needs.calls && area.bytes == 0 && needs.slots.bytes == 0;
        let Offsets { bytes, slots, saves: saves_offset, incoming } = match stack.grows_up {
            _ if is_bare && needs.outgoing_bytes == 0 && needs.scalable.is_none() => bare(&stack),
            true => upwards(&stack, needs, area),
            false => downwards(&stack, needs, area),
        }
        .ok_or(FrameError::TooLarge)?;
        let slots_end = i64::from(slots) + i64::from(needs.slots.bytes);
        if needs.scalable.is_some_and(|area| stack.grows_up || i64::from(area.offset) < slots_end) {
            return Err(FrameError::ScalableArea);
        }
        let depth = u64::from(bytes) + u64::from(stack.pushed) + u64::from(realign.unwrap_or(0));
        let reaches = |guard: u32| depth >= guard.into() || scalable_bytes > 0;
        let mut frame = Frame {
            bytes,
            scalable_bytes,
            slots,
            incoming,
            realign,
            frame_pointer: None,
            must_probe: stack.guard_bytes.is_some_and(reaches),
            calls: needs.calls,
            stack,
            saves,
            saves_offset,
        };
        frame.frame_pointer = frame_pointer.map(|reg| frame.pointer(reg));
        Ok(frame)
    }

    /// The frame pointer, if the function is to have one.
    fn frame_pointer(
        &self,
        needs: &Needs<F>,
        realign: Option<u32>,
        mode: F::Mode,
    ) -> Result<Option<F::Reg>, FrameError<F>> {
        let is_needed = realign.is_some()
            || needs.scalable.is_some()
            || needs.frame_pointer == FramePointer::Kept
            || needs.calls && self.stack.demands_record;
        let Some(reg) = Role::FramePointer.reg_in::<F::Reg>(mode) else {
            let error = realign.map_or(FrameError::NoRole, FrameError::NoFramePointer);
            return if is_needed { Err(error) } else { Ok(None) };
        };
        if needs.frame_pointer == FramePointer::Allocated {
            return if is_needed { Err(FrameError::Allocated(reg)) } else { Ok(None) };
        }
        // If the register is never allocated, a function that writes it must be using it as its
        // frame pointer.
        let is_set_aside = self.stack.grows_up || self.reserved_units().covers(reg);
        Ok(Some(reg).filter(|reg| is_needed || is_set_aside && needs.used.overlaps(*reg)))
    }
}

impl<F: RegisterFile> Frame<F> {
    fn pointer(&self, reg: F::Reg) -> Pointer<F> {
        let offset = match self.stack.record {
            _ if self.stack.grows_up => self.incoming,
            Some(Record::BelowPointer) => self.incoming,
            Some(Record::AtPointer) => {
                self.saves().find(|save| save.reg == reg).map_or(0, |save| save.offset)
            }
            None => 0,
        };
        Pointer { reg, offset, cfa_offset: offset - self.incoming }
    }
}

struct Offsets {
    bytes: u32,
    slots: i32,
    saves: i32,
    incoming: i32,
}

/// A function with nothing of its own on the stack leaves the pointer where it is.
fn bare(stack: &Stack) -> Option<Offsets> {
    let pushed = i32::try_from(stack.pushed).ok()?;
    let incoming = if stack.grows_up { 0 } else { pushed };
    Some(Offsets { bytes: 0, slots: 0, saves: 0, incoming })
}

fn downwards<F: RegisterFile>(stack: &Stack, needs: &Needs<F>, saves: Layout) -> Option<Offsets> {
    let shadow = if needs.calls { stack.shadow } else { 0 };
    let mut frame = Layout { bytes: needs.outgoing_bytes.max(shadow), align: 1 };
    let slots = frame.push(needs.slots)?;
    frame.bytes = frame.bytes.max(needs.scalable.map_or(0, |area| area.offset));
    frame.push(saves)?;
    frame.push(Layout { bytes: stack.pushed, align: 1 })?;
    let incoming = frame.push(Layout { bytes: 0, align: stack.align })?;
    let bytes = incoming - stack.pushed;
    // As high as they can be, so that a prologue may push them.
    let saves = (bytes - saves.bytes) / saves.align * saves.align;
    Some(Offsets { bytes, slots: slots as i32, saves: saves as i32, incoming: incoming as i32 })
}

fn upwards<F: RegisterFile>(stack: &Stack, needs: &Needs<F>, saves: Layout) -> Option<Offsets> {
    let mut frame = Layout { bytes: needs.incoming_bytes.max(stack.shadow), align: 1 };
    let slots = frame.push(needs.slots)?;
    // The slots go up with a realigned stack pointer, and the saves stay.
    frame.push(Layout { bytes: needs.slots.align.saturating_sub(stack.align), align: 1 })?;
    let saves = frame.push(saves)?;
    let bytes = frame.push(Layout { bytes: 0, align: stack.align.max(needs.slots.align) })?;
    let incoming = -(bytes as i32);
    Some(Offsets {
        bytes,
        slots: incoming + slots as i32,
        saves: incoming + saves as i32,
        incoming,
    })
}
