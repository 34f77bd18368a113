//! Bad input gets an error that names the instruction and the value.

use crate::dice::Dice;
use crate::machines::z80::{self, Class, Reg, SubIdx, Z80};
use regdef::moves::{Instruction, Mover};
use regdef_alloc::{Allocator, Block, Body, Kind, Machine, Operand, Value, check};
use regdef_targets::aarch64;

/// The function starts with `inst0`, which defines the byte `v0` and the word `v1`. `v2` is a byte
/// and `v3` a word.
fn error(fill: impl FnOnce(&mut Body<Z80>, [Value; 4])) -> String {
    let mut body = Body::new();
    let values = [Class::Byte, Class::Word, Class::Byte, Class::Word].map(|it| body.value(it));
    body.push([Operand::def(values[0]), Operand::def(values[1])]);
    fill(&mut body, values);
    Allocator::new(&z80::target(false).machine).run(&body).unwrap_err().to_string()
}

#[track_caller]
fn starts(error: String, start: &str) {
    assert!(error.starts_with(start), "{error}");
}

#[test]
fn what_is_not_ssa_is_refused() {
    starts(error(|it, [a, ..]| _ = it.push([Operand::def(a)])), "inst1, v0: it is defined twice");
    starts(
        error(|it, _| _ = it.push([Operand::read(Value(9))])),
        "inst1, v9: the function has no such",
    );
    starts(
        error(|it, [_, _, c, _]| _ = it.copy(c, c)),
        "inst1, v2: it is not defined on every path",
    );
    let on_one_path = |it: &mut Body<Z80>, [a, _, c, _]: [Value; 4]| {
        let [left, right, join] = [(); 3].map(|()| it.block([]));
        it.edge(left, []);
        it.edge(right, []);
        for block in [left, right] {
            it.start(block);
            _ = (block == left).then(|| it.copy(c, a));
            it.push([]);
            it.edge(join, []);
        }
        it.start(join);
        it.push([Operand::read(c)]);
    };
    starts(error(on_one_path), "inst4, v2: it is not defined on every path");
}

#[test]
fn bad_control_flow_is_refused() {
    starts(error(|it, _| it.edge(Block(7), [])), "inst0: the function has no block7");
    starts(error(|it, _| it.edge(Block(0), [])), "inst0: the entry can have no predecessor");
    starts(error(|it, _| _ = it.block([])), "block1 must have instructions");
    let with_block = |arguments: &'static [Value], edges: usize| {
        error(move |it, [_, _, c, _]| {
            let block = it.block([c]);
            (0..edges).for_each(|_| it.edge(block, arguments.iter().copied()));
            it.start(block);
            it.push([]);
        })
    };
    starts(with_block(&[], 0), "inst1: the entry does not lead to block1");
    starts(with_block(&[], 1), "inst0: the edge to block1 must have one argument");
    starts(with_block(&[Value(1)], 1), "inst0, v1: it is not as wide as the parameter v2");
    starts(with_block(&[Value(0)], 2), "inst0: the edge to block1 is critical");
}

#[test]
fn constraints_that_cannot_be_met_are_refused() {
    let [a, b, c, d] = [0, 1, 2, 3].map(Value);
    let with = |operands: &[Operand<Z80>]| error(|it, _| _ = it.push(operands.iter().copied()));
    starts(
        with(&[Operand::read(a).fixed(Reg::HL)]),
        "inst1, v0: a value of `Byte` cannot be in `hl` here",
    );
    let none = "no register that it can have in";
    starts(
        with(&[Operand::read(b).within(Class::Byte)]),
        &format!("inst1, v1: {none} `Word` suits `Byte`"),
    );
    starts(
        with(&[Operand::read(a).part(SubIdx::half0)]),
        &format!("inst1, v0: {none} `Byte` has the part `half0`"),
    );
    starts(
        with(&[Operand::read(a), Operand::def(d).tied(0)]),
        &format!("inst1, v0: {none} `Byte` suits the definition that is tied"),
    );
    let narrow = Class::Accumulator;
    for def in [Operand::def(c).tied(0).within(narrow), Operand::def(c).within(narrow).tied(0)] {
        starts(with(&[Operand::read(a), def]), "inst1, v2: an operand takes only one of");
    }
    starts(with(&[Operand::def(c).tied(0)]), "inst1, v2: only a definition can be tied");
    let crowded = "the operands cannot all be in registers at once";
    let clash = [Operand::read(a).fixed(Reg::H), Operand::read(b).fixed(Reg::HL)];
    starts(with(&clash), "inst1, v0: it is fixed in `h`, which another operand or a clobber needs");
    let late = [Operand::late_read(a).fixed(Reg::H)];
    let clobbered = error(|it, _| _ = it.push_clobbering(late, &[Reg::HL].into()));
    starts(clobbered, "inst1, v0: it is fixed in `h`");
    let too_few =
        [Operand::read(b).within(Class::Pointer), Operand::early_def(d).within(Class::Pointer)];
    starts(with(&too_few), &format!("inst1, v1: {crowded}"));
}

