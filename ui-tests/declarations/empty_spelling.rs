regdef::register_file! {
    pub struct Machine;
    reg A { bits = 32, asm = "" }
}

fn main() {}
