mod base {
    regdef::register_file! {
        #[extensible]
        pub struct Core;
        param width = 64;
        param has_float = true;
        reg X[0..4] { bits = width }
        data Reg::number: u8 { X => n }
    }
}

regdef::register_file! {
    pub struct Mine: base::Core;
    param width = 32;
    reg X1 { bits = 8 }
}

fn main() {}
