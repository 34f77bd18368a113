//! The ARM7TDMI, in which each exception's mode has some registers of its own.

mod registers;

use regdef::machine::Machine;
use regdef::selections::Selection;
use registers::Reg::*;
use registers::{Arm7Tdmi, Class, Reg};

const USER: u8 = 0x10;
const FIQ: u8 = 0x11;
const IRQ: u8 = 0x12;
const SYSTEM: u8 = 0x1f;
/// Each mode, and the first register that it does not share with User mode.
const MODES: [(u8, u32); 6] = [(USER, 15), (FIQ, 8), (IRQ, 13), (0x13, 13), (0x17, 13), (0x1b, 13)];

#[test]
fn each_mode_keeps_its_own_bank() {
    let mut cpu = Machine::<Arm7Tdmi>::new();
    for (mode, _) in MODES.into_iter().rev() {
        cpu.write(M, mode);
        (0..16).for_each(|n| cpu.write_encoded(Class::Gpr, n, u32::from(mode) << 8 | n));
    }
    for (mode, first) in MODES.into_iter().chain([(SYSTEM, 15)]) {
        cpu.write(M, mode);
        for n in 0..16 {
            let writer = if (first..15).contains(&n) { mode } else { USER };
            assert_eq!(cpu.read_encoded::<u32>(Class::Gpr, n), u32::from(writer) << 8 | n);
        }
    }
}

#[test]
fn an_interrupt_is_taken_and_left() {
    let mut cpu = Machine::<Arm7Tdmi>::new();
    cpu.write(CPSR, 0x6000_0010);
    cpu.write(R14, 0x800);
    let before = cpu.clone();

    cpu.write(M, IRQ);
    cpu.write(SPSR, before.read::<u32>(CPSR));
    cpu.write(R14, 0x1004);
    assert_eq!([R13, R12, R0].map(|it| cpu.selected(it)), [R13_irq, R12_usr, R0].map(Some));
    assert!(cpu.differences(&before).eq([CPSR, R14_irq, SPSR_irq]));

    cpu.write(CPSR, cpu.read::<u32>(SPSR));
    assert_eq!([R14, R14_irq].map(|it| cpu.read::<u32>(it)), [0x800, 0x1004]);
}

#[test]
fn user_mode_has_no_saved_status() {
    let mut cpu = Machine::<Arm7Tdmi>::new();
    cpu.write(M, USER);
    let before = cpu.clone();
    cpu.write(SPSR, -1);
    assert_eq!((cpu.selected(SPSR), cpu.read::<u32>(SPSR)), (None, 0));
    assert!(cpu == before);
}

#[test]
fn a_register_overlaps_each_that_it_can_be() {
    assert!(R8.aliases().eq([R8_usr, R8_fiq]));
    assert!(R13.aliases().eq([R13_usr, R13_fiq, R13_irq, R13_svc, R13_abt, R13_und]));
    assert!(R13_irq.aliases().eq([R13]));
    let selected = Reg::all().iter().filter(|reg| Selection::of(**reg).is_some());
    assert_eq!(selected.count(), 8);
}
