regdef::register_file! {
    pub struct Cpu;
    reg R[0..4096] { bits = 8 }
    class All { regs = R }
    for k in 0..16 {
        syntax { classes = All, name = "form{k}", of = R, asm = "v{k}_{n}" }
    }
}

fn main() {}
