//! The regalloc2 adapter.

#[path = "../../examples/regalloc2/function.rs"]
#[expect(dead_code, reason = "only the example prints opcodes")]
mod function;

use crate::support::{load, machine, seeded};
use function::Function;
use proptest::prelude::*;
use regalloc2::RegClass::{Float, Int, Vector};
use regalloc2::{Algorithm, Inst, Operand, PReg, PRegSet, RegClass};
use regdef::adapters::regalloc2::{Builder, Environment, Error};
use regdef::behaviour::writable;
use regdef::existence::exists_in;
use regdef::prelude::*;
use regdef_compiler::runtime::{self, Loaded};
use regdef_targets::{aarch64, arm, riscv, x86_64};
use std::collections::BTreeSet;

regdef::register_file! {
    struct Many;
    reg R[0..65] { bits = 32, encoding = 256 + n }
    class All65 { regs = R }
    class First64 { regs = R[..64] }
    class First63 { regs = R[..63] }
}

fn with<F: RegisterFile>(kind: RegClass, class: F::Class) -> Builder<F> {
    Environment::builder(F::Mode::DEFAULT).class(kind, class)
}

fn regs<F: RegisterFile>(env: &Environment<F>, set: impl Into<PRegSet>) -> Vec<F::Reg> {
    set.into().into_iter().map(|preg| env.reg(preg).unwrap()).collect()
}

/// Allocates a function with more live values than registers, and returns the registers that it
/// uses.
fn crowd<F: RegisterFile>(env: &Environment<F>, kind: RegClass) -> BTreeSet<F::Reg> {
    let mut function = Function::default();
    let values = [kind; 80].map(|kind| function.new_value(kind));
    for operand in values.map(Operand::reg_def).into_iter().chain(values.map(Operand::reg_use)) {
        function.push("op", &[operand]);
    }
    function.push("ret", &[]);
    let mut used = BTreeSet::new();
    for algorithm in [Algorithm::Ion, Algorithm::Fastalloc] {
        let output = function.allocate(env.machine_env(), algorithm).unwrap();
        let places = (0..160).flat_map(|inst| output.inst_allocs(Inst::new(inst)));
        used.extend(places.map(|place| env.reg(place.as_reg().unwrap()).unwrap()));
    }
    used
}

#[test]
fn a_class_of_65_registers_is_refused() {
    let error = with::<Many>(Float, Class::All65).build().unwrap_err();
    assert_eq!(error, Error::TooManyRegisters { class: Class::All65, count: 65, limit: 64 });
    assert_eq!(
        error.to_string(),
        "`All65` has 65 registers to use, but regalloc2 can number only 64"
    );
}

#[test]
fn the_last_integer_number_is_not_given_out_since_it_means_invalid() {
    let error = with::<Many>(Int, Class::First64).build().unwrap_err();
    assert_eq!(error, Error::TooManyRegisters { class: Class::First64, count: 64, limit: 63 });
    let env = with::<Many>(Int, Class::First64).reserve([Reg::R0]).build().unwrap();
    assert_eq!((env.reg(PReg::invalid()), env.preg(Reg::R0)), (None, None));
}

#[test]
fn the_largest_classes_that_fit_are_used_in_full() {
    for (kind, class) in [(Int, Class::First63), (Float, Class::First64), (Vector, Class::First64)]
    {
        let env = with::<Many>(kind, class).build().unwrap();
        assert_eq!(Vec::from_iter(crowd(&env, kind)), class.members());
    }
}

#[test]
fn riscv_allocates_all_but_its_reserved_registers() {
    use riscv::{Class, Reg, RiscV, Set};
    let builder =
        with::<RiscV>(Int, Class::GPR).class(Float, Class::FPR64).class(Vector, Class::VRM4);
    let env = builder.reserve(Set::Reserved.members()).reserve([Reg::V0]).build().unwrap();
    let unused = |kind, class: Class| {
        let used = crowd(&env, kind);
        class.members().iter().copied().filter(|reg| !used.contains(reg)).collect::<Vec<_>>()
    };
    assert_eq!(unused(Int, Class::GPR), [Reg::X0, Reg::X2, Reg::X3, Reg::X4]);
    assert_eq!(unused(Float, Class::FPR64), []);
    assert_eq!(unused(Vector, Class::VRM4), [Reg::V0M4]);
}

