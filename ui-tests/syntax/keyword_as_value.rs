regdef::register_file! {
    pub struct Machine;
    reg R0 { bits = 32 as u32 }
    set S { regs = in }
}

fn main() {}
