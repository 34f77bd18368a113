regdef::register_file! {
    pub struct Machine;
    reg A[0..400] { bits = 8 }
    reg B[0..400] { bits = 8, aliases = A }
}

fn main() {}
