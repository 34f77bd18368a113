//! Whatever takes a mode answers with the registers that the mode has.

use regdef::calls::{Convention, DataModel, Needs, Stack};
use regdef::existence::{exists_in, units_in};
use regdef::moves::{Mover, Spare, Transfer};
use regdef::prelude::*;
use regdef::roles::Role;
use regdef::{ParseErrorKind, Pressure, UnitSet};
use regdef_alloc::{Allocator, Body, Machine, Operand};
use regdef_targets::amdgpu::{self, Subtarget};
use regdef_targets::*;

fn subtarget(name: &str) -> Subtarget {
    name.parse().unwrap()
}

fn assert_only_existing<F: RegisterFile>() {
    for &mode in F::Mode::all() {
        let has = |reg: F::Reg| exists_in(reg, mode);
        for &set in F::Set::all() {
            assert!(set.members_in(mode).iter().copied().all(has), "{set:?} in {mode:?}");
        }
        // The largest files have a few hundred thousand members, in many modes.
        for &class in F::Class::all() {
            let order = class.order_in(mode);
            let some = order.iter().step_by(1 + order.len() / 16).chain(order.last());
            assert!(some.copied().all(has), "{class:?} in {mode:?}");
        }
        let lacking = Vec::from_iter(F::Reg::all().iter().copied().filter(|reg| !has(*reg)));
        for &reg in lacking.iter().step_by(1 + lacking.len() / 100) {
            let text = reg.display_in(mode).to_string();
            let classes = [reg.base_class(), reg.minimal_class()].into_iter().flatten();
            for class in classes {
                let decoded = reg.encoding_in(mode).and_then(|n| class.by_encoding_in(n, mode));
                let mut found = decoded.into_iter().chain(class.parse_in(&text, mode));
                assert!(found.all(has), "{reg:?} of {class:?} in {mode:?}");
                assert!(!class.order_in(mode).contains(&reg), "{reg:?} in {mode:?}");
            }
            let numbered = reg.dwarf_in(mode).and_then(|n| F::Reg::from_dwarf_in(n, mode));
            let mut found = numbered.into_iter().chain(F::Reg::parse_in(&text, mode));
            assert!(found.all(has), "{reg:?} in {mode:?}");
        }
    }
}

#[test]
fn no_query_gives_a_register_that_the_mode_lacks() {
    assert_only_existing::<amdgpu::Amdgpu>();
    assert_only_existing::<arm::Arm>();
    assert_only_existing::<cortex_m::CortexM>();
    assert_only_existing::<riscv::RiscV>();
    assert_only_existing::<x86_64::X86_64>();
}

#[test]
fn gfx900_has_256_free_vgprs_and_no_agprs() {
    use amdgpu::Class::{AGPR_32, AReg_64, VGPR_32};
    let nothing = UnitSet::EMPTY;
    for (name, counts) in [("gfx900", [256, 0]), ("gfx90a", [256, 256]), ("gfx1250", [1024, 0])] {
        let mode = subtarget(name).mode();
        let pressure = Pressure::new_in(&nothing, mode);
        for (class, count) in [VGPR_32, AGPR_32].into_iter().zip(counts) {
            assert_eq!(class.order_in(mode), &class.members()[..count]);
            assert_eq!(class.free_regs_in(&nothing, mode).count(), count);
            let first_256 = UnitSet::from(&class.members()[..256]);
            assert_eq!(class.first_free_in(&first_256, mode).is_some(), count > 256);
            let set = class.pressure_sets().min_by_key(|set| pressure.limit(*set)).unwrap();
            let limit = count as u32 * class.weight();
            assert_eq!([pressure.limit(set), set.limit_in(&nothing, mode)], [limit; 2]);
            assert_eq!(pressure.fits(class), count > 0);
        }
        assert_eq!(pressure.fits(AReg_64), counts[1] > 0);
    }
    assert!(!Pressure::<amdgpu::Amdgpu>::new(&nothing).fits(AGPR_32));
}

