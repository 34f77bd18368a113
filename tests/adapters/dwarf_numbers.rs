//! The targets' DWARF numbers against gimli's tables.

use regdef::adapters::gimli::{Error, from_gimli, pieces, to_gimli};
use regdef::existence::exists_in;
use regdef::prelude::*;
use regdef_targets::{
    aarch64, aarch64_system, arm, cortex_m, riscv, riscv_system, riscv32, x86_64, x86_64_system,
};

type NameOf = fn(gimli::Register) -> Option<&'static str>;

/// Where a file and gimli disagree.
struct Differences<R> {
    /// Registers with a number that gimli gives to other storage.
    apart: Vec<R>,
    /// Registers with a number that gimli does not know.
    only_ours: Vec<R>,
    /// gimli's names for the numbers that no register has.
    only_gimlis: Vec<&'static str>,
}

/// Goes through every number that either side has. `renamed` gives our spelling where gimli has
/// another.
fn differences<R: Register>(name_of: NameOf, renamed: &[(&str, &str)]) -> Differences<R> {
    let mode = Default::default();
    let modes = <R::File as RegisterFile>::Mode::all();
    let mut apart = Vec::new();
    let mut only_ours = Vec::new();
    for &reg in R::all() {
        let Ok(number) = to_gimli(reg, mode) else { continue };
        let Some(name) = name_of(number) else {
            only_ours.push(reg);
            continue;
        };
        let spelling = renamed.iter().find(|it| it.0 == name).map_or(name, |it| it.1);
        let theirs: R = spelling.parse().unwrap_or_else(|_| panic!("{reg:?} is gimli's {name}"));
        assert_eq!(to_gimli(theirs, mode), Ok(number), "{name}");
        for &mode in modes {
            let found = from_gimli::<R>(number, mode).map(|found| found.overlaps(theirs));
            assert_eq!(found, exists_in(theirs, mode).then_some(true), "{name} in {mode:?}");
        }
        if !reg.overlaps(theirs) {
            apart.push(reg);
        }
    }
    let named = (0..=u16::MAX).map(gimli::Register).filter(|number| name_of(*number).is_some());
    let unused =
        named.filter(|number| modes.iter().all(|mode| from_gimli::<R>(*number, *mode).is_none()));
    Differences { apart, only_ours, only_gimlis: unused.filter_map(name_of).collect() }
}

#[test]
fn arm_agrees() {
    let mut found = differences::<arm::Reg>(gimli::Arm::register_name, &[]);
    // iWMMXt, banked and thread registers.
    found.only_gimlis.retain(|name| !["w", "_", "TPID"].iter().any(|mark| name.contains(mark)));
    assert_eq!(found.only_gimlis, [""; 0]);
    assert_eq!((found.apart, found.only_ours), (vec![], vec![]));
}

#[test]
fn arms_singles_lie_in_the_doubles_that_gimli_gives_for_them() {
    for (n, single) in arm::Class::SPR.members().iter().enumerate() {
        let piece = pieces(*single, arm::Mode::DEFAULT).unwrap().next().unwrap();
        let theirs = gimli::Arm::name_to_register(&format!("S{n}"));
        assert_eq!((piece.register, piece.offset, piece.bits), (theirs, n as u32 % 2 * 32, 32));
    }
}

#[test]
fn arms_old_numbers_for_singles_are_read_but_never_written() {
    // GNU as 2.40 writes these for `.cfi_undefined s0` and `s31`.
    for (number, single) in [(64, arm::Reg::S0), (95, arm::Reg::S31)] {
        assert_eq!(from_gimli(gimli::Register(number), arm::Mode::DEFAULT), Some(single));
        assert_eq!(to_gimli(single, arm::Mode::DEFAULT), Err(Error::NoNumber(single)));
    }
}

#[test]
fn aarch64_agrees() {
    let mut found = differences::<aarch64::Reg>(gimli::AArch64::register_name, &[]);
    found.only_gimlis.retain(|name| !name.starts_with("TPIDR"));
    assert_eq!(found.only_gimlis, ["PC", "ELR_mode", "RA_SIGN_STATE"]);
    assert_eq!((found.apart, found.only_ours), (vec![], vec![]));
    assert_eq!(from_gimli(gimli::AArch64::P3, Default::default()), Some(aarch64::Reg::P3));
}

#[test]
fn aarch64_system_has_every_number() {
    let found = differences::<aarch64_system::Reg>(gimli::AArch64::register_name, &[]);
    assert_eq!((found.apart, found.only_ours, found.only_gimlis), (vec![], vec![], vec![]));
}

#[test]
fn cortex_m_agrees() {
    let found = differences::<cortex_m::Reg>(gimli::Arm::register_name, &[]);
    assert_eq!((found.apart, found.only_ours), (vec![], vec![]));
    let lacks = |name| found.only_gimlis.contains(&name);
    assert_eq!(["R15", "D15", "RA_AUTH_CODE"].map(lacks), [false; 3]);
    assert_eq!(["D16", "SPSR"].map(lacks), [true; 2]);
}

const X86_RENAMED: &[(&str, &str)] =
    &[("RA", "rip"), ("fcw", "fpcr"), ("fsw", "fpsr"), ("tilecfg", "tmmcfg")];

#[test]
fn x86_64_agrees() {
    let found = differences::<x86_64::Reg>(gimli::X86_64::register_name, X86_RENAMED);
    assert_eq!(found.only_gimlis, ["tr", "ldtr"]);
    assert_eq!((found.apart, found.only_ours), (vec![], vec![]));
}

#[test]
fn x86_64_system_has_every_number() {
    let found = differences::<x86_64_system::Reg>(gimli::X86_64::register_name, X86_RENAMED);
    assert_eq!((found.apart, found.only_ours, found.only_gimlis), (vec![], vec![], vec![]));
}

#[test]
fn riscv_agrees() {
    use riscv::Reg::*;
    let found = differences::<riscv::Reg>(gimli::RiscV::register_name, &[]);
    assert_eq!((found.only_gimlis, found.apart), (vec!["afrc"], vec![]));
    let csrs = [FCSR, FFLAGS, FRM, VL, VTYPE, VXRM, VXSAT, VXCSR, SSP, VLENB];
    assert_eq!(found.only_ours, [riscv::Class::TR.members(), &csrs].concat());
}

#[test]
fn the_riscv_harts_agree() {
    fn assert_agrees<R: Register>(tiles: &[R], csrs: &[R]) {
        let found = differences::<R>(gimli::RiscV::register_name, &[]);
        assert_eq!((found.only_gimlis, found.apart), (vec!["afrc"], vec![]));
        let mut unknown = [tiles, csrs].concat();
        unknown.sort();
        assert_eq!(found.only_ours, unknown);
    }
    assert_agrees(riscv32::Class::TR.members(), riscv32::Class::CSR.members());
    assert_agrees(riscv_system::Class::TR.members(), riscv_system::Class::CSR.members());
}

#[test]
fn riscvs_abi_names_are_gimlis() {
    for reg in [riscv::Class::GPR, riscv::Class::FPR64].iter().flat_map(|class| class.members()) {
        let theirs = gimli::RiscV::name_to_register(&reg.to_string());
        assert_eq!(to_gimli(*reg, riscv::Mode::DEFAULT).ok(), theirs, "{reg}");
    }
}
