regdef::register_file! {
    pub struct Machine;
    pub reg R[0..4] { bits = 32 }
}

fn main() {}
