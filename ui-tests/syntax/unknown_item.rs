regdef::register_file! {
    pub struct Machine;
    clas A { regs = [] }
    register R0 { bits = 32 }
    bank B { }
}

fn main() {}
