//! Instructions that name the registers of x86-64.

use crate::assembler::{Assembler, members};
use regdef_targets::x86_64::{Class, Reg};

pub fn record() -> String {
    use Class::*;
    let mut x64 = Assembler::new("x86_64", "+egpr");
    for (classes, mnemonic, destination) in [
        (&[GR8, GR16, GR32, GR64, SEGMENT_REG][..], "mov", "(%rax)"),
        (&[CONTROL_REG, DEBUG_REG], "mov", "%rax"),
        (&[VR128X, VR256X, VR512], "vmovups", "(%rax)"),
        (&[VK64], "kmovw", "(%rax)"),
        (&[VR64], "movq", "(%rax)"),
    ] {
        let regs = classes.iter().flat_map(|class| class.members()).copied();
        let regs: Vec<_> = regs.filter(|reg| *reg != Reg::RIP).collect();
        x64.record(&regs, |reg| format!("{mnemonic} %{reg}, {destination}"), register);
    }
    let intersect = |pair| format!("vp2intersectd %zmm0, %zmm0, %{}", members(pair, VK64)[0]);
    x64.record(VK16PAIR.members(), intersect, register);
    x64.record(TILE.members(), |reg| format!("tilezero %{reg}"), register);
    x64.record(RST.members(), |reg| format!("fld %{reg}"), |bytes| u32::from(bytes[1] & 7));
    for (index, base) in [(Reg::EIZ, Reg::EAX), (Reg::RIZ, Reg::RAX)] {
        x64.record(&[index], |reg| format!("lea (%{base},%{reg}), %eax"), middle_of_last_byte);
    }
    x64.lines
}

/// The `reg` of a ModRM byte, or the `index` of a SIB byte.
fn middle_of_last_byte(bytes: &[u8]) -> u32 {
    u32::from(bytes[bytes.len() - 1] >> 3 & 7)
}

/// ModRM's `reg`, under the bits that a prefix adds to it.
fn register(bytes: &[u8]) -> u32 {
    let high = match *bytes.strip_prefix(&[0x66]).unwrap_or(bytes) {
        [rex @ 0x40..=0x4f, ..] => rex >> 2 & 1,
        [0xd5, rex2, ..] => rex2 >> 2 & 1 | rex2 >> 5 & 2,
        [0xc4 | 0xc5, vex, ..] => !vex >> 7,
        [0x62, evex, ..] => !evex >> 7 | !evex >> 3 & 2,
        _ => 0,
    };
    u32::from(high) << 3 | middle_of_last_byte(bytes)
}
