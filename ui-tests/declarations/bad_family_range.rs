regdef::register_file! {
    pub struct Machine;
    reg A[8] { bits = 32 }
    reg B[0..] { bits = 32 }
    reg C[-1..2] { bits = 32 }
}

fn main() {}
