regdef::register_file! {
    pub struct Machine;
    for name in [D, E] {
        reg name { bits = 8, asm = name }
    }
    reg R[0..2] { bits = 8, asm = "r{if n == 0 { zero } else { n }}" }
}

fn main() {}
