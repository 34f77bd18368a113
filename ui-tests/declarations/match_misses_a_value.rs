regdef::register_file! {
    pub struct Machine;
    mode Isa { A32, Thumb2, Thumb1 }
    reg R[0..4] { bits = 32, cost = match Isa { A32 => 0 } }
}

fn main() {}
