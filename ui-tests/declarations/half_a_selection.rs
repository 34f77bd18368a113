regdef::register_file! {
    pub struct Machine;
    reg Bank { bits = 1 }
    reg R[0..2] { bits = 8 }
    reg A { bits = 8, selects = R }
    reg B { bits = 8, by = Bank }
}

fn main() {}
