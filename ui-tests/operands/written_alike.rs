regdef::register_file! {
    pub struct Cpu;
    index half[0..2] { bits = 8, offset = 8 * n }
    reg R[0..4] { bits = 8 }
    tuple Near { of = R, size = 2, index = half }
    tuple Far { parts(half0 = R[..2], half1 = R[2..]) }
    class Two { regs = Near | Far }

    syntax { classes = Two, form = first, of = R }
}

fn main() {}
