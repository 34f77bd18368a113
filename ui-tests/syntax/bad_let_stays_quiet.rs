regdef::register_file! {
    pub struct Machine;
    let width: u32 = 32;
    let count = 4
    reg R[0..count] { bits = width }
    class C { regs = R }
}

fn main() {}
