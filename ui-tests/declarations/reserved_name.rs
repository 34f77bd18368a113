regdef::register_file! {
    pub struct Machine;
    reg count { bits = 32 }
    index at { bits = 8, offset = 0 }
    flags { empty }
}

fn main() {}