#[test]
fn bad_copies_and_constants_are_refused() {
    starts(
        error(|it, [_, _, c, _]| _ = it.constant(c, 256)),
        "inst1, v2: the constant does not fit the 8 bits of `Byte`",
    );
    let twice =
        |it: &mut Body<Z80>, [a, _, _, d]: [Value; 4]| _ = it.build(d, [(SubIdx::half0, a); 2]);
    starts(error(twice), "inst1, v3: two of its parts go to places that overlap");
    starts(error(|it, _| _ = it.push_kind(Kind::Copy, [])), "inst1: a copy or a constant has one");
}

#[test]
fn what_the_machine_lacks_is_named() {
    let mut body = Body::new();
    let value = body.value(Class::Accumulator);
    body.push([Operand::def(value)]);
    body.push_clobbering([], &[Reg::A].into());
    body.push([Operand::read(value)]);
    let moves = [Instruction::copy(Class::Byte, Class::Byte, "ld {dst}, {src}")];
    let machine = Machine::new(Mover::new(moves, z80::Mode::DEFAULT));
    let error = |machine| Allocator::new(&machine).run(&body).unwrap_err().to_string();
    starts(
        error(machine.clone()),
        "inst1, v0: the machine has no instructions that lead from `a` to `stack[0..1]`",
    );
    starts(
        error(machine.with_reserved([Reg::A])),
        "inst0, v0: its class, `Accumulator`, has no register",
    );

    let mut body = Body::new();
    let vector = body.value(aarch64::Class::ZPR);
    body.push([Operand::def(vector)]);
    body.push_clobbering([], &aarch64::abi::AAPCS64.clobbers(aarch64::Mode::DEFAULT));
    body.push([Operand::read(vector)]);
    let moves = aarch64::moves::all().filter(|by| !by.has_scalable_slot());
    let machine = Machine::new(Mover::new(moves, aarch64::Mode::DEFAULT));
    let error = Allocator::new(&machine).run(&body).unwrap_err().to_string();
    starts(error, "inst1, v0: it is scalable, and no instruction takes it in a slot");
}

#[test]
fn a_frame_ends_with_its_offsets() {
    use aarch64::{Class, Mode, Reg};
    let clobbers = aarch64::abi::AAPCS64.clobbers(Mode::DEFAULT);
    let moves = aarch64::moves::all().map(|it| it.with_far_reach());
    let machine = Machine::new(Mover::new(moves, Mode::DEFAULT));
    let error = |room: u32| {
        let mut body = Body::new();
        body.reserve_stack(u32::MAX - room + 1);
        let [triple, quad] = [Class::QQQ, Class::FPR128].map(|class| body.value(class));
        // What a branch defines is not cut into its members.
        let next = body.block([]);
        body.push([Operand::def(triple)]);
        body.edge(next, []);
        body.start(next);
        body.push_clobbering([], &clobbers);
        body.extract(quad, triple, Reg::Q0_Q1_Q2.sub_reg_index(Reg::D1_D2).unwrap());
        body.push([Operand::read(quad)]);
        Allocator::new(&machine).run(&body).unwrap_err().to_string()
    };
    assert_eq!(error(32), "the spill slots do not fit 32-bit offsets");
    // The triple has a slot, but there is none in which to gather its halves.
    assert_eq!(error(64), "inst2, v0: the spill slots do not fit 32-bit offsets");
}

#[test]
fn nonsense_is_refused_or_allocated_rightly() {
    let machine = z80::target(false).machine;
    let mut allocator = Allocator::new(&machine);
    let mut allocated = 0;
    for seed in 0..6000 {
        let body = crate::nonsense::function(&mut Dice(seed));
        if let Ok(allocation) = allocator.run(&body) {
            allocated += 1;
            let verdict = check(&machine, &body, &allocation);
            assert_eq!(verdict, Ok(()), "{}", crate::run::listing(&body, Some(&allocation)));
        }
    }
    assert!((500..5500).contains(&allocated), "{allocated} were allocated");
}
