regdef::register_file! {
    pub struct Machine;
    set S[0..70_000] { regs = [] }
}

fn main() {}
