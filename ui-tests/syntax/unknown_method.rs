regdef::register_file! {
    pub struct Machine;
    reg R[0..4] { bits = 32 }
    set A { regs = R.stepby(2) }
    set B { regs = R.shuffle() }
    set C { regs = R.rev }
}

fn main() {}
