regdef::register_file! {
    pub struct Cpu;
    reg R[0..4] { bits = 8, asm = "%r{n}" }
    syntax { sigil = "%" }
}

fn main() {}
