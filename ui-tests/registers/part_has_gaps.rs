regdef::register_file! {
    pub struct Machine;
    index sub[0..4] { bits = 32, offset = 32 * n }
    index wide { bits = 64, offset = 0 }
    reg R[0..4] { bits = 32 }
    tuple Spaced { of = R, size = 2, spacing = 2, index = [sub0, sub2] }
    reg A { parts(wide = R0_R2) }
}

fn main() {}