#[test]
fn registers_that_overlap_are_refused() {
    use arm::{Arm, Class, Reg};
    let error = |builder: Builder<Arm>| builder.build().unwrap_err();
    assert_eq!(error(with(Float, Class::DTriple)), Error::Overlap(Reg::D0_D1_D2, Reg::D1_D2_D3));
    let doubles = with(Float, Class::DPR_8);
    assert_eq!(
        error(doubles.clone().class(Vector, Class::QPR_8)),
        Error::Overlap(Reg::D0, Reg::Q0)
    );
    assert_eq!(
        error(doubles.class(Vector, Class::DPR_8)).to_string(),
        "`D0` is in two classes, but regalloc2 would take it for two registers"
    );
}

#[test]
fn classes_that_regalloc2_cannot_use_are_refused() {
    use x86_64::{Class, Mode, Reg, X86_64};
    let error = |builder: Builder<X86_64>| builder.build().unwrap_err();
    assert_eq!(error(Environment::builder(Mode::DEFAULT)), Error::NoClass);
    assert_eq!(error(with(Float, Class::RST)), Error::NotAllocatable(Class::RST));
    assert_eq!(error(with(Vector, Class::TILE)), Error::NotCopyable(Class::TILE));
    let emptied = with(Int, Class::GR64_A).reserve([Reg::AH]);
    assert_eq!(error(emptied), Error::NothingToAllocate(Class::GR64_A));
}

#[test]
fn numbers_are_encodings_where_they_can_be() {
    use x86_64::{Class, Reg, Set, X86_64};
    let env = with::<X86_64>(Int, Class::GR64).reserve(Set::Reserved.members()).build().unwrap();
    assert_eq!(regs(&env, env.machine_env()).len(), 15);
    for &reg in Class::GR64.members() {
        // `rip` has no encoding.
        let number = if reg == Reg::RIP { 32 } else { reg.encoding().unwrap() };
        assert_eq!(env.preg(reg), Some(PReg::new(number as usize, Int)));
    }
    assert_eq!((env.preg(Reg::EAX), env.reg(PReg::new(0, Float))), (None, None));
}

#[test]
fn the_mode_picks_the_order() {
    use arm::{Arm, Class, Isa, Mode};
    let builder = Environment::<Arm>::builder(Mode::DEFAULT.with_isa(Isa::Thumb1));
    let env = builder.class(Int, Class::GPR).build().unwrap();
    assert_eq!(regs(&env, env.machine_env()), Class::tGPR.members());
}

#[test]
fn what_holds_a_constant_is_never_allocated() {
    use aarch64::{AArch64, Class, Reg};
    for (class, zero) in [(Class::GPR64, Reg::XZR), (Class::XSeqPairsClass, Reg::LR_XZR)] {
        let env = with::<AArch64>(Int, class).build().unwrap();
        let allocated = regs(&env, env.machine_env());
        assert!(allocated.len() == class.members().len() - 1 && !allocated.contains(&zero));
        let error = with::<AArch64>(Int, class).scratch(Int, zero).build().unwrap_err();
        assert_eq!(error, Error::UnfitScratch(Int, zero));
    }
}

#[test]
fn scratch_and_avoided_registers_leave_the_preferred_ones() {
    use arm::{Arm, Class, Reg::*};
    let builder = with::<Arm>(Int, Class::tGPR).reserve([R3]).avoid([R4_R5, R6_R7]);
    for (scratch, preferred) in [(R3, &[R0, R1, R2][..]), (R1, &[R0, R2])] {
        let env = builder.clone().scratch(Int, scratch).build().unwrap();
        let machine = env.machine_env();
        assert_eq!(regs(&env, machine.preferred_regs_by_class[0]), preferred);
        assert_eq!(regs(&env, machine.non_preferred_regs_by_class[0]), [R4, R5, R6, R7]);
        assert_eq!(machine.scratch_by_class, [Some(env.preg(scratch).unwrap()), None, None]);
    }
    assert_eq!(builder.clone().scratch(Int, R8).build().unwrap_err(), Error::UnfitScratch(Int, R8));
    assert_eq!(builder.scratch(Float, D0).build().unwrap_err(), Error::UnfitScratch(Float, D0));
}

