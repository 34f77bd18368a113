//! Lays out a function's frame.
//!
//! The slots lie below the saves, so their offsets do not depend on what is saved.
//!
//! ```text
//!            growing down                   growing up
//!  higher    incoming arguments             outgoing arguments    <- sp
//!            what the call pushed           saves
//!            saves                          slots
//!            slots                          incoming arguments
//!  lower     outgoing arguments  <- sp
//! ```

use super::{Convention, FrameError, Layout, Stack};
use crate::existence::exists_in;
use crate::queries::nesting::whole_and_subs;
use crate::roles::Role;
use crate::{Register, RegisterFile, UnitSet};

/// What a function needs of its frame. Start from [`Needs::new`], and set the other fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Needs<F: RegisterFile> {
    /// The storage that it writes: with the frame pointer if it keeps one, and with what its calls
    /// clobber if they follow another convention.
    pub used: UnitSet<F>,
    /// Whether it calls.
    pub calls: bool,
    /// The largest [`stack_bytes`](super::Call::stack_bytes) of its calls.
    pub outgoing_bytes: u32,
    /// The `stack_bytes` of its own signature. Only a stack that grows up needs it.
    pub incoming_bytes: u32,
    /// Its spill slots and locals. [`Layout::push`] adds one, and gives its offset among them.
    pub slots: Layout,
}

impl<F: RegisterFile> Needs<F> {
    /// A function that writes `used`, makes no call and has nothing on the stack.
    pub fn new(used: impl Into<UnitSet<F>>) -> Self {
        let used = used.into();
        Self { used, calls: false, outgoing_bytes: 0, incoming_bytes: 0, slots: Layout::EMPTY }
    }
}

/// A function's frame. Offsets are from the stack pointer, once the prologue has moved it by
/// [`bytes`](Self::bytes). Outgoing arguments start at 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame<F: RegisterFile> {
    /// How far the prologue moves the stack pointer. Unless that is 0, it is then aligned.
    pub bytes: u32,
    /// The offset of the first slot.
    pub slots: i32,
    /// The offset of the incoming arguments: add that of a [`Place::Stack`](super::Place::Stack).
    /// This is where the caller's stack pointer stood, which DWARF calls the CFA.
    pub incoming: i32,
    /// The alignment of the slots, if the stack does not have it.
    ///
    /// After the saves, the prologue must then copy the stack pointer to the frame pointer, and
    /// round it away from the caller to this. The saves and the incoming arguments are at their
    /// offsets from the frame pointer, which is among the saves and must not be allocated.
    pub realign: Option<u32>,
    saves: Saves<F>,
    /// The offset of the first save.
    saves_offset: i32,
}

/// A register that the prologue stores and the epilogue loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Save<F: RegisterFile> {
    /// The register, at the width that the convention keeps.
    pub reg: F::Reg,
    /// Its offset from the stack pointer.
    pub offset: i32,
    /// Its offset from the caller's stack pointer, as `.cfi_offset` takes it.
    pub cfa_offset: i32,
    /// Its DWARF number.
    pub dwarf: Option<u32>,
}

impl<F: RegisterFile> Frame<F> {
    /// What the function must save, from the lowest address.
    pub fn saves(&self) -> impl Iterator<Item = Save<F>> + Clone {
        let mut area = Layout::EMPTY;
        self.saves.regs().map(move |reg| {
            let within = area.push(self.saves.room(reg)).expect("the saves should fit, as before");
            let offset = self.saves_offset + within as i32;
            let dwarf = reg.dwarf_in(self.saves.mode);
            Save { reg, offset, cfa_offset: offset - self.incoming, dwarf }
        })
    }
}

/// Chooses the registers to save.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Saves<F: RegisterFile> {
    listed: &'static [F::Reg],
    /// The return address and the frame pointer, where they must be kept and are not listed.
    unlisted: [Option<F::Reg>; 2],
    written: UnitSet<F>,
    max_align: u32,
    mode: F::Mode,
}

