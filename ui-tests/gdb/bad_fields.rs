regdef::register_file! {
    pub struct Cpu;
    reg R[0..4] { bits = 32 }
    reg Wide { bits = 128 }
    reg Top { view = R1.bits(31) }
    reg Split { view = R2.bits(0..2, 4..6) }
    gdb { feature = "core", regs = R0, fields = Top }
    gdb { feature = "core", regs = R1, bits = 16, fields = Top }
    gdb { feature = "core", regs = R2, fields = Split }
    gdb { feature = "core", regs = Wide, fields = Top }
}

fn main() {}
