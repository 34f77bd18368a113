regdef::register_file! {
    pub struct Machine;
    reg A { bits = "32" }
    reg B { bits = 32, asm = 7 }
    reg C { bits = 32, constant = 1 }
    set S { regs = 3 }
    class D { regs = A, types(32) }
    let sizes = [1, 2];
    reg E~sizes { bits = 32 }
}

fn main() {}