impl<F: RegisterFile> Saves<F> {
    fn regs(&self) -> impl Iterator<Item = F::Reg> + Clone {
        let all = self.listed.iter().chain(self.unlisted.iter().flatten());
        let kept = all.copied().filter(|reg| self.written.overlaps(*reg));
        kept.flat_map(|reg| existing_parts(reg, self.mode))
            .filter(|reg| self.written.overlaps(*reg))
    }

    fn room(&self, reg: F::Reg) -> Layout {
        let bytes = reg.bits().div_ceil(8);
        Layout { bytes, align: bytes.next_power_of_two().min(self.max_align) }
    }

    fn area(&self) -> Result<Layout, FrameError<F>> {
        let mut area = Layout::EMPTY;
        for reg in self.regs() {
            if reg.is_scalable() {
                return Err(FrameError::Scalable(reg));
            }
            area.push(self.room(reg)).ok_or(FrameError::TooLarge)?;
        }
        Ok(area)
    }
}

/// `reg` if `mode` has it, or else the largest of its sub-registers that the mode has.
fn existing_parts<R: Register>(
    reg: R,
    mode: <R::File as RegisterFile>::Mode,
) -> impl Iterator<Item = R> + Clone {
    let candidates = if exists_in(reg, mode) { 1 } else { usize::MAX };
    let existing = whole_and_subs(reg).take(candidates).filter(move |sub| exists_in(*sub, mode));
    existing.clone().filter(move |sub| !existing.clone().any(|other| other.has_sub_reg(*sub)))
}

impl<F: RegisterFile> Convention<F> {
    /// Lays out the frame of a function. `mode` gives the roles and the DWARF numbers, and nothing
    /// that it lacks is saved.
    ///
    /// # Errors
    ///
    /// If it is too large, its slots cannot be aligned, or a scalable register must be saved.
    pub fn frame(&self, needs: &Needs<F>, mode: F::Mode) -> Result<Frame<F>, FrameError<F>> {
        let aligns = [needs.slots.align, self.stack.align];
        if let Some(align) = aligns.into_iter().find(|align| !align.is_power_of_two()) {
            return Err(FrameError::Alignment(align));
        }
        let realign = Some(needs.slots.align).filter(|align| *align > self.stack.align);
        let saves = self.saves(needs, realign, mode)?;
        let area = saves.area()?;
        let is_bare = !needs.calls && area.bytes == 0 && needs.slots.bytes == 0;
        let offsets = match self.stack.grows_up {
            _ if is_bare && needs.outgoing_bytes == 0 => bare(&self.stack),
            true => upwards(&self.stack, needs, area),
            false => downwards(&self.stack, needs, area),
        };
        let Offsets { bytes, slots, saves: saves_offset, incoming } =
            offsets.ok_or(FrameError::TooLarge)?;
        Ok(Frame { bytes, slots, incoming, realign, saves, saves_offset })
    }

    fn saves(
        &self,
        needs: &Needs<F>,
        realign: Option<u32>,
        mode: F::Mode,
    ) -> Result<Saves<F>, FrameError<F>> {
        let return_address = Role::ReturnAddress.reg_in::<F::Reg>(mode);
        let frame_pointer = realign
            .map(|align| {
                Role::FramePointer.reg_in::<F::Reg>(mode).ok_or(FrameError::NoFramePointer(align))
            })
            .transpose()?;
        let mut written = needs.used;
        written.extend(return_address.filter(|_| needs.calls));
        written.extend(frame_pointer);
        written -= UnitSet::from(self.fixed);
        let listed = UnitSet::from(self.saved);
        let unlisted =
            [frame_pointer, return_address].map(|reg| reg.filter(|reg| !listed.covers(*reg)));
        Ok(Saves { listed: self.saved, unlisted, written, max_align: self.stack.align, mode })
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
