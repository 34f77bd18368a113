regdef::register_file! {
    pub struct Machine;
    index none { bits = 0, offset = 0 }
    reg Z { bits = 0 }
    reg R[0..4] { bits = 32 }
    class C { regs = R, spill_bits = 0, align = 0 }
}

fn main() {}
