regdef::register_file! {
    /// A small GPU.
    pub struct Gpu;

    flags { SCALAR, VECTOR }
    mode Wave { W64, W32 }
    mode Syntax { Plain, Percent }

    index lo16 { bits = 16, offset = 0 }
    index sub[0..4] { bits = 32, offset = 32 * n }

    /// A scalar register.
    reg SGPR[0..8] {
        bits = 32,
        asm = match Syntax { Plain => "s{n}", Percent => "%s{n}" },
        encoding = n,
        dwarf = 32 + n,
        flags(SCALAR),
    }
    reg VLo[0..16] { name = "VGPR{n}_LO16", bits = 16, asm = "v{n}.l" }
    /// A vector register.
    ///
    /// Only its low half has a name.
    reg VGPR[0..16] {
        bits = 32,
        parts(lo16 = VLo[n]),
        asm = "v{n}",
        encoding = 256 + n,
        dwarf = match Wave { W32 => 1536 + n, W64 => 2560 + n },
        cost = n / 8,
    }
    reg VCC_LO { bits = 32, encoding = 106 }
    reg VCC_HI { bits = 32, encoding = 107 }
    reg VCC { parts(sub0 = VCC_LO, sub1 = VCC_HI), aliases = VCCZ }
    reg VCCZ { bits = 1 }
    reg NULL { bits = 32, constant, also = "off" }

    tuple SPairs { of = SGPR | VCC_LO | VCC_HI, size = 2, stride = 2, index = sub }
    tuple Spaced { of = VGPR[..4], size = 2, spacing = 2, index = sub.step_by(2) }

    class SReg_32 { regs = SGPR | VCC_LO | VCC_HI | NULL, types(i32, f32), flags(SCALAR) }
    class SGPR_32 { regs = SGPR, types(i32), flags(SCALAR) }
    class SReg_64 { regs = SPairs, types(i64), align = 32, flags(SCALAR) }
    class Flag { regs = VCCZ, copy_cost = None, allocatable = false }
    class VSpaced { regs = Spaced }
    /// What vector instructions write.
    class VGPR_32 {
        regs = VGPR,
        flags(VECTOR),
        priority = 2,
        order = match Wave { W64 => VGPR.rev(), W32 => VGPR.step_by(2) },
    }
    class VGPR_Lo8 { regs = VGPR[..8], flags(VECTOR) }

    for size in [2, 4] {
        let width = 32 * size;
        tuple V~width { of = VGPR, size = size, prefix = "v", index = sub }
        class VReg_~width { regs = V~width, flags(VECTOR) }
    }

    /// A function restores these.
    set CalleeSaved { regs = match Wave { W64 => SGPR[4..] | VGPR[12..], W32 => SGPR[4..] } }
}
