use crate::checks::{self, names};
use crate::compare::{Kind, differences};
use crate::facts::Facts;
use crate::riscv::{departures, options, with_fcsr_reserved};
use regdef::UnitSet;
use regdef::existence::regs_in;
use regdef_targets::riscv32::{Base, Convention, Mode, Reg, RiscV32, Set};

/// Whether the hart's own state brings `reg`. LLVM has none of that.
fn is_added(reg: &Reg) -> bool {
    *reg == Reg::VXCSR || reg.to_base().and_then(|reg| reg.to_base()).is_none()
}

#[test]
fn differs_from_llvms_rv32_as_rv64_does_and_in_what_it_adds() {
    let mut pinned = departures();
    pinned.push((Kind::Register, names(Reg::all().iter().copied().filter(is_added))));
    pinned.push((Kind::Class, vec!["CSR".into()]));
    checks::assert_pinned(&differences::<RiscV32>(&Facts::of("riscv32"), options()), &pinned);
}

#[test]
fn callee_saved_registers_are_llvms() {
    let facts = Facts::of("riscv32");
    for (base, convention, name) in [
        (Base::I, Convention::Base, "CSR_ILP32D_LP64D"),
        (Base::I, Convention::Vector, "CSR_ILP32D_LP64D_V"),
        (Base::E, Convention::Base, "CSR_ILP32E_LP64E"),
        (Base::E, Convention::Vector, "CSR_ILP32E_LP64E"),
    ] {
        let mode = Mode::DEFAULT.with_base(base).with_convention(convention);
        checks::assert_preserves(&facts, name, Set::CalleeSaved.members_in(mode));
    }
}

#[test]
fn reserved_registers_are_llvms_and_what_it_adds() {
    for (base, target) in [(Base::I, "riscv32"), (Base::E, "riscv32e")] {
        let facts = with_fcsr_reserved(Facts::of(target));
        let added = Reg::all().iter().copied().filter(is_added);
        let theirs = facts.regs(&facts.reserved).into_iter().chain(added);
        let ours = UnitSet::from(Set::Reserved.members_in(Mode::DEFAULT.with_base(base)));
        // LLVM reserves what a mode lacks.
        let lacking = !regs_in(Mode::DEFAULT.with_base(base));
        assert_eq!(ours.overlapping_regs() | lacking, theirs.collect(), "{base:?}");
    }
}

#[test]
fn indices_compose() {
    checks::assert_indices_compose::<RiscV32>();
}
