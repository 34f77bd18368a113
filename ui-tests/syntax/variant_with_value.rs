regdef::register_file! {
    pub struct Machine;
    flags { A = 1, B }
}

fn main() {}
