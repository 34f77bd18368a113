regdef::register_file! {
    pub struct Machine;
    reg R[0..4] { bits = 32 }
    reg W { parts(R0, R1) }
}

fn main() {}
