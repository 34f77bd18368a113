regdef::register_file! {
    pub struct Cpu;
    reg R[0..16] { bits = 32 }
    roles { stack_ptr = R13, link = R14 }
    roles Named { stack_pointer = R13 }
}

fn main() {}
