regdef::register_file! {
    pub struct Cpu;
    index low { bits = 8, offset = 0 }
    reg Low { bits = 8 }
    reg Whole { bits = 16, parts(low = Low), reset = 2, times_scale }
    reg Nibble { view = Low.bits(0..4), times_scale }
    reg Vector { bits = 128, scalable, reset = 2, times_scale }
    reg Wide { bits = 129, reset = 2, times_scale }
}

fn main() {}
