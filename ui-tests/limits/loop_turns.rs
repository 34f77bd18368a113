regdef::register_file! {
    pub struct Machine;
    for a in 0..1000 {
        for b in 0..1000 {
            for c in 0..1000 {}
        }
    }
}

fn main() {}
