regdef::register_file! {
    pub struct Machine;
    flags { SCALAR }
    reg A { bits = 32, flags(SCALER) }
    reg B { bits = 32, flags(VECTOR) }
}

fn main() {}
