regdef::register_file! {
    pub struct Machine;
    let 3 = 4;
    let width: u32 = 32;
    let size = 2
}

fn main() {}
