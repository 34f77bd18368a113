regdef::register_file! {
    pub struct Machine;
    for (name, code) in [(A, 1), (B, 2, 3)] {
        reg name { bits = 32, encoding = code }
    }
}

fn main() {}
