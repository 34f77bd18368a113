regdef::register_file! {
    pub struct Cpu;
    reg K { bits = 32 }
    reg Kelvin { bits = 32, name = "\u{212a}" }
    for name in ["\u{e9}", "e\u{301}"] {
        class name { regs = K }
    }
}

fn main() {}
