regdef::register_file! {
    pub struct Machine;
    flags { A, B, A }
    mode Wave { W64, W64 }
}

fn main() {}
