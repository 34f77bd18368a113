regdef::register_file! {
    pub struct Machine;
    for k of 0..2 {}
    for k in 0..2
}

fn main() {}
