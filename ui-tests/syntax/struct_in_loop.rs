regdef::register_file! {
    pub struct Machine;
    for k in 0..2 {
        struct Other;
    }
}

fn main() {}
