regdef::register_file! {
    pub struct Cpu;
    syntax { sigil = "%%" }
    syntax { sigil = "r" }
    syntax { sigil = "[" }
    syntax { sigil = "%" }
    syntax { sigil = "$" }
}

fn main() {}
