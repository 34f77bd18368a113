//! DWARF numbers against the table in each architecture's ABI, in both directions.

use regdef::existence::exists_in;
use regdef::prelude::*;
use regdef_targets::amdgpu::Wave;
use regdef_targets::{aarch64, amdgpu, arm, r600, riscv, riscv_system, riscv32, x86_64};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// The rows of an ABI's table whose registers a target has.
struct Table<R>(BTreeMap<u32, R>);

impl<R: Register> Table<R> {
    fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// Numbers the registers that `spellings` lists, from `first` on.
    fn row(mut self, first: u32, spellings: &str) -> Self {
        for (number, text) in (first..).zip(spellings.split(' ')) {
            let reg = text.parse().unwrap_or_else(|error| panic!("{text}: {error}"));
            assert_eq!(self.0.insert(number, reg), None, "{number} is in two rows");
        }
        self
    }

    fn bank(self, first: u32, prefix: &str, members: RangeInclusive<u32>) -> Self {
        let spellings: Vec<_> = members.map(|n| format!("{prefix}{n}")).collect();
        self.row(first, &spellings.join(" "))
    }

    /// Asserts that reading any number gives the register of its row if `mode` has that, or else
    /// nothing.
    #[track_caller]
    fn assert_read(&self, mode: <R::File as RegisterFile>::Mode) {
        for number in 0..=u16::MAX.into() {
            let expected = self.0.get(&number).copied().filter(|reg| exists_in(*reg, mode));
            assert_eq!(R::from_dwarf_in(number, mode), expected, "{number}");
        }
    }

    /// Asserts that each row's register has its number. Gives the others that have a number, unless
    /// they are the low bits of its register.
    #[track_caller]
    fn assert_written(&self, mode: <R::File as RegisterFile>::Mode) -> Vec<R> {
        for (number, reg) in &self.0 {
            assert_eq!(reg.dwarf_in(mode), Some(*number), "{reg:?}");
        }
        let start = |reg: R| reg.storage().next().map(|bits| bits.start);
        let is_stray =
            |reg: &R| reg.dwarf_in(mode).is_some_and(|it| start(self.0[&it]) != start(*reg));
        R::all().iter().copied().filter(is_stray).collect()
    }
}

/// AADWARF32, "DWARF register names".
#[test]
fn arms_are_aadwarf32s_and_the_old_singles_are_only_read() {
    let table = Table::<arm::Reg>::new()
        .bank(0, "r", 0..=15)
        .row(128, "spsr")
        .row(143, "ra_auth_code")
        .bank(256, "d", 0..=31);
    assert_eq!(table.assert_written(arm::Mode::DEFAULT), []);
    table.bank(64, "s", 0..=31).assert_read(arm::Mode::DEFAULT.with_isa(arm::Isa::Thumb2));
    assert!(arm::Class::SPR.members().iter().all(|single| single.dwarf().is_none()));
}

/// AADWARF64, "DWARF register names".
#[test]
fn aarch64s_are_aadwarf64s() {
    let table = Table::<aarch64::Reg>::new()
        .bank(0, "x", 0..=30)
        .row(31, "sp")
        .row(46, "vg ffr")
        .bank(48, "p", 0..=15)
        .bank(64, "v", 0..=31)
        .bank(96, "z", 0..=31);
    table.assert_read(aarch64::Mode::DEFAULT);
    assert_eq!(table.assert_written(aarch64::Mode::DEFAULT), []);
}

