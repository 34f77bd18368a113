regdef::register_file! {
    pub struct Machine;
    for k in 0..8 {
        reg A { bits = 32 }
    }
}

fn main() {}
