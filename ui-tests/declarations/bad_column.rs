regdef::register_file! {
    pub struct Machine;
    reg R { bits = 8 }
    class Gpr { regs = R }
    data Reg::bits: u8 { _ => 0 }
    data Reg::a: u8 { R => 0 }
    data Reg::a: u16 { _ => 0 }
    data Reg::b: u8 { Q => 0 }
    data Class::c: u8 { Gpt => 0 }
    data Class::d: u8 { Gpr.sub_reg(low) => 0 }
}

fn main() {}
