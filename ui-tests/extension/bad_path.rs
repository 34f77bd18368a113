regdef::register_file! {
    pub struct Mine: base::;
    reg PC { bits = 8 }
}

fn main() {}
