regdef::register_file! {
    pub struct Cpu;
    reg R[0..4] { bits = 32 }
    gdb { feature = "core", regs = R0, bits = 12 }
    gdb { feature = "core", regs = R1, bits = 0 }
    gdb { feature = "core", regs = R2, offset = 4 }
}

fn main() {}
