regdef::register_file! {
    pub struct Machine;
    index sub[0..4] { bits = 32, offset = 32 * n }
    index zsub { bits = 32, offset = 0, scalable }
    reg R[0..4] { bits = 32 }
    reg Z { bits = 32, scalable }
    reg A { parts(sub0 = Z) }
    reg B { parts(zsub = R0) }
}

fn main() {}
