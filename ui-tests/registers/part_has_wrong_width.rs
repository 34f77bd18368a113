regdef::register_file! {
    pub struct Machine;
    index sub[0..4] { bits = 32, offset = 32 * n }
    reg H[0..4] { bits = 16 }
    tuple T { of = H, size = 2, index = sub }
}

fn main() {}
