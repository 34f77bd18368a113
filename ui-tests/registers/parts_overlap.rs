regdef::register_file! {
    pub struct Machine;
    index sub[0..4] { bits = 32, offset = 32 * n }
    index mid { bits = 32, offset = 16 }
    reg R[0..4] { bits = 32 }
    reg A { parts(sub0 = R0, mid = R1) }
    reg B { parts(sub0 = R0, sub0 = R1) }
}

fn main() {}
