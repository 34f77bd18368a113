regdef::register_file! {
    reg R[0..4] { bits = 32 }
}

fn main() {}
