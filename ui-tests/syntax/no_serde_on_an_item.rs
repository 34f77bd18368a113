regdef::register_file! {
    pub struct Cpu;
    #[no_serde]
    reg R { bits = 32 }
}

fn main() {}
