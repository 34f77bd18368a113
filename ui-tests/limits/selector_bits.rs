regdef::register_file! {
    pub struct Machine;
    reg CPSR { bits = 32 }
    reg R[0..2] { bits = 32 }
    reg SP { bits = 32, by = CPSR, selects = if CPSR % 32 == 0x12 { R1 } else { R0 } }
}

fn main() {}
