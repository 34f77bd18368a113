regdef::register_file! {
    pub struct Machine;
    mode Wave { W64, W32 }
    reg A { bits = 32, dwarf = match Waves { _ => 1 } }
    reg B { bits = 32, dwarf = match Wave { W16 => 1, _ => 2 } }
}

fn main() {}
