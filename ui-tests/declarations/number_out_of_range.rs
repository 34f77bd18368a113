regdef::register_file! {
    pub struct Machine;
    reg A[0..4] { bits = 32, encoding = n - 1 }
    reg B { bits = 32, dwarf = 1 << 32 }
}

fn main() {}
