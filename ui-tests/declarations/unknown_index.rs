regdef::register_file! {
    pub struct Machine;
    index sub[0..4] { bits = 32, offset = 32 * n }
    reg R[0..4] { bits = 32 }
    reg A { parts(sub_0 = R0) }
    reg B { parts(low = R0) }
    reg C { parts(sub = R0) }
}

fn main() {}
