regdef::register_file! {
    pub struct Machine;
    reg R[0..4] { bits = 32 }
    set S { regs = R0..=R2 }
}

fn main() {}
