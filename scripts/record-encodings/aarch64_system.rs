//! Instructions that name AArch64's system registers.

use crate::assembler::{Assembler, bits};
use regdef_targets::aarch64_system::Class;

pub fn record() -> String {
    let mut a64 = Assembler::new("aarch64", "+all");
    a64.record(Class::SystemRegs.members(), |reg| format!("mrs x0, {reg}"), bits(5..21));
    a64.lines
}
