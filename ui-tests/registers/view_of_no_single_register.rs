regdef::register_file! {
    pub struct Machine;
    index sub[0..3] { bits = 8, offset = 8 * n }
    reg R[0..4] { bits = 8 }
    tuple Spaced { of = R, size = 2, index = [sub0, sub2] }
    reg A { view = R.bits(0) }
    reg B { view = R0_R1.bits(0) }
    reg C { view = D.bits(0) }
    reg D { view = C }
    reg E { view = Status.bits(0) }
}

fn main() {}
