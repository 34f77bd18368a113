regdef::register_file! {
    pub struct Machine;
    reg R[0..4] { bits = 32 }
    set A { regs = R[4] }
    set B { regs = R[2..9] }
}

fn main() {}
