regdef::register_file! {
    pub struct Machine;
    index lo { bits = 16 }
    reg R0 { encoding = 0 }
    tuple T { size = 2 }
    class C { bits = 32 }
}

fn main() {}
