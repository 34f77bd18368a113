regdef::register_file! {
    pub struct Cpu;
    index half[0..2] { bits = 8, offset = 8 * n }
    reg R[0..4] { bits = 8 }
    tuple Pairs { of = R, size = 2, index = half }
    class One { regs = R }
    class Two { regs = Pairs }

    syntax { classes = Tw0, form = list, of = R }
    syntax { classes = Pairs, form = list, of = R }
    syntax { classes = interleave(One, Two) }
    syntax { classes = Two, form = list, of = Q }
}

fn main() {}
