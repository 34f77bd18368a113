#![deny(warnings)]

regdef::register_file! {
    pub struct Z80;
    index half[0..2] { bits = 8, offset = 8 * n }
    for (code, high, low) in [(0, B, C), (1, D, E)] {
        reg high { bits = 8, encoding = 2 * code }
        reg low { bits = 8, encoding = 2 * code + 1 }
        reg high~low { parts(half0 = low, half1 = high) }
    }
    reg SP { bits = 16, encoding = 3 }
    reg IX { bits = 16, encoding = 3 }
    class Pair { regs = BC | DE | SP }
    #[allow(inherited_encoding_clash)]
    class Meant { regs = DE | SP }
    class Written { regs = SP | IX }
}

fn main() {}
