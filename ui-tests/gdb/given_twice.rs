regdef::register_file! {
    pub struct Cpu;
    gdb { architecture = "arm", osabi = "none", big_endian }
    gdb { architecture = "arm" }
    gdb { osabi = "GNU/Linux" }
    gdb { big_endian = false }
}

fn main() {}
