regdef::register_file! {
    pub struct Cpu;
    reg Length { bits = 64, times_scale = 16 }
}

fn main() {}
