regdef::register_file! {
    pub struct Cpu;

    reg R0 { bits = 8, also = "$r0" }
    reg Other { bits = 8, also = "$r1" }
    syntax { sigil = "$" }
}

fn main() {}
