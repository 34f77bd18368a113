regdef::register_file! {
    pub struct Machine;
    reg A { parts() }
    tuple T { parts() }
}

fn main() {}
