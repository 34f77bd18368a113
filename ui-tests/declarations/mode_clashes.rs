regdef::register_file! {
    pub struct Machine;
    mode Wave { W64, W32 }
    mode Wave { A }
    mode WAVE { B }
    mode Reg { C }
    mode All { D }
}

fn main() {}
