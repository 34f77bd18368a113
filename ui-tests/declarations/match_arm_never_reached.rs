regdef::register_file! {
    pub struct Machine;
    mode Wave { W64, W32 }
    reg A { bits = 32, cost = match Wave { _ => 0, W32 => 1 } }
    reg B { bits = 32, cost = match Wave { W32..=W64 => 0, _ => 1 } }
}

fn main() {}
