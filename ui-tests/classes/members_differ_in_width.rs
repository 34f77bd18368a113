regdef::register_file! {
    pub struct Machine;
    reg R[0..4] { bits = 32 }
    reg WIDE { bits = 64 }
    class C { regs = R | WIDE }
}

fn main() {}
