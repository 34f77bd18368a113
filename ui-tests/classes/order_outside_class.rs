regdef::register_file! {
    pub struct Machine;
    mode Wave { W64, W32 }
    reg R[0..4] { bits = 32 }
    class Low { regs = R[..2], order = match Wave { W64 => Low.rev(), W32 => R } }
}

fn main() {}
