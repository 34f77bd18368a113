regdef::register_file! {
    pub struct Machine;
    reg R[0..4] { bits = 32 }
    class A { regs = R, align = 1000003 }
    class B { regs = R, align = 999983 }
}

fn main() {}
