regdef::register_file! {
    pub struct Cpu;
    reg R[0..4] { bits = 32 }
    gdb { feature = "core", regs = R0, types(uint33) }
    gdb { feature = "core", regs = R1, types(f32) }
    gdb { feature = "core", regs = R2, types(int8, int8) }
}

fn main() {}
