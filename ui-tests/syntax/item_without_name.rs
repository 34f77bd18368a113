regdef::register_file! {
    pub struct Machine;
    reg { bits = 32 }
}

fn main() {}
