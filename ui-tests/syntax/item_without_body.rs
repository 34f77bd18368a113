regdef::register_file! {
    pub struct Machine;
    reg R0;
    flags (A, B);
    mode Wave
}

fn main() {}
