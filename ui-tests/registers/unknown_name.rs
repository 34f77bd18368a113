regdef::register_file! {
    pub struct Machine;
    index sub[0..4] { bits = 32, offset = 32 * n }
    reg SGPR[0..4] { bits = 32 }
    set A { regs = SGRP | Nothing | sub0 }
}

fn main() {}