/// The psABI's "DWARF Register Number Mapping". The rows from 130 on are gimli's.
#[test]
fn x86_64s_are_the_psabis() {
    use x86_64::{Mode, Reg};
    let table = Table::<Reg>::new()
        .row(0, "rax rdx rcx rbx rsi rdi rbp rsp")
        .bank(8, "r", 8..=15)
        .row(16, "rip")
        .bank(17, "zmm", 0..=15)
        .bank(33, "st", 0..=7)
        .bank(41, "mm", 0..=7)
        .row(49, "rflags es cs ss ds fs gs")
        .row(58, "fs.base gs.base")
        .row(64, "mxcsr fpcr fpsr")
        .bank(67, "zmm", 16..=31)
        .bank(118, "k", 0..=7)
        .bank(130, "r", 16..=31)
        .bank(146, "tmm", 0..=7)
        .row(154, "tmmcfg");
    table.assert_read(Mode::DEFAULT);
    table.assert_read(Mode::DEFAULT.with_gprs(x86_64::Gprs::Apx));
    assert_eq!(table.assert_written(Mode::DEFAULT), []);
}

/// The psABI's "DWARF Register Numbers", for those of `csrs` that `R` has. SiFive's tiles are in
/// the range for custom extensions.
#[track_caller]
fn assert_riscv_psabi<R: Register>(csrs: &str) {
    let mut table =
        Table::<R>::new().bank(0, "x", 0..=31).bank(96, "v", 0..=31).bank(3072, "mt", 0..=15);
    // `f0` alone parses as the double, and a number gives the widest view.
    table.0.extend((0..32).map(|n| (32 + n, R::from_name(&format!("F{n}_Q")).unwrap())));
    for (number, name) in csrs.lines().map(|line| line.split_once(' ').unwrap()) {
        if name.parse::<R>().is_ok() {
            table = table.row(4096 + number.parse::<u32>().unwrap(), name);
        }
    }
    table.assert_read(FileMode::DEFAULT);
    assert_eq!(table.assert_written(FileMode::DEFAULT), []);
}

#[test]
fn riscvs_are_the_psabis() {
    assert_riscv_psabi::<riscv::Reg>(include_str!("llvm-22/riscv_system-csrs.txt"));
    assert_riscv_psabi::<riscv_system::Reg>(include_str!("llvm-22/riscv_system-csrs.txt"));
    assert_riscv_psabi::<riscv32::Reg>(include_str!("llvm-22/riscv32-csrs.txt"));
}

/// AMDGPUUsage, "AMDGPU DWARF Register Mapping".
#[test]
fn amdgpus_are_those_of_the_wave_size() {
    let scalars = || Table::<amdgpu::Reg>::new().bank(32, "s", 0..=63).bank(1088, "s", 64..=105);
    let of_32 = scalars()
        .row(1, "exec_lo")
        .row(512, "vcc_lo")
        .bank(1536, "v", 0..=511)
        .bank(2048, "a", 0..=255)
        .bank(3584, "v", 512..=1023);
    let of_64 =
        scalars().row(17, "exec").row(768, "vcc").bank(2560, "v", 0..=255).bank(3072, "a", 0..=255);
    for (wave, table) in [(Wave::W32, of_32), (Wave::W64, of_64)] {
        let mode = amdgpu::Mode::DEFAULT.with_wave(wave);
        // Between them, these have every register.
        table.assert_read(mode.with_generation(amdgpu::Generation::GFX90A));
        table.assert_read(mode.with_generation(amdgpu::Generation::GFX1250));
        assert_eq!(table.assert_written(mode), []);
    }
}

#[test]
fn the_low_half_of_a_lane_mask_has_a_number_only_in_waves_of_32() {
    use amdgpu::Reg::{EXEC_HI, EXEC_LO, VCC_HI, VCC_LO};
    let numbers = |wave| {
        let mode = amdgpu::Mode::DEFAULT.with_wave(wave);
        [EXEC_LO, EXEC_HI, VCC_LO, VCC_HI].map(|half| half.dwarf_in(mode))
    };
    assert_eq!(numbers(Wave::W32), [Some(1), None, Some(512), None]);
    assert_eq!(numbers(Wave::W64), [None; 4]);
}

#[test]
fn r600_has_none() {
    assert!(r600::Reg::all().iter().all(|reg| reg.dwarf().is_none()));
}
