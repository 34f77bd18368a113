regdef::register_file! {
    pub struct Machine;
    index sub[0..4] { bits = 32, offset = 32 * n }
    index low { bits = 32, offset = 0 }
    reg R[0..4] { bits = 32 }
    reg W { parts(sub0 = R0, sub1 = R1) }
    reg X { bits = 64, parts(low = W.sub_reg(low)) }
}

fn main() {}
