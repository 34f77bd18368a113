regdef::register_file! {
    pub struct Machine;
    reg R[8..0] { bits = 32 }
}

fn main() {}
