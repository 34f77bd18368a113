regdef::register_file! {
    pub struct Machine;
    mode Wave {}
}

fn main() {}
