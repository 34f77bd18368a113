regdef::register_file! {
    pub struct Machine;
    reg R[0..4] { bits = 32, aliases = R }
}

fn main() {}
