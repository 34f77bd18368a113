regdef::register_file! {
    pub struct Machine;
    reg R[0..4] { bits = width }
    class Gpr { regs = R }
}

trait Named {}
impl Named for Reg {}
impl Named for Class {}

impl Reg {
    fn bytes(self) -> u32 {
        self.bits() / 8
    }
}

impl Class {
    fn bytes(self) -> u32 {
        Self::Gpr.bits() / 8
    }
}

impl class::Gpr {
    const FIRST: Option<Self> = Self::new(Reg::R0);
}

fn main() {
    let _ = (Machine, Reg::R0.bytes(), Class::Gpr.bytes(), class::Gpr::FIRST);
}
