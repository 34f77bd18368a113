regdef::register_file! {
    pub struct Machine;
    reg R[0..4] { bits = 32 }
    reg SP { bits = 32, colour = 1 }
    reg PC { bits = 32, encoding = 1 / 0 }
    class A { regs = R | SP | PC }
    class B { regs = R | LR }
    class C { regs = R[..2], order = R }
}

// None of this adds an error.
fn uses(reg: Reg, member: class::A) -> Option<Class> {
    let _: (Machine, Mode, Flags) = (Machine, Mode::DEFAULT, Flags::empty());
    assert!(Reg::NOT_EVEN_DECLARED.overlaps(member.reg()));
    reg.minimal_class()
}

fn main() {}
