//! The text form: what it prints, that it reads that again, and what it says of bad text.

use crate::dice::Dice;
use crate::generate::{self, Target};
use crate::machines::z80::{self, Class, Reg, Z80};
use crate::{machines, nonsense};
use regdef::UnitSet;
use regdef::prelude::*;
use regdef_alloc::{Allocator, Block, Body, Function, Inst, Listing, Operand, Value, check};
use regdef_targets::aarch64::{self, AArch64};

/// It has every construct of version 1. Users have stored such text, so never change it.
const VERSION_1: &str = "\
version 1
stack 16
clobbers c0 = A, DE, HL
clobbers c1 =

block0:
    inst0: op def v0:Word fixed=HL
    inst1: constant 0x2a def v1:Byte
    inst2: op def v2:Byte fixed=A, clobbers c0
    inst3: copy def v3:Word, use v1 at=half0, use v0 part=half1 at=half1
    inst4: op
    edge block2(v3, v2)

block2(v4:Word, v7:Byte):
    inst5: op use v7 within=Accumulator, def v8:Byte tied=0, early_def v9:Word
    inst6: op clobbers c1
    edge block1

block1:
    inst7: op use v4, use v8
";

fn assert_same<F: RegisterFile>(one: &Body<F>, other: &Body<F>) {
    let size = |body: &Body<F>| (body.block_count(), body.inst_count(), body.reserved_stack());
    assert_eq!(size(one), size(other));
    for block in (0..one.block_count() as u32).map(Block) {
        assert_eq!(one.insts(block), other.insts(block));
        assert_eq!(one.params(block), other.params(block));
        assert_eq!(one.successors(block), other.successors(block));
        let mut named = Vec::from(one.params(block));
        for nth in 0..one.successors(block).len() {
            assert_eq!(one.arguments(block, nth), other.arguments(block, nth));
        }
        for inst in one.insts(block) {
            assert_eq!(one.kind(inst), other.kind(inst));
            assert_eq!(one.operands(inst), other.operands(inst));
            assert_eq!(one.clobbers(inst), other.clobbers(inst));
            named.extend(one.operands(inst).iter().map(|operand| operand.value));
        }
        assert!(named.iter().all(|value| one.class(*value) == other.class(*value)));
    }
}

#[test]
fn version_1_means_what_it_says() {
    use z80::SubIdx::{half0, half1};
    let mut body = Body::<Z80>::new();
    let [word, byte] = [Class::Word, Class::Byte];
    let v = [word, byte, byte, word, word, byte, byte, byte, byte, word].map(|of| body.value(of));
    let [exit, join] = [body.block([]), body.block([v[4], v[7]])];
    body.reserve_stack(16);
    body.push([Operand::def(v[0]).fixed(Reg::HL)]);
    body.constant(v[1], 42);
    body.push_clobbering([Operand::def(v[2]).fixed(Reg::A)], &[Reg::A, Reg::DE, Reg::HL].into());
    let parts = [Operand::read(v[1]).at(half0), Operand::read(v[0]).part(half1).at(half1)];
    body.push_kind(regdef_alloc::Kind::Copy, [Operand::def(v[3]), parts[0], parts[1]]);
    body.push([]);
    body.edge(join, [v[3], v[2]]);
    body.start(join);
    let used = Operand::read(v[7]).within(Class::Accumulator);
    body.push([used, Operand::def(v[8]).tied(0), Operand::early_def(v[9])]);
    body.push_clobbering([], &UnitSet::EMPTY);
    body.edge(exit, []);
    body.start(exit);
    body.push([Operand::read(v[4]), Operand::read(v[8])]);

    assert_same(&body, &VERSION_1.parse().unwrap());
    assert_eq!(body.to_string(), VERSION_1.replace("A, DE, HL", "A, D, E, H, L"));
}

#[test]
fn files_read_alike_however_they_were_saved() {
    let clean: Body<Z80> = VERSION_1.parse().unwrap();
    let commented = VERSION_1.replace('\n', " ; why, = #\n");
    for text in [
        commented.replace('\n', "\r\n"),
        commented.replace('\n', "\r"),
        format!("\u{feff}{VERSION_1}"),
        format!("\n; A title.\n\n{}", VERSION_1.trim_end()),
        VERSION_1.replace(' ', "\t"),
        VERSION_1.replace(' ', "\u{a0}"),
        VERSION_1.replace(':', " : ").replace('=', " = ").replace(", ", ","),
        VERSION_1.replace("inst3: ", "").replace("inst4", "inst40").replace("0x2a", "42"),
    ] {
        assert_same(&clean, &text.parse().unwrap_or_else(|error| panic!("{error}\n{text}")));
    }
}

fn round_trips<F: RegisterFile>(target: Target<F>) {
    let mut allocator = Allocator::new(&target.machine);
    for seed in 0..8 {
        let body = generate::function(&target, &mut Dice(seed), 5);
        let allocation = allocator.run(&body).unwrap();
        let text = Listing::new(&body).with_allocation(&allocation).to_string();
        let read: Body<F> = text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_same(&body, &read);
        assert_eq!(allocator.run(&read).unwrap().steps(), allocation.steps());
    }
}

#[test]
fn random_functions_come_back_the_same() {
    round_trips(z80::target(true));
    round_trips(machines::arm(false));
    round_trips(machines::aarch64(true));
    round_trips(machines::x86_64(false));
}

