regdef::register_file! {
    pub struct Machine;
    for k in 0..13 {
        mode M~k { Off, On }
    }
}

fn main() {}
