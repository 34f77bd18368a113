#![deny(warnings)]

regdef::register_file! {
    pub struct Machine;
    reg R[0..4] { bits = 32 }
    class Bytes { regs = R, spill_bits = 4 }
    #[allow(spill_narrower_than_class)]
    class Meant { regs = R, spill_bits = 16 }
}

fn main() {}
