regdef::register_file! {
    pub struct Machine { bits: u32 }
}

fn main() {}
