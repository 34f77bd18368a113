regdef::register_file! {
    pub struct Machine;
    index sub[0..2000] { bits = 8, offset = 8 * n }
    reg R[0..20_000] { bits = 8 }
    tuple T { of = R, size = 2000, index = sub, name = "T{n}" }
}

fn main() {}
