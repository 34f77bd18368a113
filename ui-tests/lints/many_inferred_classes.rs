#![deny(warnings)]

regdef::register_file! {
    pub struct Machine;
    index sub[0..16] { bits = 32, offset = 32 * n }
    reg R[0..64] { bits = 32 }
    tuple Wide { of = R, size = 16, index = sub }
    class Any { regs = R }
    class Wides { regs = Wide }
    class Odd { regs = R.step_by(7) | R.step_by(11) }
}

fn main() {}
