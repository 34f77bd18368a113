regdef::register_file! {
    pub struct Cpu;
    index half[0..2] { bits = 8, offset = 8 * n }
    reg R[0..4] { bits = 8 }
    tuple Pairs { of = R, size = 2, index = half }
    class One { regs = R }
    class Two { regs = Pairs }

    reg Other { bits = 8 }

    syntax { classes = Two, form = first, of = Other }
    syntax { classes = One, form = pair, of = R }
    syntax { classes = Two, form = list, of = R0 }
}

fn main() {}
