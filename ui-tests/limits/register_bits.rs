regdef::register_file! {
    pub struct Machine;
    reg A { bits = 4_000_000_000 }
}

fn main() {}
