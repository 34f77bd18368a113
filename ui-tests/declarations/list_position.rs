regdef::register_file! {
    pub struct Machine;
    let codes = [4, 7];
    reg R[0..4] { bits = 32, encoding = codes[n] }
}

fn main() {}
