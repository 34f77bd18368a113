regdef::register_file! {
    pub struct Machine;
    reg R0 { bits = 32 encoding = 0 }
    reg R1 { bits = 32; encoding = 1 }
}

fn main() {}
