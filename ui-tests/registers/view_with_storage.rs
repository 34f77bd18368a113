regdef::register_file! {
    pub struct Machine;
    index low { bits = 4, offset = 0 }
    reg R { bits = 8 }
    reg N { bits = 4 }
    reg V { view = R.bits(0..4) }
    reg A { view = R, parts(low = N) }
    reg B { view = R, scalable }
    reg C { view = R, constant }
    reg D { view = R, write = zero }
    reg E { bits = 8, parts(low = V) }
    reg F { bits = 8, aliases = V }
    tuple G { parts(low = V) }
}

fn main() {}
