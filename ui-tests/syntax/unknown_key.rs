regdef::register_file! {
    pub struct Machine;
    reg R0 { bits = 32, encodng = 1 }
    set S { members = R0 }
}

fn main() {}
