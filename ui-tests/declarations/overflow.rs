regdef::register_file! {
    pub struct Machine;
    reg R[0..32] { bits = 32, dwarf = (1 << 4 * n) % 7 }
}

fn main() {}
