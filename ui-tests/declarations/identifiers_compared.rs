regdef::register_file! {
    pub struct Machine;
    mode Wave { W64, W32 }
    reg A { bits = 8, encoding = if Wave == W32 { 1 } else { 2 } }
}

fn main() {}
