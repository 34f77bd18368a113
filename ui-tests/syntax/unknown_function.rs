regdef::register_file! {
    pub struct Machine;
    reg R[0..4] { bits = 32 }
    set A { regs = zip(R, R) }
    reg SP { bits = 32, dwarf = Some(1) }
    set B { regs = rev(R) }
}

fn main() {}
