regdef::register_file! {
    pub struct Machine;
    reg R { bits = 8 }
    reg Low { view = R.bits(0..4) }
    reg A { view = R.bits(4..9) }
    reg B { view = Low.bits(4) }
    reg C { view = R.masked(0x100) }
    reg D { view = R.bits(0..4).bits(6..) }
    reg E { view = R.bits(0..4, 3) }
    reg F { view = R.masked(0xf0).bits(0..4) }
    reg G { bits = 4, view = R.masked(0xf0) }
    reg Each[0..9] { view = R.bits(n) }
}

fn main() {}
