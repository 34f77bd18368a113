//! Banks, windows and a stack, as a mode says them where no register selects.

pub mod arm7tdmi {
    regdef::register_file! {
        pub struct Arm7Tdmi;
        mode Bank { Usr, Fiq, Irq, Svc, Abt, Und }
        reg R[0..8] { bits = 32, encoding = n }
        reg Low[8..13] { bits = 32, encoding = n, exists = match Bank { Fiq => false, _ => true } }
        reg Fast[8..13] { bits = 32, encoding = n, exists = match Bank { Fiq => true, _ => false } }
        reg Banked[0..12] {
            bits = 32,
            encoding = match Bank {
                Usr => if n / 2 == 0 { 13 + n % 2 } else { None },
                Fiq => if n / 2 == 1 { 13 + n % 2 } else { None },
                Irq => if n / 2 == 2 { 13 + n % 2 } else { None },
                Svc => if n / 2 == 3 { 13 + n % 2 } else { None },
                Abt => if n / 2 == 4 { 13 + n % 2 } else { None },
                Und => if n / 2 == 5 { 13 + n % 2 } else { None },
            },
        }
        reg PC { bits = 32, encoding = 15 }
        class Gpr { regs = R | Low | Fast | Banked | PC }
    }
}

pub mod sparc {
    macro_rules! block {
        ($($window:ident = $start:literal),*) => {
            regdef::register_file! {
                pub struct Sparc;
                mode Window { $($window),* }
                reg G[0..8] { bits = 32, encoding = n, constant = n == 0 }
                reg W[0..128] {
                    bits = 32,
                    encoding = match Window {
                        $($window => if (n + 128 - $start) % 128 < 24 { 8 + (n + 128 - $start) % 128 } else { None }),*
                    },
                }
                class Gpr { regs = G | W }
            }
        };
    }
    block!(W0 = 0, W1 = 16, W2 = 32, W3 = 48, W4 = 64, W5 = 80, W6 = 96, W7 = 112);
}

pub mod x87 {
    macro_rules! block {
        ($($top:ident = $at:literal),*) => {
            regdef::register_file! {
                pub struct X87;
                mode Top { $($top),* }
                reg FPR[0..8] { bits = 80, encoding = match Top { $($top => (n + 8 - $at) % 8),* } }
                class Stack { regs = FPR }
            }
        };
    }
    block!(T0 = 0, T1 = 1, T2 = 2, T3 = 3, T4 = 4, T5 = 5, T6 = 6, T7 = 7);
}
