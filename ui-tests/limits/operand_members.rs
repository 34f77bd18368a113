regdef::register_file! {
    pub struct Cpu;
    index byte[0..65] { bits = 8, offset = 8 * n }
    reg R[0..65] { bits = 8 }
    tuple Long { of = R, size = 65, index = byte, name = "L{n}" }
    class All { regs = Long }
    syntax { classes = All, form = list, of = R }
}

fn main() {}
