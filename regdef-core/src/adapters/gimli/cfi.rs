//! Writes unwind rules as DWARF's call frame information.

use super::{Error, to_gimli};
use crate::RegisterFile;
use crate::calls::{Convention, UnwindRule};
use crate::roles::Role;
use gimli::write::{CallFrameInstruction, CommonInformationEntry};
use gimli::{Encoding, Format};

/// The entry of `.eh_frame` or `.debug_frame` that all functions of `convention` share.
///
/// # Errors
///
/// If the stack grows up, or the stack pointer or the return address has no role, or no DWARF number.
pub fn common_information_entry<F: RegisterFile>(
    convention: &Convention<F>,
    mode: F::Mode,
) -> Result<CommonInformationEntry, Error<F::Reg>> {
    if convention.stack.grows_up {
        return Err(Error::GrowsUp);
    }
    let role = |role: Role| role.reg_in::<F::Reg>(mode);
    let return_address = role(Role::ReturnAddress).or(role(Role::ProgramCounter));
    let return_address = role(Role::StackPointer).and(return_address).ok_or(Error::NoRole)?;
    let address_size = convention.types.pointer_bytes as u8;
    let encoding = Encoding { address_size, format: Format::Dwarf32, version: 1 };
    // Any offset is a multiple of these, and the usual ones are short.
    let (code_factor, data_factor) = (1, -1);
    let column = to_gimli(return_address, mode)?;
    let mut entry = CommonInformationEntry::new(encoding, code_factor, data_factor, column);
    for rule in convention.entry_rules(mode) {
        entry.add_instruction(call_frame_instruction(rule, mode)?);
    }
    Ok(entry)
}

/// `rule`, for a function's entry. Add it at the offset that the code has reached.
///
/// # Errors
///
/// If its register has no DWARF number.
pub fn call_frame_instruction<F: RegisterFile>(
    rule: UnwindRule<F>,
    mode: F::Mode,
) -> Result<CallFrameInstruction, Error<F::Reg>> {
    Ok(match rule {
        UnwindRule::Cfa { reg, offset } => CallFrameInstruction::Cfa(to_gimli(reg, mode)?, offset),
        UnwindRule::Saved { reg, cfa_offset } => {
            CallFrameInstruction::Offset(to_gimli(reg, mode)?, cfa_offset)
        }
        UnwindRule::Remember => CallFrameInstruction::RememberState,
        UnwindRule::Recall => CallFrameInstruction::RestoreState,
        UnwindRule::Restored(reg) => CallFrameInstruction::Restore(to_gimli(reg, mode)?),
    })
}
