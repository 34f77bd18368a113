//! A SPARC V8 with eight windows, each of which shares its ends with its neighbours.

mod registers;

use regdef::machine::Machine;
use registers::Reg::*;
use registers::{Class, Reg, Sparc};

/// `save` turns by -1, and `restore` by 1.
fn turn(cpu: &mut Machine<Sparc>, by: i8) {
    cpu.write(CWP, cpu.read::<i8>(CWP) + by);
}

fn eight(cpu: &Machine<Sparc>, first: u32) -> [u32; 8] {
    std::array::from_fn(|n| cpu.read_encoded(Class::Gpr, first + n as u32))
}

#[test]
fn a_callers_outs_are_the_ins_of_its_callee() {
    let mut cpu = Machine::<Sparc>::new();
    let mut frames = Vec::new();
    // One more call would overflow into the first window's ins.
    for depth in 1..=7 {
        (8..24).for_each(|n| cpu.write_encoded(Class::Gpr, n, 100 * depth + n));
        let [outs, locals] = [8, 16].map(|first| eight(&cpu, first));
        frames.push([outs, locals]);
        turn(&mut cpu, -1);
        assert_eq!([eight(&cpu, 24), eight(&cpu, 16)], [outs, [0; 8]]);
    }
    while let Some(frame) = frames.pop() {
        turn(&mut cpu, 1);
        assert_eq!([8, 16].map(|first| eight(&cpu, first)), frame);
    }
    assert_eq!(cpu.read::<u8>(CWP), 0);
}

#[test]
fn every_window_has_the_same_globals() {
    let mut cpu = Machine::<Sparc>::new();
    (0..8).for_each(|n| cpu.write_encoded(Class::Gpr, n, 10 + n));
    turn(&mut cpu, 3);
    assert_eq!(eight(&cpu, 0), [0, 11, 12, 13, 14, 15, 16, 17]);
}

#[test]
fn a_pair_follows_its_window() {
    let mut cpu = Machine::<Sparc>::new();
    cpu.write(Reg::O0_O1, 0x1111_2222_3333_4444_u64);
    turn(&mut cpu, -1);
    assert_eq!([I0, I1, O0].map(|it| cpu.read::<u32>(it)), [0x1111_2222, 0x3333_4444, 0]);
    assert_eq!(cpu.read_encoded::<u64>(Class::Pair, 24), 0x1111_2222_3333_4444);
}

#[test]
fn an_in_and_an_out_are_never_one_at_once() {
    assert!(O0.overlaps(W0) && I0.overlaps(W0) && !L0.overlaps(W0));
    assert!(!O0.overlaps(I0));
}
