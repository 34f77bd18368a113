regdef::register_file! {
    pub struct Machine;
    mode Wave { W64, W32 }
    reg VCC { bits = match Wave { W64 => 64, W32 => 32 } }
}

fn main() {}
