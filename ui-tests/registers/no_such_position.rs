regdef::register_file! {
    pub struct Machine;
    reg R[0..4] { bits = 32 }
    set A { regs = R.rev()[..5] }
    reg Flags { bits = 8 }
    reg Zero { view = Flags[6] }
}

fn main() {}
