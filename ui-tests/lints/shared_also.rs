#![deny(warnings)]

regdef::register_file! {
    pub struct Cpu;
    reg R[0..3] { bits = 32, also = ["sp", "fp", "lr"] }
    reg S[0..2] { bits = 32, also = ["this", "that"][n] }
    #[allow(shared_also)]
    reg T[0..2] { bits = 32, also = "temporary" }
}

fn main() {}
