regdef::register_file! {
    pub struct Machine;
    reg A { bits = 8, reset = 0x100 }
    reg B { bits = 8, writable = 4..12 }
    reg C { view = A.masked(0xf0), reset = 1 }
}

fn main() {}
