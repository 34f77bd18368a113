#![deny(warnings)]

regdef::register_file! {
    pub struct Machine;
    index sub[0..4] { bits = 32, offset = 32 * n }
    reg R[0..4] { bits = 32 }
    tuple Quads { of = R[..3], size = 4, index = sub }
    #[allow(empty_tuple)]
    tuple Meant { of = R[..3], size = 4, index = sub }
}

fn main() {}
