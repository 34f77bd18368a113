regdef::register_file! {
    pub struct Cpu;
    reg R[0..4] { bits = 32 }
    gdb { architecture = "" }
    gdb { feature = 1, regs = R0 }
    gdb { feature = "core", regs = R1, group = "a\nb" }
}

fn main() {}
