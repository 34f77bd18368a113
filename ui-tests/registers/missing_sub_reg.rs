regdef::register_file! {
    pub struct Machine;
    index sub[0..4] { bits = 32, offset = 32 * n }
    reg R[0..4] { bits = 32 }
    reg W { parts(sub0 = R0, sub1 = R1) }
    set S { regs = (W | R2).sub_reg(sub1) }
}

fn main() {}
