regdef::register_file! {
    pub struct Machine;
    for size in [1, 2] {
        reg R~size~_[0..32] { bits = 32, cost = (64 / (n - 17)).max(0) }
    }
}

fn main() {}