#[test]
fn a_value_fits_only_in_the_order_of_its_mode() {
    let thumb = arm::Mode::DEFAULT.with_isa(arm::Isa::Thumb1);
    let mut pressure = Pressure::<arm::Arm>::new_in(&UnitSet::EMPTY, thumb);
    for _ in 0..8 {
        assert!(pressure.fits(arm::Class::GPR));
        pressure.add_value(arm::Class::GPR);
    }
    assert!(!pressure.fits(arm::Class::GPR));
}

#[test]
fn a_register_that_the_mode_lacks_is_absent_to_the_parser() {
    use x86_64::{Class, Gprs, Mode, Reg};
    let kind = |parsed: Result<Reg, regdef::ParseError>| parsed.unwrap_err().kind();
    assert_eq!(kind(Reg::parse_in("r16", Mode::DEFAULT)), ParseErrorKind::Absent);
    assert_eq!(kind(Class::GR64.parse_in("%R16", Mode::DEFAULT)), ParseErrorKind::Absent);
    assert_eq!(Reg::parse_in("r16", Mode::DEFAULT.with_gprs(Gprs::Apx)), Ok(Reg::R16));
    assert_eq!("r16".parse(), Ok(Reg::R16));
    let gfx900 = subtarget("gfx900").mode();
    for text in ["s[104:105]", "[s104, s105]"] {
        let error = amdgpu::Reg::parse_in(text, gfx900).unwrap_err();
        assert_eq!(error.kind(), ParseErrorKind::Absent, "{text}");
    }
}

mod turns {
    regdef::register_file! {
        pub struct Cpu;
        mode Chip { Old, New }
        let (old, new) = (Old, New);
        index half[0..2] { bits = 32, offset = 32 * n }
        reg S[0..2] { bits = 32 }
        reg D { parts(half0 = S0, half1 = S1), exists = match Chip { Old => false, New => true } }
        for (name, chip) in [(A, old), (B, new)] {
            reg name { bits = 32, asm = "r", encoding = 7, dwarf = 7, exists = match Chip { chip => true, _ => false } }
        }
        // This one is too far from the others for an array, so it is searched for.
        for (name, chip) in [(FarA, old), (FarB, new)] {
            reg name { bits = 32, encoding = 70000, dwarf = 70000, exists = match Chip { chip => true, _ => false } }
        }
        class Any { regs = A | B | FarA | FarB }
        roles { frame_pointer = B }
    }
}

#[test]
fn two_registers_can_take_turns_at_one_number_and_spelling() {
    use turns::{Chip, Class, Mode, Reg};
    for (chip, near, far) in [(Chip::Old, Reg::A, Reg::FarA), (Chip::New, Reg::B, Reg::FarB)] {
        let mode = Mode::DEFAULT.with_chip(chip);
        for (number, reg) in [(7, near), (70000, far)] {
            assert_eq!(Class::Any.by_encoding_in(number, mode), Some(reg));
            assert_eq!(Reg::from_dwarf_in(number, mode), Some(reg));
        }
        assert_eq!([Reg::parse_in("r", mode), Class::Any.parse_in("r", mode)], [Ok(near); 2]);
        assert_eq!(Role::FramePointer.reg_in(mode), (chip == Chip::New).then_some(Reg::B));
    }
}

#[test]
fn a_frame_saves_the_parts_that_exist_of_a_register_that_does_not() {
    use turns::{Chip, Cpu, Mode, Reg};
    let convention = Convention::<Cpu> {
        saved: &[Reg::D],
        stack: Stack::new(4, 8),
        ..Convention::new("test", DataModel::new(4, 8))
    };
    let saves = |chip| {
        let frame = convention.frame(&Needs::new([Reg::S1]), Mode::DEFAULT.with_chip(chip));
        Vec::from_iter(frame.unwrap().saves().map(|save| save.reg))
    };
    assert_eq!([saves(Chip::Old), saves(Chip::New)], [[Reg::S1], [Reg::D]]);
}

