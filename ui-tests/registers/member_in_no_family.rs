regdef::register_file! {
    pub struct Machine;
    index sub[0..4] { bits = 32, offset = 32 * n }
    reg R[0..4] { bits = 32 }
    reg SP { bits = 32 }
    tuple A { of = R | SP, size = 2, index = sub, prefix = "r" }
    tuple B { of = R | SP, size = 3, index = sub, encoding = last }
}

fn main() {}
