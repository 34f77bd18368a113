regdef::register_file! {
    pub struct Machine;
    reg A { size = 8 }
    class C { regs = A, encoding = 3 }
    set S { regs = A, B }
}

fn main() {}
