regdef::register_file! {
    pub struct Machine;
    reg R[0..4] { bits = 8 }
    reg PC { bits = 8 }
    let list = [1, 2];
    data Reg::no_type { _ => 0 }
    data Reg::missing: u8 { R[..2] => 0 }
    data Reg::hidden: u8 { R => 0, R1 => 1, _ => 2 }
    data Reg::late: u8 { _ => 0, PC => 1 }
    data Reg::twice: u8 { R => 0, _ => 1 }
    data Reg::twice { R2 => 1 }
    data Reg::rest: u8 { _ => 0 }
    data Reg::rest { _ => 1 }
    data Reg::no_number: u8 { _ => n }
    data Reg::no_value: u8 { _ => list }
}

fn main() {}
