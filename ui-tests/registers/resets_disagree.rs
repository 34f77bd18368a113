regdef::register_file! {
    pub struct Machine;
    index high { bits = 8, offset = 8 }
    reg A { bits = 8, reset = 1 }
    reg AF { bits = 16, parts(high = A), reset = 0x0180 }
    reg Zero { view = AF.bits(7), reset = 0 }
}

fn main() {}
