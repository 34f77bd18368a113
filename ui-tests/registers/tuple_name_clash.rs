regdef::register_file! {
    pub struct Machine;
    index sub[0..4] { bits = 32, offset = 32 * n }
    reg R[0..4] { bits = 32 }
    reg R0_R1 { bits = 8 }
    tuple T { of = R, size = 2, index = sub }
}

fn main() {}
