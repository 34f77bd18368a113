//! Instructions that name AArch64's system registers.

use crate::assembler::{Assembler, bits};
use crate::tool;
use regdef_targets::aarch64_system::{Class, Reg};
use std::collections::BTreeMap;

pub fn record() -> String {
    let mut a64 = Assembler::new("aarch64", "+all");
    let names = names();
    let is_write_only = |reg: Reg| names.contains(&format!(" msr {reg}\n"));
    let instruction = |reg| match is_write_only(reg) {
        true => format!("msr {reg}, x0"),
        false => format!("mrs x0, {reg}"),
    };
    a64.record(Class::SystemRegs.members(), instruction, bits(5..21));
    a64.lines
}

/// Every name that the disassembler has for an operand of `mrs` or `msr`. A line is the encoding, the
/// instructions that have it under that name, and the name.
pub fn names() -> String {
    let mut names = BTreeMap::<(u32, String), Vec<&str>>::new();
    for (mnemonic, opcode, operand) in [("mrs", 0xd520_0000, 1), ("msr", 0xd500_0000, 0)] {
        let encodings = 0x8000..0x1_0000u32;
        let bytes = encodings.clone().flat_map(|encoding| (opcode | encoding << 5).to_le_bytes());
        let input: String = bytes.map(|byte| format!("{byte} ")).collect();
        let (out, _) =
            tool::run("llvm-mc-22", &["-triple=aarch64", "-mattr=+all", "-disassemble"], &input);
        let printed =
            Vec::from_iter(out.lines().filter_map(|line| line.trim().strip_prefix(mnemonic)));
        assert_eq!(printed.len(), encodings.len());
        for (encoding, operands) in encodings.zip(printed) {
            let name = operands.trim().split(", ").nth(operand).unwrap().to_lowercase();
            if !name.starts_with("s2_") && !name.starts_with("s3_") {
                names.entry((encoding, name)).or_default().push(mnemonic);
            }
        }
    }
    let lines = names
        .iter()
        .map(|((encoding, name), by)| format!("{encoding:x} {} {name}\n", by.join("/")));
    lines.collect()
}
