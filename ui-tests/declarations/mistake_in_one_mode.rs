regdef::register_file! {
    pub struct Machine;
    mode Wave { W64, W32 }
    reg A { bits = 8, cost = match Wave { W64 => 1, W32 => -1 } }
}

fn main() {}
