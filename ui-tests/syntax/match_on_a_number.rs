regdef::register_file! {
    pub struct Machine;
    reg R[0..4] { bits = 32, cost = match n { 0 => 1, _ => 2 } }
    reg S[0..4] { bits = 32, cost = match n + 1 { _ => 2 } }
}

fn main() {}
