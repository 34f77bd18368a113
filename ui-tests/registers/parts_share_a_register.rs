regdef::register_file! {
    pub struct Machine;
    index sub[0..4] { bits = 32, offset = 32 * n }
    index wide[0..2] { bits = 64, offset = 64 * n }
    reg R[0..4] { bits = 32 }
    reg A { parts(sub0 = R0, sub1 = R0) }
    tuple Pairs { of = R, size = 2, index = sub }
    tuple Quads { of = Pairs, size = 2, index = wide }
}

fn main() {}
