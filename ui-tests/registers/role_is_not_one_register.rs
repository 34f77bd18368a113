regdef::register_file! {
    pub struct Cpu;
    mode Isa { Wide, Narrow }
    reg R[0..16] { bits = 32 }
    roles { stack_pointer = R, frame_pointer = match Isa { Wide => R11, Narrow => R[6..8] } }
    roles { return_address = LINK }
}

fn main() {}
