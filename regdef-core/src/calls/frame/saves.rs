//! Chooses the registers that a function saves, and gives each its place.

use super::{Frame, Needs};
use crate::calls::{Convention, FrameError, Layout};
use crate::existence::exists_in;
use crate::queries::nesting::whole_and_subs;
use crate::roles::Role;
use crate::views::View;
use crate::{Register, RegisterFile, UnitSet};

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
        let Saves { record, mode, .. } = self.saves;
        let mut area = Layout::EMPTY;
        let others = self.saves.others().map(move |reg| {
            let within = area.push(self.saves.room(reg)).expect("the saves should fit, as before");
            (reg, self.saves_offset + within as i32)
        });
        let mut next = self.bytes as i32 - self.saves.record_bytes() as i32;
        let record = record.into_iter().flatten().map(move |reg| {
            let offset = next;
            next += bytes_of(reg) as i32;
            (reg, offset)
        });
        others.chain(record).map(move |(reg, offset)| Save {
            reg,
            offset,
            cfa_offset: offset - self.incoming,
            dwarf: reg.dwarf_in(mode),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Saves<F: RegisterFile> {
    listed: &'static [F::Reg],
    /// The frame pointer and the return address, where they must be kept and are not listed.
    unlisted: [Option<F::Reg>; 2],
    /// Those two, where they go at the top of the frame.
    record: [Option<F::Reg>; 2],
    pub reserved: &'static [F::Reg],
    written: UnitSet<F>,
    max_align: u32,
    pub mode: F::Mode,
}

impl<F: RegisterFile> Saves<F> {
    /// `kept` is the frame pointer, if the function has one.
    pub fn new(
        convention: &Convention<F>,
        needs: &Needs<F>,
        kept: Option<F::Reg>,
        mode: F::Mode,
    ) -> Self {
        let Convention { saved: listed, fixed, reserved, stack, .. } = *convention;
        let has_record = stack.record.is_some() && !stack.grows_up;
        let [frame_pointer, return_address] =
            [Role::FramePointer, Role::ReturnAddress].map(|role| role.reg_in::<F::Reg>(mode));
        let mut written = needs.used;
        written.extend(return_address.filter(|_| needs.calls || has_record && kept.is_some()));
        written.extend(kept);
        written -= UnitSet::from(fixed);
        let covered = UnitSet::from(listed);
        let unlisted = [kept, return_address].map(|reg| reg.filter(|reg| !covered.covers(*reg)));
        let max_align = stack.align;
        let mut saves =
            Self { listed, unlisted, record: [None; 2], reserved, written, max_align, mode };
        // The two lie as in a record even if the function has no frame pointer.
        let pair = [frame_pointer, return_address];
        let record = pair.map(|reg| saves.others().find(|other| Some(*other) == reg));
        if has_record && record[0].is_some() {
            saves.record = record;
        }
        saves
    }

    /// All but the record.
    fn others(&self) -> impl Iterator<Item = F::Reg> + Clone {
        let all = self.listed.iter().chain(self.unlisted.iter().flatten());
        let kept = all.copied().filter(|reg| self.written.overlaps(*reg));
        kept.flat_map(|reg| existing_parts(reg, self.mode))
            .filter(|reg| self.written.overlaps(*reg) && !self.record.contains(&Some(*reg)))
            .map(unmasked)
    }

    fn room(&self, reg: F::Reg) -> Layout {
        let bytes = bytes_of(reg);
        Layout { bytes, align: bytes.next_power_of_two().min(self.max_align) }
    }

    fn record_bytes(&self) -> u32 {
        self.record.into_iter().flatten().map(bytes_of).sum()
    }

    pub fn area(&self) -> Result<Layout, FrameError<F>> {
        let mut area = Layout::EMPTY;
        for reg in self.others().chain(self.record.into_iter().flatten()) {
            if reg.is_scalable() {
                return Err(FrameError::Scalable(reg));
            }
            area.push(self.room(reg)).ok_or(FrameError::TooLarge)?;
        }
        Ok(area)
    }
}

fn bytes_of<R: Register>(reg: R) -> u32 {
    reg.bits().div_ceil(8)
}

/// A view that masks a register is saved by saving that.
fn unmasked<R: Register>(reg: R) -> R {
    let owner = View::of(reg).map(|view| view.owner());
    owner.filter(|owner| owner.bits() == reg.bits()).unwrap_or(reg)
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
