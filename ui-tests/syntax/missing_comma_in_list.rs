regdef::register_file! {
    pub struct Machine;
    #[allow(unused_index empty_class)]
    reg R[0..4] { bits = 32 }
    for (a b) in [(1, 2)] {}
}

fn main() {}
