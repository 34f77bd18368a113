#![deny(warnings)]

regdef::register_file! {
    pub struct Machine;
    reg T[0..2] { bits = 192 }
    class Quads { regs = T, bits = 256 }
    #[allow(class_wider_than_members)]
    class Meant { regs = T, bits = 256 }
}

fn main() {}
