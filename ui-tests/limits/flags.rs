regdef::register_file! {
    pub struct Machine;
    for k in 0..65 {
        flags { F~k }
    }
}

fn main() {}
