regdef::register_file! {
    pub struct Machine;
    reg R[0..200] { bits = 1 << 24 }
}

fn main() {}
