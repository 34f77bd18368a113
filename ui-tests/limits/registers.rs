regdef::register_file! {
    pub struct Machine;
    reg R[0..4_000_000_000] { bits = 32 }
}

fn main() {}
