regdef::register_file! {
    pub struct Machine;
    reg R0 { bits(32) }
    class C { regs = R0, types = [i32] }
}

fn main() {}
