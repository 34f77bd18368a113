regdef::register_file! {
    pub struct Cpu;
    index half[0..2] { bits = 8, offset = 8 * n }
    reg R[0..4] { bits = 8 }
    tuple Pairs { of = R, size = 2, index = half }
    class One { regs = R }
    class Two { regs = Pairs }

    syntax { classes = One, name = "same", of = R, asm = "v" }
    syntax { classes = One, name = "empty", of = R, asm = "" }
    syntax { classes = One, name = "spaced", of = R, asm = " v{n}" }
    syntax { classes = One, name = "few", of = R, asm = ["a", "b"] }
}

fn main() {}
