regdef::register_file! {
    pub struct Machine;
    reg R[0..4] { bits = 32 }
    set A { regs = R.step_by() }
    set B { regs = R.rev(1) }
}

fn main() {}
