//! The way in for regalloc2's users, with regalloc2's own checker as the judge.

mod function;

use crate::dice::Dice;
use crate::support;
use function::{Sample, env_of};
use regalloc2::checker::Checker;
use regalloc2::{Allocation, Edit, Function, Inst, MachineEnv, Operand, OperandConstraint, Output};
use regalloc2::{
    OperandKind, OperandPos, PReg, PRegSet, ProgPoint, RegClass, RegallocOptions, VReg,
};
use regdef_alloc::regalloc2::{Ctx, Error, file, run, run_with_ctx};
use regdef_alloc::{Allocator, Body, ErrorKind};
use std::collections::BTreeMap;

fn int(number: usize) -> VReg {
    VReg::new(number, RegClass::Int)
}

fn allocate(sample: &Sample, env: &MachineEnv) -> Result<Output, Error> {
    run(sample, env, &RegallocOptions::default())
}

/// The checker leaves these out.
fn check_operands(sample: &Sample, env: &MachineEnv, output: &Output) {
    for (at, (operands, clobbers)) in sample.insts.iter().enumerate() {
        let placed = Vec::from_iter(operands.iter().zip(output.inst_allocs(Inst::new(at))));
        assert_eq!(placed.len(), operands.len());
        for &(operand, alloc) in &placed {
            let Some(preg) = alloc.as_reg() else {
                assert!(matches!(
                    operand.constraint(),
                    OperandConstraint::Any | OperandConstraint::Stack
                ));
                continue;
            };
            let is_fixed = operand.constraint() == OperandConstraint::FixedReg(preg);
            assert!(is_fixed || PRegSet::from(env).contains(preg), "inst{at}: {operand}");
            assert_eq!(preg.class(), operand.class());
            let is_def = operand.kind() == OperandKind::Def;
            let is_late = operand.pos() == OperandPos::Late;
            assert!(!(clobbers.contains(preg) && (is_def || is_late)), "inst{at}: {operand}");
            for &(other, _) in
                placed.iter().filter(|(other, its)| *its == alloc && *other != operand)
            {
                let is_read_first =
                    (other.kind(), other.pos()) == (OperandKind::Use, OperandPos::Early);
                assert!(!is_def || is_late && is_read_first, "inst{at}: {operand} and {other}");
            }
        }
    }
}

/// The checker knows neither the classes nor the sizes of slots.
fn check_slots(sample: &Sample, output: &Output) {
    let mut owners = BTreeMap::new();
    for (_, Edit::Move { from, to }) in &output.edits {
        let classes =
            Vec::from_iter([from, to].iter().filter_map(|side| Some(side.as_reg()?.class())));
        assert_eq!(classes.first(), classes.last());
        let size = sample.spillslot_size(classes[0]);
        for slot in [from, to].iter().filter_map(|side| side.as_stack()) {
            let first = slot.index() + 1 - if sample.is_slot_named_by_last { size } else { 1 };
            assert!(first % size == 0 && first + size <= output.num_spillslots);
            for cell in first..first + size {
                assert_eq!(*owners.entry(cell).or_insert(classes[0]), classes[0]);
            }
        }
    }
}

#[test]
fn random_functions_pass_the_checker_in_random_environments() {
    let mut ctx = Ctx::default();
    let mut slots = 0;
    // With seed 72, the mover parks a value in a register of another class.
    for seed in (0..support::sample(40).into()).chain([72]) {
        let mut dice = Dice(seed);
        let env = function::random_env(&mut dice);
        for _ in 0..3 {
            let sample = function::random(&env, &mut dice);
            // Only the checker needs the blocks in order.
            let rotated = sample.clone().rotated(dice.below(3));
            let result =
                run_with_ctx(&rotated, &env, &RegallocOptions::default(), &mut ctx).cloned();
            let story = || format!("seed {seed}\n{}", ctx.listing().unwrap());
            let output = result.unwrap_or_else(|error| panic!("{error}, {}", story()));
            let mut checker = Checker::new(&sample, &env);
            checker.prepare(&output);
            checker.run().unwrap_or_else(|errors| panic!("{errors:?}, {}", story()));
            assert!(output.edits.is_sorted_by_key(|(at, _)| *at));
            check_operands(&sample, &env, &output);
            check_slots(&sample, &output);
            slots += output.num_spillslots;
            if seed < 5 {
                assert_eq!(
                    format!("{output:?}"),
                    format!("{:?}", allocate(&rotated, &env).unwrap())
                );
            }
        }
    }
    assert!(slots > 0);
}

