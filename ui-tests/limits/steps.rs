regdef::register_file! {
    pub struct Machine;
    reg R[0..30_000] { bits = 8 }
    set S[0..60_000] { regs = R }
}

fn main() {}
