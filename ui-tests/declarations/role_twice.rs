regdef::register_file! {
    pub struct Cpu;
    reg R[0..16] { bits = 32 }
    roles { stack_pointer = R13 }
    roles { stack_pointer = R14 }
}

fn main() {}
