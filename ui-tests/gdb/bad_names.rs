regdef::register_file! {
    pub struct Cpu;
    reg R[0..8] { bits = 32 }
    reg PC { bits = 32 }
    gdb { feature = "core", regs = R[..2], name = "r" }
    gdb { feature = "core", regs = R2 }
    gdb { feature = "more", regs = R2 }
    gdb { feature = "core", regs = R[4..], name = ["a", "b"] }
    gdb { feature = "core", regs = PC, name = "r{n}" }
}

fn main() {}
