regdef::register_file! {
    pub struct Machine;
    index sub[0..4] { bits = 32, offset = 32 * n }
    reg R[0..4] { bits = 32 }
    tuple T { parts(sub0 = R), size = 2 }
}

fn main() {}
