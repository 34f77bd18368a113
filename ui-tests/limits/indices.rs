regdef::register_file! {
    pub struct Machine;
    index sub[0..5000] { bits = 1, offset = n }
}

fn main() {}
