regdef::register_file! {
    pub struct Machine;
    reg R0 { bits = 32, bits = 64 }
}

fn main() {}
