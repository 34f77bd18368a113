#![deny(warnings)]

regdef::register_file! {
    pub struct Machine;
    index sub[0..4] { bits = 32, offset = 32 * n }
    reg R[0..4] { bits = 32 }
    tuple Pairs { parts(sub0 = R, sub1 = R[1..]) }
    #[allow(unequal_zip)]
    tuple Meant { parts(sub0 = R, sub1 = R[2..]) }
    class C { regs = Pairs | Meant }
}

fn main() {}
