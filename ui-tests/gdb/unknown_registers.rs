regdef::register_file! {
    pub struct Cpu;
    reg PC { bits = 32 }
    gdb { feature = "core", regs = PX }
    gdb { feature = "core", regs = PC, fields = Missing }
}

fn main() {}