#[test]
fn preferred_registers_go_first() {
    let [low, high] = [0, 9].map(|number| PReg::new(number, RegClass::Int));
    let mut env = env_of([9]);
    env.non_preferred_regs_by_class[0].add(low);
    let [first, second] = [int(0), int(1)];
    let sample = Sample::straight(&[
        &[Operand::reg_def(first)],
        &[Operand::reg_def(second)],
        &[Operand::reg_use(first), Operand::reg_use(second)],
    ]);
    assert_eq!(
        allocate(&sample, &env).unwrap().allocs,
        [high, low, high, low].map(Allocation::reg)
    );
}

#[test]
fn a_function_that_breaks_the_rules_is_an_error() {
    let env = env_of(0..2);
    let define = [Operand::reg_def(int(0))];
    let error = |insts: &[&[Operand]]| allocate(&Sample::straight(insts), &env).unwrap_err();
    let float = VReg::new(0, RegClass::Float);
    assert_eq!(error(&[&define, &[Operand::reg_use(float)]]), Error::BadVReg(float));
    assert_eq!(error(&[&[Operand::reg_def(int(64))]]), Error::BadVReg(int(64)));

    let undefined = error(&[&define, &[Operand::reg_use(int(7))]]);
    assert!(matches!(undefined, Error::Refused(error) if error.kind == ErrorKind::Undefined));
    assert!(undefined.to_string().starts_with("inst1, v7: "), "{undefined}");
    let untied = error(&[&[Operand::reg_reuse_def(int(0), 5)]]);
    assert!(matches!(untied, Error::Refused(error) if error.kind == ErrorKind::BadTie));
    assert!(matches!(allocate(&Sample::default(), &env), Err(Error::Refused(_))));

    let mut late_entry = Sample { entry: 1, ..Sample::straight(&[&[], &[]]) };
    late_entry.blocks =
        Vec::from([0..1, 1..2].map(|insts| function::BlockData { insts, ..Default::default() }));
    let unreached = allocate(&late_entry, &env).unwrap_err().to_string();
    assert!(unreached.contains("the entry does not lead to block0"), "{unreached}");
}

#[test]
fn operands_go_on_the_stack_where_they_must_or_may() {
    let env = env_of(0..2);
    let on_stack =
        Operand::new(int(0), OperandConstraint::Stack, OperandKind::Use, OperandPos::Late);
    let results = [0, 1, 2].map(|number| Operand::any_def(int(number)));
    let reads = [1, 2].map(|number| Operand::reg_use(int(number)));
    let sample = Sample::straight(&[&results, &[on_stack], &reads]);
    let output = allocate(&sample, &env).unwrap();
    let mut checker = Checker::new(&sample, &env);
    checker.prepare(&output);
    checker.run().unwrap();
    assert!(output.inst_allocs(Inst::new(0)).iter().any(|alloc| alloc.is_stack()));
    assert!(output.inst_allocs(Inst::new(1))[0].is_stack());
}

#[test]
fn a_label_follows_its_value_to_the_stack_and_back() {
    let env = env_of(0..1);
    let [labelled, other] = [int(0), int(1)];
    let insts: [&[Operand]; 5] = [
        &[Operand::reg_def(labelled)],
        &[Operand::reg_def(other)],
        &[Operand::reg_use(other)],
        &[Operand::reg_use(labelled)],
        &[],
    ];
    let labels = vec![(labelled, Inst::new(2), Inst::new(5), 7)];
    let output = allocate(&Sample { labels, ..Sample::straight(&insts) }, &env).unwrap();
    let Edit::Move { to: slot, .. } = output.edits[0].1;
    let [from, to] = [2, 4].map(|inst| ProgPoint::before(Inst::new(inst)));
    assert_eq!(output.debug_locations, [(7, from, to, slot)]);
}

#[test]
fn a_context_has_its_last_function_as_text() {
    let mut dice = Dice(1);
    let env = function::random_env(&mut dice);
    let mut ctx = Ctx::default();
    assert!(ctx.listing().is_none());
    let sample = function::random(&env, &mut dice);
    run_with_ctx(&sample, &env, &RegallocOptions::default(), &mut ctx).unwrap();

    let text = ctx.listing().unwrap().to_string();
    let body: Body<file::File> = text.parse().unwrap();
    let again = Allocator::new(&file::machine(&env)).run(&body).unwrap();
    assert!(!again.steps().is_empty());
    assert_eq!(again.steps().len(), text.matches("; + ").count());

    // Cranelift sends its contexts between threads.
    std::thread::spawn(move || drop(ctx)).join().unwrap();
}
