regdef::register_file! {
    pub struct Cpu;
    reg R[0..4] { bits = 32 }
    gdb Named { architecture = "arm" }
    gdb { arch = "arm" }
    gdb { feature = "core" }
    gdb { regs = R }
    gdb { bits = 32 }
    gdb { feature = "core", regs = R, types(int32), fields = R0 }
}

fn main() {}
