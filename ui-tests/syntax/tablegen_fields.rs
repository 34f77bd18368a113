regdef::register_file! {
    pub struct Machine;
    reg A { bits = 64, SubRegs = [R0, R1] }
    reg B { let HWEncoding = 3; }
    reg C { bits: 32 }
}

fn main() {}
