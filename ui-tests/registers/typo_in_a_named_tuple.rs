regdef::register_file! {
    pub struct Machine;
    index sub[0..4] { bits = 32, offset = 32 * n }
    reg R[0..4] { bits = 32 }
    set Later { regs = P0 | Q0 }
    tuple P { of = Typo, size = 2, index = sub, name = "P{n}" }
    tuple Q { of = R[0] | Slip, size = 2, index = sub, name = "Q{n}" }
}

fn main() {}
