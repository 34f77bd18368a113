regdef::register_file! {
    pub struct Machine;
    mode Wave { W64, W32 }
    reg R[0..4] { bits = 32 }
    set Mask { regs = match Wave { W64 => R[..2], W32 => R0 } }
    class C { regs = Mask }
}

fn main() {}
