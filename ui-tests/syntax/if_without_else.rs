regdef::register_file! {
    pub struct Machine;
    reg R[0..4] { bits = 32, cost = if n > 1 { 1 } }
}

fn main() {}
