regdef::register_file! {
    pub struct Machine;
    reg R[0..2] { bits = 32, name = "r.{n}" }
}

fn main() {}
