regdef::register_file! {
    pub struct Machine;
    index top { bits = 32, offset = 48 }
    reg W { bits = 32 }
    reg X { bits = 64, parts(top = W) }
}

fn main() {}
