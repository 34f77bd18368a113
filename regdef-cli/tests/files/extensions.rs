use regdef_targets::arm::Arm as Shipped;

mod wide {
    regdef::register_file! {
        #[extensible]
        pub struct Core;
        param xlen = 64;

        /// An integer register.
        reg X[0..4] { bits = xlen }
        class Gpr { regs = X }
    }
}

mod narrow {
    regdef::register_file! {
        #[extensible]
        pub struct Small: super::wide::Core(xlen = 32);
        reg PC { bits = xlen }
    }
}

mod board {
    use crate::narrow::Small;

    regdef::register_file! {
        pub struct Board: Small;
        class Even { regs = X.step_by(2) }
    }
}

regdef::register_file! {
    pub struct Mine: Shipped;
    class Odd { regs = R[1..].step_by(2) }
}
