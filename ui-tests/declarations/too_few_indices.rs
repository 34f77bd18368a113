regdef::register_file! {
    pub struct Machine;
    index sub[0..4] { bits = 32, offset = 32 * n }
    reg R[0..8] { bits = 32 }
    for size in [2, 4, 8] {
        tuple T~size { of = R, size = size, index = sub }
    }
}

fn main() {}