#[test]
fn a_faulty_function_comes_back_with_its_fault() {
    let machine = z80::target(false).machine;
    let mut allocator = Allocator::new(&machine);
    let mut faults = 0;
    for seed in 0..300 {
        let body = nonsense::function(&mut Dice(seed));
        let Err(error) = allocator.run(&body) else { continue };
        match Listing::new(&body).with_error(&error).to_string().parse::<Body<Z80>>() {
            Ok(read) => {
                assert_eq!(allocator.run(&read).err(), Some(error), "{body}");
                faults += 1;
            }
            // It names a value that it does not have.
            Err(refusal) => assert!(refusal.message.contains("has no class"), "{refusal}\n{body}"),
        }
    }
    assert!(faults > 100, "{faults}");
}

#[test]
fn any_set_of_units_can_be_clobbered() {
    use aarch64::Reg::{D8, Q8, X0, Z8};
    let clobbering = |set: &UnitSet<AArch64>| {
        let mut body = Body::new();
        body.push_clobbering([], set);
        body.to_string()
    };
    let text = clobbering(&(UnitSet::from([X0, Q8]) - UnitSet::from([D8])));
    assert!(text.contains("X0") && text.contains("Q8 - D8"), "{text}");
    for seed in 0..40 {
        let units = Vec::from_iter([X0, Z8].into_iter().flat_map(|reg| reg.units()));
        let set = UnitSet::from_iter(Dice(seed).some(&units, 50));
        let read: Body<AArch64> = clobbering(&set).parse().unwrap();
        assert_eq!(read.clobbers(Inst(0)), Some(&set));
    }
}

#[test]
fn an_allocation_and_errors_stand_at_their_instructions() {
    let machine = z80::target(false).machine;
    let text = "version 1\nblock0:\nop def v0:Byte fixed=B\nop use v0 fixed=A\n";
    let mut body: Body<Z80> = text.parse().unwrap();
    let mut allocation = Allocator::new(&machine).run(&body).unwrap();
    allocation.regs_mut(Inst(1))[0] = Reg::C;
    let fault = check(&machine, &body, &allocation).unwrap_err();
    let opcode = |inst: Inst| ["in", "out\nop"][inst.0 as usize].to_string();
    let listing = Listing::new(&body).with_allocation(&allocation).with_comments(&opcode);
    let text = listing.with_check_error(&fault).to_string();
    let words = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ");
    assert_eq!(
        Vec::from_iter(text.lines().skip(3).map(words)),
        [
            "inst0: op def v0:Byte fixed=B ; b ; in",
            "; + ld a, b",
            "inst1: op use v0 fixed=A ; c ; out op",
            &format!("; ^ error: {fault}"),
        ]
    );

    body.push([Operand::read(Value(9))]);
    let error = Allocator::new(&machine).run(&body).unwrap_err();
    let text = Listing::new(&body).with_allocation(&allocation).with_error(&error).to_string();
    assert!(text.ends_with(&format!("inst2: op use v9\n    ; ^ error: {error}\n")), "{text}");

    body.block([]);
    let error = Allocator::new(&machine).run(&body).unwrap_err();
    let text = Listing::new(&body).with_error(&error).to_string();
    assert!(text.starts_with(&format!("; error: {error}\nversion 1")), "{text}");
}

#[test]
fn bad_text_is_told_its_line_and_its_fault() {
    let error = |text: &str| text.parse::<Body<Z80>>().unwrap_err().to_string();
    assert_eq!(error(""), "line 1: expected `version 1`, but found the end of the line");
    assert!(error("\nversion 2").starts_with("line 2: this is version 2 of the text form"));
    assert!(error("version 1").starts_with("line 1: no block follows"));
    assert!(error("version 1\nop").starts_with("line 2: this is in no block"));
    for (lines, line, fault) in [
        ("op def v0:Bite", 3, "expected the name of a class, but found `Bite`"),
        ("op def v0:Word fixed=hl", 3, "a register, but found `hl`: write `HL`"),
        ("op def v0:Word part=", 3, "an index, but found the end of the line"),
        ("op def v0:Word part=half0 part=half1", 3, "`part` is given twice"),
        ("op def v0:Byte use v0", 3, "expected `,`, `fixed`"),
        ("op v0", 3, "expected `use`, `late_use`, `def`"),
        ("op\nop use v3\nop use v1", 4, "v3 has no class"),
        ("op def v0:Byte\nop use v0:Word", 4, "v0 is of `Byte` on line 3"),
        ("op def v16777216:Byte", 3, "v16777216 is past the last"),
        ("op def v99999999999:Byte", 3, "expected a value, such as `v0`"),
        ("constant -1 def v0:Byte", 3, "from 0 to 2^128 - 1, but found `-`"),
        ("op clobbers call", 3, "a set that an earlier line names"),
        ("clobbers c = A\nclobbers c = B", 4, "two sets named `c`"),
        ("clobbers c = A B", 3, "expected `,` or the end of the line, but found `B`"),
        ("clobbers c = B-L", 3, "`L` is no part of `B`"),
        ("clobbers c = BC#2", 3, "one of the 2 units of `BC`"),
        ("stack 4294967296", 3, "a number of bytes below 2^32"),
        ("stack 1\nstack 2", 4, "`stack` is given twice"),
        ("op\nedge block1", 4, "the function has no block1"),
        ("op\nedge block0(v0:Byte", 4, "expected `,` or `)`"),
        ("op\nedge block0\nop", 5, "an instruction follows an edge"),
        ("op\nblock0:", 4, "block0 is started twice"),
        ("op\nblock2:", 4, "block1 is missing"),
        ("op\nblock1: op", 4, "expected the end of the line, but found `op`"),
        ("inst0: add", 3, "expected `op`, `copy`, `constant` or `remat`, but found `add`"),
    ] {
        let error = error(&format!("version 1\nblock0:\n{lines}"));
        assert!(error.starts_with(&format!("line {line}: ")) && error.contains(fault), "{error}");
    }
}
