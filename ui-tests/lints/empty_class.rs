#![deny(warnings)]

regdef::register_file! {
    pub struct Machine;
    reg R[0..4] { bits = 32 }
    class Neither { regs = R[..2] & R[2..] }
    #[allow(empty_class)]
    class Meant { regs = [] }
}

fn main() {}
