regdef::register_file! {
    pub struct Machine;
    #[allow(unused_indx)]
    reg R[0..4] { bits = 32 }
    #[allow(dead_code)]
    reg SP { bits = 32 }
}

fn main() {}
