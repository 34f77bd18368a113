regdef::register_file! {
    #[derive(Default)]
    pub struct Machine;
    #[extensible]
    reg A { bits = 8 }
    #[non_exhaustive]
    class B { regs = A }
}

fn main() {}