#[test]
fn a_call_clobbers_a_register_of_which_it_keeps_only_a_part() {
    use aarch64::{AArch64, Class, Reg, Set};
    for (class, count) in [(Class::FPR32, 24), (Class::FPR64, 24), (Class::FPR128, 32)] {
        let env = with::<AArch64>(Float, class).build().unwrap();
        assert_eq!(env.clobbers(Set::CalleeSaved.members()).len(), count);
        assert_eq!(regs(&env, env.overlapping([Reg::Z1_Z2, Reg::X0])), class.members()[1..3]);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn an_environment_is_refused_or_its_registers_are_free_and_apart(
        file in machine::file(),
        [first, second, reserved] in any::<[prop::sample::Index; 3]>(),
    ) {
        load(&file.block());
        let [first, second] = [first, second].map(|class| *class.get(runtime::Class::all()));
        let reserved = *reserved.get(runtime::Reg::all());
        let is_free = |reg: &runtime::Reg| {
            !reg.overlaps(reserved) && exists_in(*reg, Default::default()) && writable(*reg).is_full()
        };
        for classes in [&[first][..], &[first, second]] {
            let orders = classes.iter().flat_map(|class| class.order());
            let mut free: Vec<_> = orders.copied().filter(is_free).collect();
            let are_apart = |regs: &[runtime::Reg]| {
                (0..regs.len()).all(|at| regs[..at].iter().all(|other| !other.overlaps(regs[at])))
            };
            let builder = Environment::<Loaded>::builder(Default::default()).reserve([reserved]);
            let kinds = classes.iter().zip([Int, Float]);
            match kinds.fold(builder, |it, (class, kind)| it.class(kind, *class)).build() {
                Ok(env) => {
                    let mut allocated = regs(&env, env.machine_env());
                    allocated.sort();
                    free.sort();
                    assert_eq!(allocated, free);
                    let mut mapped = runtime::Reg::all().to_vec();
                    mapped.retain(|reg| env.preg(*reg).is_some());
                    assert!(are_apart(&mapped));
                    assert!(mapped.iter().all(|reg| env.reg(env.preg(*reg).unwrap()) == Some(*reg)));
                }
                Err(Error::Overlap(..)) => assert!(!are_apart(&free)),
                Err(Error::NotAllocatable(class)) => assert!(!class.is_allocatable()),
                Err(Error::NothingToAllocate(class)) => {
                    assert!(!class.order().iter().any(is_free))
                }
                Err(error) => panic!("{error}"),
            }
        }
    }
}

#[test]
fn a_convention_gives_what_is_reserved_clobbered_and_then_saved() {
    use aarch64::Reg::{D8, LR, Q0, Q8, S0, W1, X1, X18, X19};
    use aarch64::abi::APPLE;
    let builder = with(Int, aarch64::Class::GPR64).class(Float, aarch64::Class::FPR128);
    let env = builder.convention(&APPLE).build().unwrap();
    assert!(!regs(&env, env.machine_env()).contains(&X18));
    assert!(regs(&env, env.machine_env().non_preferred_regs_by_class[0]).contains(&X19));
    assert_eq!([S0, W1].map(|reg| env.reg(env.preg_holding(reg).unwrap())), [Some(Q0), Some(X1)]);
    let clobbers = env.call_clobbers(&APPLE);
    assert_eq!(
        [Q8, LR, X19].map(|reg| clobbers.contains(env.preg(reg).unwrap())),
        [true, true, false]
    );

    let mut function = Function::default();
    let kept = function.new_value(Int);
    let vector = function.new_value(Float);
    function.push("def", &[Operand::reg_def(kept)]);
    function.push("call", &[]).clobbers = clobbers;
    function.push("def", &[Operand::reg_fixed_def(vector, env.preg(Q8).unwrap())]);
    function.push("ret", &[Operand::reg_use(kept), Operand::reg_use(vector)]);
    let output = function.allocate(env.machine_env(), Algorithm::Ion).unwrap();
    let keeper = env.reg(output.inst_allocs(Inst::new(0))[0].as_reg().unwrap()).unwrap();
    let frame = APPLE.frame(&regdef::calls::Needs::new(env.used(&output)), FileMode::DEFAULT);
    assert_eq!(Vec::from_iter(frame.unwrap().saves().map(|save| save.reg)), [keeper, D8]);

    let doubles = with::<arm::Arm>(Float, arm::Class::DPR).build().unwrap();
    assert_eq!(doubles.preg_holding(arm::Reg::S2), doubles.preg(arm::Reg::D1));
    assert_eq!(doubles.preg_holding(arm::Reg::S3), None);
}
