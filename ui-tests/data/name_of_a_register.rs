regdef::register_file! {
    pub struct Machine;
    reg size { bits = 8 }
    data Reg::size: u8 { _ => 1 }
}

fn main() {}
