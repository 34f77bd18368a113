regdef::register_file! {
    pub struct Machine;
    reg R { bits = 8 }
    reg A { view = 5 }
    reg B { view = R.bits("low") }
    reg C { view = R.bits(-1..2) }
    reg D { view = R.masked(R) }
    reg E { view = R.bits() }
    class G { regs = R.bits(0) }
}

fn main() {}
