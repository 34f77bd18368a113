//! One operation after another on register files that are no flat array, by hand and on a `Machine`.
//!
//! What selects is read from memory for each operation, as an emulator's must be.

use crate::{arm7tdmi, by_mode, sparc};
use regdef::machine::Machine;
use regdef::prelude::*;
use std::hint::black_box;

/// Does `step` for each word, after each of which anything may have changed the registers.
#[inline(never)]
fn each<T>(regs: &mut T, program: &[u32], step: impl Fn(&mut T, u32)) {
    for word in program {
        step(regs, *word);
        black_box(&mut *regs);
    }
}

fn first_value(n: u32) -> u32 {
    0x9e37_79b9_u32.wrapping_mul(n + 1)
}

fn digest(count: u32, value: impl Fn(u32) -> u32) -> u64 {
    (0..count).fold(0, |sum, n| sum.wrapping_mul(31).wrapping_add(value(n).into()))
}

/// Runs `program` on registers that `get` and `set` reach by numbers below `COUNT`: each word adds two
/// into a third.
#[inline(always)]
fn add<T, const COUNT: u32>(
    mut regs: T,
    program: &[u32],
    get: impl Fn(&T, u32) -> u32,
    set: impl Fn(&mut T, u32, u32),
) -> u64 {
    (0..COUNT).for_each(|n| set(&mut regs, n, first_value(n)));
    each(black_box(&mut regs), program, |regs, word| {
        let sum = get(regs, word % COUNT).wrapping_add(get(regs, (word >> 16) % COUNT));
        set(regs, (word >> 8) % COUNT, sum);
    });
    digest(COUNT, |n| get(&regs, n))
}

#[inline(always)]
fn add_selected<F: RegisterFile, const COUNT: u32>(
    program: &[u32],
    (field, value): (F::Reg, u8),
    class: impl Fn() -> F::Class,
) -> u64 {
    let mut cpu = Machine::<F>::new();
    cpu.write(field, value);
    add::<_, COUNT>(
        cpu,
        program,
        #[inline(always)]
        |cpu, n| cpu.read_encoded(class(), n),
        #[inline(always)]
        |cpu, n, value| cpu.write_encoded(class(), n, value),
    )
}

#[inline(always)]
fn add_by_mode<F: RegisterFile, const COUNT: u32>(
    program: &[u32],
    mode: F::Mode,
    class: impl Fn() -> F::Class,
) -> u64 {
    add::<_, COUNT>(
        (Machine::<F>::new(), mode),
        program,
        #[inline(always)]
        |(cpu, mode), n| cpu.read_encoded_in(class(), n, *mode),
        #[inline(always)]
        |(cpu, mode), n, value| cpu.write_encoded_in(class(), n, value, *mode),
    )
}

pub mod z80 {
    use super::*;

    regdef::register_file! {
        pub struct Z80;
        index half[0..2] { bits = 8, offset = 8 * n }
        for (code, high, low) in [(0, B, C), (2, D, E), (4, H, L)] {
            reg high { bits = 8, encoding = code }
            reg low { bits = 8, encoding = code + 1 }
            reg high~low { parts(half0 = low, half1 = high) }
            reg high~low~2 { bits = 16 }
        }
        reg A { bits = 8, encoding = 7 }
        reg F { bits = 8 }
        reg AF { parts(half0 = F, half1 = A) }
        class Byte { regs = [B, C, D, E, H, L, A] }
    }

    /// The number that stands for memory, which reads as 0 here.
    const MEMORY: u32 = 6;
    const PAIRS: [[Reg; 2]; 3] = [[Reg::BC, Reg::BC2], [Reg::DE, Reg::DE2], [Reg::HL, Reg::HL2]];

    /// `ld r, r'`. One more is added, or all would soon have one value.
    #[inline(always)]
    fn load<T>(
        mut regs: T,
        program: &[u32],
        get: impl Fn(&T, u32) -> u8,
        set: impl Fn(&mut T, u32, u8),
    ) -> u64 {
        each(black_box(&mut regs), program, |regs, word| {
            // The decoder has told these from the loads and stores.
            let [to, from] = [word >> 3 & 7, word & 7];
            if to != MEMORY && from != MEMORY {
                let value = get(regs, from).wrapping_add(1);
                set(regs, to, value);
            }
        });
        digest(8, |n| get(&regs, n).into())
    }

    pub fn load_by_hand(program: &[u32]) -> u64 {
        load(
            [0; 8],
            program,
            |regs, n| regs[n as usize ^ 1],
            |regs, n, value| regs[n as usize ^ 1] = value,
        )
    }

    pub fn load_machine(program: &[u32]) -> u64 {
        load(
            Machine::<Z80>::new(),
            program,
            |cpu, n| cpu.read_encoded(Class::Byte, n),
            |cpu, n, value| cpu.write_encoded(Class::Byte, n, value),
        )
    }

    pub fn exchange_by_hand(program: &[u32]) -> u64 {
        let mut regs = [1_u16, 0, 0, 0, 0, 0];
        each(black_box(&mut regs), &program[1..], |regs, _| {
            for [one, other] in [[0, 1], [2, 3], [4, 5]] {
                regs.swap(one, other);
            }
        });
        regs[1].into()
    }

