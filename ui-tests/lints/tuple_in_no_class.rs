#![deny(warnings)]

regdef::register_file! {
    pub struct Machine;
    index sub[0..4] { bits = 32, offset = 32 * n }
    reg R[0..4] { bits = 32 }
    tuple Pairs { of = R, size = 2, index = sub }
    #[allow(tuple_in_no_class)]
    tuple Meant { of = R, size = 3, index = sub }
}

fn main() {}