#[test]
fn a_windows_function_that_calls_system_v_saves_r30_only_with_apx() {
    use x86_64::abi::{SYSV, WIN64};
    use x86_64::{Abi, Gprs, Mode, Reg};
    let windows = Mode::DEFAULT.with_abi(Abi::Windows);
    let apx = windows.with_gprs(Gprs::Apx);
    assert!(!SYSV.clobbers(windows).overlaps(Reg::R30) && SYSV.clobbers(apx).overlaps(Reg::R30));
    assert_eq!(SYSV.clobbers(windows) - units_in(windows), UnitSet::EMPTY);
    for (mode, count) in [(windows, 12), (apx, 14)] {
        // Even if it is told that they are written.
        let frame = WIN64.frame(&Needs::new(SYSV.clobbers(apx)), mode).unwrap();
        assert!(frame.saves().all(|save| exists_in(save.reg, mode)));
        assert_eq!(frame.saves().count(), count);
    }
}

#[test]
fn arm_with_16_doubles_never_touches_the_others() {
    use arm::{Class, Fpu, Mode, Reg, abi::AAPCS_VFP};
    let mode = Mode::DEFAULT.with_fpu(Fpu::D16);
    let upper = UnitSet::from(&Class::DPR.members()[16..]);
    assert_eq!(Class::DPR.order_in(mode).len(), 16);
    assert!((AAPCS_VFP.clobbers(mode) & upper).is_empty());

    let mover = Mover::new(arm::moves::all(mode), mode);
    let swap = [Transfer::new(Reg::D0, Reg::D1), Transfer::new(Reg::D1, Reg::D0)];
    let steps = mover.plan(&swap, &Spare::NONE.with_scratch([Reg::D16, Reg::D7])).unwrap();
    let code = Vec::from_iter(steps.iter().map(ToString::to_string)).join("; ");
    assert!(code.contains("d7") && !code.contains("d16") && !code.contains("vswp"), "{code}");

    let mut body = Body::new();
    let values = Vec::from_iter((0..20).map(|_| body.value(Class::DPR)));
    for operand in [Operand::def, Operand::read] {
        values.iter().for_each(|value| _ = body.push([operand(*value)]));
    }
    let machine = Machine::new(mover).with_convention(&AAPCS_VFP);
    let allocation = Allocator::new(&machine).run(&body).unwrap();
    assert!((*allocation.used() & upper).is_empty() && !allocation.stack().is_empty());
}

#[test]
fn the_units_that_a_kernel_reserves_leave_its_whole_budget() {
    let gfx900 = subtarget("gfx900");
    let reserved = gfx900.reserved(amdgpu::Function::kernel(8)).unwrap();
    let mover = Mover::new(amdgpu::moves::all(gfx900), gfx900.mode());
    let machine = Machine::new(mover).with_reserved(reserved.units());
    assert_eq!(amdgpu::Class::VGPR_32.free_regs_in(machine.reserved(), gfx900.mode()).count(), 32);
    assert_eq!(reserved.units().overlapping_regs() - *reserved, regdef::RegSet::EMPTY);
    assert_eq!(UnitSet::from(reserved), reserved.units());
}

#[test]
fn a_system_target_has_the_moves_and_conventions_of_its_base() {
    use x86_64::moves::Vectors::Avx512;
    assert_eq!(aarch64_system::moves::all().count(), aarch64::moves::all().count());
    assert_eq!(riscv_system::moves::all().count(), riscv::moves::all().count());
    assert_eq!(x86_64_system::moves::all(Avx512).count(), x86_64::moves::all(Avx512).count());

    let apple = aarch64_system::abi::APPLE.reserved_units();
    let standard = aarch64_system::abi::AAPCS64.reserved_units();
    assert_eq!(apple, standard | UnitSet::from([aarch64_system::Reg::X18]));
    assert!(standard.covers(aarch64_system::Reg::PC));
    assert!(riscv_system::abi::LP64D.reserved_units().covers(riscv_system::Reg::MEPC));
    assert!(!x86_64_system::abi::SYSV.reserved_units().overlaps(x86_64_system::Reg::MM0));
}
