regdef::register_file! {
    pub struct Machine;
    index sub[0..4] { bits = 32, offset = 32 * n }
    reg R[0..4] { bits = 32 }
    tuple T { of = R, size = 2, index = sub0 | sub1 }
}

fn main() {}
