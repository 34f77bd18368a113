regdef::register_file! {
    pub struct Machine;
    for k in 0..33 {
        mode M~k { Only }
    }
}

fn main() {}
