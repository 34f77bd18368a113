#[derive(Clone, Copy)]
pub enum Bank {
    Only,
}

regdef::register_file! {
    pub struct Machine;
    reg R[0..2] { bits = 8 }
    data Reg::a: u8 { R0 => "zero", _ => 1 }
    data Reg::b: Bank { R0 => Bank::Only, _ => Bank::Other }
}

fn main() {}
