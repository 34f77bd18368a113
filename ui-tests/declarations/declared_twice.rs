regdef::register_file! {
    pub struct Machine;
    reg A { bits = 32 }
    class A { regs = [] }
    reg R[0..4] { bits = 32 }
    reg R2 { bits = 32 }
    index lo { bits = 8, offset = 0 }
    index lo { bits = 16, offset = 0 }
}

fn main() {}
