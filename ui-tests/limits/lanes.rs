regdef::register_file! {
    pub struct Machine;
    reg Z[1..20_000] { bits = n, scalable }
}

fn main() {}
