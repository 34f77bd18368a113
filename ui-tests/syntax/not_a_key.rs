regdef::register_file! {
    pub struct Machine;
    reg R0 {
        /// The width.
        bits = 32,
    }
}

fn main() {}
