regdef::register_file! {
    pub struct Machine;
    index sub[0..4] { bits = 32, offset = 32 * n }
    reg R[0..4] { bits = 32 }
    tuple Quad { of = R, size = 4, index = sub }
    tuple Again { of = Quad.sub_reg(sub1_sub2), size = 1, index = sub }
}

fn main() {}
