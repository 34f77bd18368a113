//! Assembles an instruction for each register, and reads a field of it.

use crate::tool;
use regdef::prelude::*;
use std::ops::Range;

/// `llvm-mc` for one machine, with the answers that it has given.
pub struct Assembler {
    arguments: [String; 3],
    pub lines: String,
}

impl Assembler {
    pub fn new(triple: &str, features: &str) -> Self {
        let triple = format!("-triple={triple}");
        let features = format!("-mattr={features}");
        Self { arguments: [triple, features, "-show-encoding".into()], lines: String::new() }
    }

    /// Records `field` of the `instruction` for each of `regs`. All must assemble.
    pub fn record<R: Register>(
        &mut self,
        regs: &[R],
        instruction: impl Fn(R) -> String,
        field: impl Fn(&[u8]) -> u32,
    ) {
        let written: Vec<_> = regs.iter().map(|reg| instruction(*reg)).collect();
        let arguments = self.arguments.each_ref().map(String::as_str);
        let (out, errors) = tool::run("llvm-mc-22", &arguments, &(written.join("\n") + "\n"));
        assert!(errors.is_empty(), "{errors}");
        let encoded: Vec<_> = out.lines().filter_map(encoded_bytes).collect();
        assert_eq!(encoded.len(), regs.len(), "{out}");
        for ((reg, text), bytes) in regs.iter().zip(written).zip(encoded) {
            let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
            self.lines += &format!("{reg:?} | {} | {hex} | {text}\n", field(&bytes));
        }
    }
}

/// Reads `encoding: [0x1f,0x20]` at the end of a line.
fn encoded_bytes(line: &str) -> Option<Vec<u8>> {
    let (_, list) = line.strip_suffix(']')?.split_once("encoding: [")?;
    Some(list.split(',').map(|byte| u8::from_str_radix(&byte[2..], 16).unwrap()).collect())
}

/// Reads `range` of the bits of a little-endian instruction.
pub fn bits(range: Range<usize>) -> impl Fn(&[u8]) -> u32 {
    move |bytes| {
        let bit = |at: usize| u32::from(bytes[at / 8] >> (at % 8) & 1);
        range.clone().rev().fold(0, |field, at| field << 1 | bit(at))
    }
}

/// The members of `class` that `reg` is made of, the lowest first.
pub fn members<C: RegisterClass>(reg: RegOf<C>, class: C) -> Vec<RegOf<C>> {
    if class.contains(reg) {
        return vec![reg];
    }
    reg.parts().flat_map(|(_, part)| members(part, class)).collect()
}

type RegOf<C> = <<C as RegisterClass>::File as RegisterFile>::Reg;

/// Spells each of `regs`, with commas between them.
pub fn list<R>(regs: Vec<R>, spell: impl Fn(R) -> String) -> String {
    regs.into_iter().map(spell).collect::<Vec<_>>().join(", ")
}
