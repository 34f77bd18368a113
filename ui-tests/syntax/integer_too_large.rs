regdef::register_file! {
    pub struct Machine;
    reg R0 { bits = 32, dwarf = 99999999999999999999 }
}

fn main() {}
