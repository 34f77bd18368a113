regdef::register_file! {
    pub struct Machine;
    reg R { bits = 8 }
    data number: u8 { _ => 0 }
    data Reg::a u8 { _ => 0 }
    data Reg::b: u8 { 0 }
    data Reg::c: u8 { R => }
    data Reg::d: u8 { R => 1 _ => 0 }
    data Reg::e: u8;
}

fn main() {}
