regdef::register_file! {
    pub struct Machine;
    reg R[0..4] { bits = 32 }
    set A { regs = (add R0, R1) }
    set B { regs = (sequence "R%u", 0, 3) }
    set C { regs = (decimate R, 2) }
    set D { regs = R.rotl(2) }
    set E { regs = sequence("R%u", 0, 3) }
}

fn main() {}
