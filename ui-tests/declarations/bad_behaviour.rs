regdef::register_file! {
    pub struct Machine;
    mode Isa { Old, New }
    reg A { bits = 8, write = zeros }
    reg B { bits = 8, write = 0 }
    reg C { bits = 8, reset = "none" }
    reg D { bits = 8, writable = match Isa { Old => 1, New => 3 } }
    reg E { bits = 8, exists = match Isa { Old => 0, New => 1 } }
    reg F { bits = 8, big_endian = 1 }
    reg G { bits = 8, reset = 0x1_0000_0000_0000_0000_0000_0000_0000_0000 }
    reg H[0..3] { bits = 8, reset = [1, 2] }
}

fn main() {}
