regdef::register_file! {
    pub struct Machine;
    index sub[0..4] { bits = 32, offset = 32 * n }
    reg R[0..4] { bits = 32 }
    tuple T { of = R, size = 0, stride = 0, spacing = 0, index = sub }
    set S { regs = R.step_by(0) }
}

fn main() {}
