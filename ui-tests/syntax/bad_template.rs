regdef::register_file! {
    pub struct Machine;
    reg A[0..2] { bits = 32, asm = "a{n" }
    reg B[0..2] { bits = 32, asm = "bn}" }
    reg C[0..2] { bits = 32, asm = "c{}" }
    reg D[0..2] { bits = 32, asm = "d{n +}" }
    reg E[0..2] { bits = 32, asm = "e{n:>4}" }
}

fn main() {}
