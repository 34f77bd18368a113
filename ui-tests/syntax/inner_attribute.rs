regdef::register_file! {
    #![allow(unused_index)]
    pub struct Machine;
}

fn main() {}
