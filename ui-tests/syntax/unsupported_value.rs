regdef::register_file! {
    pub struct Machine;
    reg R0 { bits = 32.0 }
    reg R1 { bits = 32u32 }
    reg R2 { bits = &32 }
    set S { regs = Reg::R0 }
    reg R3 { bits = 32, cost = 1 = 2 }
}

fn main() {}
