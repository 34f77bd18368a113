regdef::register_file! {
    pub struct Machine;
    reg Tile { bits = 128, squared }
}

fn main() {}
