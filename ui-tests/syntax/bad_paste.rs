regdef::register_file! {
    pub struct Machine;
    for k in 0..2 {
        reg R~(k + 1) { bits = 32 }
    }
}

fn main() {}