    pub fn exchange_machine(program: &[u32]) -> u64 {
        let mut cpu = Machine::<Z80>::new();
        cpu.write(Reg::BC, 1);
        each(black_box(&mut cpu), &program[1..], |cpu, _| {
            for [one, other] in PAIRS {
                let [first, second]: [u16; 2] = [cpu.read(one), cpu.read(other)];
                cpu.write(one, second);
                cpu.write(other, first);
            }
        });
        cpu.read(Reg::BC2)
    }
}

pub mod arm {
    use super::*;

    const IRQ: u8 = 0x12;

    /// Where each register is, for each value of the mode's bits.
    static PLACES: [[u8; 16]; 32] = {
        let mut places = [[0; 16]; 32];
        let mut at = 0;
        while at < 32 * 16 {
            let (mode, n) = (at / 16, at as u8 % 16);
            places[mode][n as usize] = match (mode, n) {
                (0x11, 8..15) => 8 + n,
                (0x12, 13..15) => 10 + n,
                (0x13, 13..15) => 12 + n,
                (0x17, 13..15) => 14 + n,
                (0x1b, 13..15) => 16 + n,
                _ => n,
            };
            at += 1;
        }
        places
    };

    pub fn by_hand(program: &[u32]) -> u64 {
        let place = |status: u32, n: u32| usize::from(PLACES[status as usize % 32][n as usize]);
        add::<_, 16>(
            ([0; 256], u32::from(IRQ)),
            program,
            |(regs, status), n| regs[place(*status, n)],
            |(regs, status), n, value| regs[place(*status, n)] = value,
        )
    }

    pub fn selected(program: &[u32]) -> u64 {
        use arm7tdmi::{Arm7Tdmi, Class, Reg};
        add_selected::<Arm7Tdmi, 16>(program, (Reg::M, IRQ), || Class::Gpr)
    }

    pub fn in_mode(program: &[u32]) -> u64 {
        use by_mode::arm7tdmi::{Arm7Tdmi, Bank, Class, Mode};
        add_by_mode::<Arm7Tdmi, 16>(program, Mode::DEFAULT.with_bank(Bank::Irq), || Class::Gpr)
    }
}

pub mod windows {
    use super::*;

    pub fn by_hand(program: &[u32]) -> u64 {
        let place = |status: u32, n: u32| match n {
            0..8 => n as usize,
            _ => 8 + (16 * (status % 8) + n - 8) as usize % 128,
        };
        add::<_, 32>(
            ([0; 136], 7),
            program,
            |(regs, status), n| regs[place(*status, n)],
            |(regs, status), n, value| {
                if n != 0 {
                    regs[place(*status, n)] = value;
                }
            },
        )
    }

    pub fn selected(program: &[u32]) -> u64 {
        add_selected::<sparc::Sparc, 32>(program, (sparc::Reg::CWP, 7), || sparc::Class::Gpr)
    }

    pub fn in_mode(program: &[u32]) -> u64 {
        use by_mode::sparc::{Class, Mode, Sparc, Window};
        add_by_mode::<Sparc, 32>(program, Mode::DEFAULT.with_window(Window::W7), || Class::Gpr)
    }
}

pub mod x87 {
    use super::*;
    use regdef_targets::x86_64_system::{Class, Reg, X86_64System};

    const TOP: u16 = 5;

    /// `fxch st(i)`, which moves all 80 bits of two registers.
    #[inline(always)]
    fn exchange<T>(
        mut regs: T,
        program: &[u32],
        get: impl Fn(&T, u32) -> u128,
        set: impl Fn(&mut T, u32, u128),
    ) -> u64 {
        (0..8).for_each(|n| set(&mut regs, n, u128::from(first_value(n)) << 48));
        each(black_box(&mut regs), program, |regs, word| {
            let [top, other] = [get(regs, 0), get(regs, word % 8)];
            set(regs, 0, other);
            set(regs, word % 8, top);
        });
        digest(8, |n| (get(&regs, n) >> 48) as u32)
    }

    pub fn by_hand(program: &[u32]) -> u64 {
        let place = |status: u16, n: u32| (usize::from(status >> 11) + n as usize) % 8;
        exchange(
            ([(0_u64, 0_u16); 8], TOP << 11),
            program,
            |(regs, status), n| {
                let (significand, exponent) = regs[place(*status, n)];
                u128::from(exponent) << 64 | u128::from(significand)
            },
            |(regs, status), n, value| {
                regs[place(*status, n)] = (value as u64, (value >> 64) as u16)
            },
        )
    }

    pub fn selected(program: &[u32]) -> u64 {
        let mut cpu = Machine::<X86_64System>::new();
        cpu.write(Reg::FPSW_TOP, TOP);
        exchange(
            cpu,
            program,
            #[inline(always)]
            |cpu, n| cpu.read_encoded(Class::RST, n),
            #[inline(always)]
            |cpu, n, value| cpu.write_encoded(Class::RST, n, value),
        )
    }

    pub fn in_mode(program: &[u32]) -> u64 {
        use by_mode::x87::{Class, Mode, Top, X87};
        exchange(
            (Machine::<X87>::new(), Mode::DEFAULT.with_top(Top::T5)),
            program,
            #[inline(always)]
            |(cpu, mode), n| cpu.read_encoded_in(Class::Stack, n, *mode),
            #[inline(always)]
            |(cpu, mode), n, value| cpu.write_encoded_in(Class::Stack, n, value, *mode),
        )
    }
}
