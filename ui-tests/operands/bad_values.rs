regdef::register_file! {
    pub struct Cpu;
    index half[0..2] { bits = 8, offset = 8 * n }
    reg R[0..4] { bits = 8 }
    tuple Pairs { of = R, size = 2, index = half }
    class One { regs = R }
    class Two { regs = Pairs }

    syntax { classes = Two, form = lst, of = R }
    syntax { classes = Two, form = plain, of = R }
    syntax { classes = Two, form = 2, of = R }
    syntax { classes = One, name = vector }
    syntax { classes = One, suffix = ".4s" }
    syntax { classes = One, suffix = "-" }
    syntax { classes = One, suffix = "" }
}

fn main() {}
