regdef::register_file! {
    pub struct Machine;
    reg R[0..16] { bits = 32 }
    class Without[0..16] { regs = R - R[n] }
}

fn main() {}
