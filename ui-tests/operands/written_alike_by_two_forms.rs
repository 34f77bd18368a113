regdef::register_file! {
    pub struct Cpu;

    reg R[0..2] { bits = 8 }
    reg S[0..2] { bits = 8 }
    class Any { regs = R | S }
    syntax { classes = Any, of = S, asm = "r{n}" }
}

fn main() {}
