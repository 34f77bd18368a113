regdef::register_file! {
    pub struct Cpu;
    reg R[0..4] { bits = 32 }
    reg Z { bits = 128, scalable }
    reg Bell { bits = 32, asm = "a\u{7}" }
    gdb { feature = "core", regs = R0, offset = 32 }
    gdb { feature = "core", regs = R1, types(ieee_double) }
    gdb { feature = "core", regs = Z, types(data_ptr) }
    gdb { feature = "core", regs = R2, name = "\u{ffff}" }
    gdb { feature = "core", regs = Bell }
}

fn main() {}
