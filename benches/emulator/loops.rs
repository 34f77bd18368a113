//! One emulated ALU instruction after another, on each way to hold the registers.

use regdef::machine::Machine;
use regdef::{RegisterClass, RegisterFile, State};
use regdef_targets::{aarch64, x86_64};
use std::hint::black_box;

regdef::register_file! {
    pub struct Small;
    reg X[0..32] { bits = 64, encoding = n, constant = n == 0 }
    reg PC { bits = 64 }
    class Gpr { regs = X }
}

/// The number of the zero register where there is none.
pub const NO_ZERO: u32 = 32;

/// Runs a program, and gives something that depends on all of it.
pub type Loop = fn(&[u32]) -> u64;

/// The fields of an instruction. Each number has five bits.
struct Instruction {
    dst: u32,
    left: u32,
    right: u32,
    operation: u32,
}

impl Instruction {
    #[inline(always)]
    fn decode(word: u32) -> Self {
        Self {
            dst: word >> 7 & 31,
            left: word >> 15 & 31,
            right: word >> 20 & 31,
            operation: word >> 12 & 3,
        }
    }

    #[inline(always)]
    fn compute(&self, left: u64, right: u64) -> u64 {
        match self.operation {
            0 => left.wrapping_add(right),
            1 => left.wrapping_sub(right),
            2 => left ^ right,
            _ => left | right,
        }
    }
}

/// Does `step` for each word. The loop neither knows the first values nor may keep any to itself.
#[inline(always)]
fn run<T>(mut regs: T, program: &[u32], step: impl Fn(&mut T, u32)) -> T {
    each(black_box(&mut regs), program, step);
    regs
}

#[inline(never)]
fn each<T>(regs: &mut T, program: &[u32], step: impl Fn(&mut T, u32)) {
    program.iter().for_each(|word| step(regs, *word));
}

/// Different first values for 32 registers, with 0 for the one that is `zero`.
fn first_values(zero: u32) -> impl Iterator<Item = (u32, u64)> {
    (0..32).map(move |n| {
        (n, if n == zero { 0 } else { 0x9e37_79b9_7f4a_7c15_u64.wrapping_mul(u64::from(n) + 1) })
    })
}

fn sum(value: impl Fn(u32) -> u64) -> u64 {
    (0..32).map(value).fold(0, u64::wrapping_add)
}

/// What is written by hand: an array, and a test for the zero register.
pub fn array<const ZERO: u32>(program: &[u32]) -> u64 {
    let mut regs = [0; 33];
    first_values(ZERO).for_each(|(n, value)| regs[n as usize] = value);
    let regs = run(regs, program, |regs, word| {
        let it = Instruction::decode(word);
        let value = it.compute(regs[it.left as usize], regs[it.right as usize]);
        if it.dst != ZERO {
            regs[it.dst as usize] = value;
        }
    });
    sum(|n| regs[n as usize])
}

#[inline(always)]
fn state<F: RegisterFile, const ZERO: u32>(program: &[u32], class: impl Fn() -> F::Class) -> u64 {
    let reg = |number| class().by_encoding(number).unwrap();
    let mut state = State::<F>::new();
    first_values(ZERO).for_each(|(n, value)| state.set(reg(n), value.into()).unwrap());
    let state = run(state, program, |state, word| {
        let it = Instruction::decode(word);
        let left = state.get(class().by_encoding(it.left).unwrap()).unwrap() as u64;
        let right = state.get(class().by_encoding(it.right).unwrap()).unwrap() as u64;
        if it.dst != ZERO {
            state
                .set(class().by_encoding(it.dst).unwrap(), it.compute(left, right).into())
                .unwrap();
        }
    });
    sum(|n| state.get(reg(n)).unwrap() as u64)
}

#[inline(always)]
fn machine<F: RegisterFile, const ZERO: u32>(program: &[u32], class: impl Fn() -> F::Class) -> u64 {
    let mut machine = Machine::<F>::new();
    first_values(ZERO).for_each(|(n, value)| machine.write_encoded(class(), n, value));
    let machine = run(machine, program, |machine, word| {
        let it = Instruction::decode(word);
        let left = machine.read_encoded(class(), it.left);
        let right = machine.read_encoded(class(), it.right);
        machine.write_encoded(class(), it.dst, it.compute(left, right));
    });
    sum(|n| machine.read_encoded(class(), n))
}

pub fn small_state(program: &[u32]) -> u64 {
    state::<Small, 0>(program, || Class::Gpr)
}

pub fn small_machine(program: &[u32]) -> u64 {
    machine::<Small, 0>(program, || Class::Gpr)
}

pub fn aarch64_state(program: &[u32]) -> u64 {
    state::<aarch64::AArch64, 31>(program, || aarch64::Class::GPR64)
}

pub fn aarch64_machine(program: &[u32]) -> u64 {
    machine::<aarch64::AArch64, 31>(program, || aarch64::Class::GPR64)
}

/// The class in which 31 is the stack pointer, and so lies apart from the others.
pub fn stack_machine(program: &[u32]) -> u64 {
    machine::<aarch64::AArch64, NO_ZERO>(program, || aarch64::Class::GPR64sp)
}

/// `rax += rbx`, or `rbx ^= rax`. The registers escape each time, as they do to an emulator's other code.
pub fn named_array(program: &[u32]) -> u64 {
    let regs = run([1u64, 0, 0, 2], program, |regs, word| {
        match word & 1 {
            0 => regs[0] = regs[0].wrapping_add(regs[3]),
            _ => regs[3] ^= regs[0],
        }
        black_box(regs);
    });
    regs[0]
}

pub fn named_machine(program: &[u32]) -> u64 {
    use x86_64::Reg::{RAX, RBX};
    let mut cpu = Machine::<x86_64::X86_64>::new();
    cpu.write(RAX, 1);
    cpu.write(RBX, 2);
    let cpu = run(cpu, program, |cpu, word| {
        match word & 1 {
            0 => cpu.write(RAX, cpu.read::<u64>(RAX).wrapping_add(cpu.read(RBX))),
            _ => cpu.write(RBX, cpu.read::<u64>(RBX) ^ cpu.read::<u64>(RAX)),
        }
        black_box(cpu);
    });
    cpu.read(RAX)
}
