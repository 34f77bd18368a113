//! This fails to build if anything that it uses brings in `std`, which has a panic handler too, or
//! `alloc`, which needs an allocator.

#![no_std]

use regdef::machine::Machine;
use regdef::{Copier, Move, UnitSet};
use regdef_targets::arm::{Arm, Class, Reg};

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
