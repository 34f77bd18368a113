//! This fails to build if anything that it uses brings in `std`, which has a panic handler too, or
//! `alloc`, which needs an allocator.

#![no_std]

use core::fmt::{self, Write};
use regdef::calls::{Needs, Signature};
use regdef::machine::Machine;
use regdef::operands::Syntax;
use regdef::{Copier, Move, UnitSet};
use regdef_targets::arm::abi::AAPCS_VFP;
use regdef_targets::arm::{Arm, Class, Mode, Reg};

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}

/// The moves that it takes to copy the register called `text` to the first free one.
pub fn moves_to_copy(text: &str) -> Option<usize> {
    let from: Reg = text.parse().ok()?;
    let to = from.base_class()?.first_free(&UnitSet::from_iter([from]))?;
    Some(Copier::<Arm>::new(&[Move::within(Class::DPR)]).copy(to, from).ok()?.count())
}

/// The status of a machine that has just been reset, after a write of its `flags`.
pub fn status_with(flags: u32) -> u32 {
    let mut cpu = const { Machine::<Arm>::new() };
    cpu.write(Reg::APSR_NZCV, flags);
    cpu.read(Reg::CPSR)
}

/// Writes the operand at the front of `line` as its class does, or else why there is none.
pub fn reprint_operand(class: Class, line: &str, to: &mut dyn Write) -> fmt::Result {
    let syntax = Syntax::new(class, Mode::DEFAULT);
    match syntax.read(line) {
        Ok(read) => write!(to, "{:>20}", syntax.display(read.reg).with_suffix(read.suffix)),
        Err(error) => write!(to, "{:?}: {error}", error.span()),
    }
}

/// Writes the register list at the front of `line` in its short form, and gives its mask.
pub fn reprint_list(line: &str, to: &mut dyn Write) -> Option<u128> {
    let syntax = Syntax::new(Class::GPR, Mode::DEFAULT);
    let regs = syntax.read_list(line).ok()?.regs;
    write!(to, "{}", syntax.display_list(&regs)).ok()?;
    syntax.list_to_mask(&regs).ok()
}

/// The size of the frame of a function that makes one call of `signature`.
pub fn frame_for(signature: &Signature<'_>) -> Option<u32> {
    let mut needs = Needs::new(UnitSet::EMPTY);
    needs.calls = true;
    needs.outgoing_bytes = AAPCS_VFP.place(signature, |_| ()).ok()?.stack_bytes;
    Some(AAPCS_VFP.frame(&needs, Mode::DEFAULT).ok()?.bytes)
}
