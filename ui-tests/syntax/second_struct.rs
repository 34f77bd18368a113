regdef::register_file! {
    pub struct Machine;
    pub struct Other;
}

fn main() {}
