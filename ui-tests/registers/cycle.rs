regdef::register_file! {
    pub struct Machine;
    reg R[0..4] { bits = 32 }
    class A { regs = R0 | B }
    set B { regs = C }
    class C { regs = A - R1 }
}

fn main() {}
