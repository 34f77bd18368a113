//! Which registers the RISC-V harts have, against those that the assembler has a name for.

use regdef::prelude::*;
use regdef_targets::{riscv_system, riscv32};
use std::collections::BTreeMap;

fn recorded(lines: &str) -> BTreeMap<u32, String> {
    let rows = lines.lines().map(|line| line.split_once(' ').unwrap());
    rows.map(|(number, name)| (number.parse().unwrap(), name.into())).collect()
}

fn numbered<R: Register>(regs: impl Iterator<Item = R>) -> BTreeMap<u32, String> {
    regs.map(|reg| (reg.encoding().unwrap(), reg.to_string())).collect()
}

/// Asserts that each of `csrs` is recorded, and gives the rest, except for the hypervisor's.
#[track_caller]
fn left_out<R: Register>(csrs: &[R], lines: &str) -> String {
    let mut theirs = recorded(lines);
    for &csr in csrs {
        let name = theirs.remove(&csr.encoding().unwrap());
        assert_eq!(name.map(|name| name.parse()), Some(Ok(csr)));
    }
    theirs.retain(|number, _| number >> 8 & 3 != 2);
    Vec::from_iter(theirs.into_values()).join(" ")
}

/// The manual's own tables leave these out too. All but `mscontext` belong to the Advanced
/// Interrupt Architecture.
#[test]
fn the_harts_lack_only_the_csrs_of_other_specifications() {
    let rv64 = include_str!("llvm-22/riscv_system-csrs.txt");
    assert_eq!(
        left_out(riscv_system::Class::CSR.members(), rv64),
        "stopei mvien mvip mtopei mscontext stopi mtopi"
    );
    assert_eq!(
        left_out(riscv32::Class::CSR.members(), include_str!("llvm-22/riscv32-csrs.txt")),
        "sieh siph stopei mvien mvip midelegh mieh mvienh mviph miph mtopei mscontext stopi mtopi"
    );
}

#[test]
fn rv32e_has_the_integer_registers_that_the_assembler_accepts() {
    let embedded = riscv32::Mode::DEFAULT.with_base(riscv32::Base::E);
    let ours = numbered(riscv32::Class::GPR.order_in(embedded).iter().copied());
    assert_eq!(ours, recorded(include_str!("llvm-22/riscv32-embedded.txt")));
}
