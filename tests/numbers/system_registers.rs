//! AArch64's system registers, against all that the disassembler has a name for.

use regdef::behaviour;
use regdef::machine::Machine;
use regdef_targets::aarch64_system::{AArch64System, Class, Reg};

/// Each encoding, the instructions that take it, and its name.
fn recorded() -> impl Iterator<Item = (u32, &'static str, &'static str)> {
    include_str!("llvm-22/aarch64_system-names.txt").lines().map(|line| {
        let [encoding, instructions, name] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}");
        };
        (u32::from_str_radix(encoding, 16).unwrap(), instructions, name)
    })
}

#[test]
fn each_is_read_by_name_and_by_number() {
    assert_eq!(recorded().count(), 1632);
    for (code, instructions, name) in recorded() {
        let reg = Class::SystemRegs.parse(name).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!((reg.encoding(), &*reg.to_string()), (Some(code), name));

        let [op0, op1, crn, crm, op2] =
            [code >> 14, code >> 11 & 7, code >> 7 & 15, code >> 3 & 15, code & 7];
        let numbered = Class::SystemRegs.parse(&format!("S{op0}_{op1}_C{crn}_C{crm}_{op2}")).ok();
        assert_eq!(numbered, Class::SystemRegs.by_encoding(code), "{name}");
        // Where two share an encoding, the number is that of the one that `mrs` reads.
        if instructions != "msr" {
            assert_eq!(numbered.and_then(Reg::whole), reg.whole(), "{name}");
        }
    }
}

#[test]
fn one_that_only_mrs_takes_is_read_only() {
    for (_, instructions, name) in recorded() {
        let is_read_only = behaviour::writable(name.parse::<Reg>().unwrap()).is_empty();
        assert_eq!(is_read_only, instructions == "mrs", "{name}");
    }
}

#[test]
fn a_hosts_name_for_a_register_has_its_bits() {
    let mut cpu = Machine::<AArch64System>::new();
    cpu.write(Reg::VBAR_EL12, 0x8000u64);
    cpu.write(Reg::CNTV_CTL_EL02, 1u64);
    cpu.write(Reg::TCRALIAS_EL1, 25u64);
    let owners = [Reg::VBAR_EL1, Reg::CNTV_CTL_EL0, Reg::TCR_EL1, Reg::VBAR_EL2];
    assert_eq!(owners.map(|reg| cpu.read::<u64>(reg)), [0x8000, 1, 25, 0]);
    assert!(size_of_val(&cpu) < 14_000);
}
