//! Chains of functions with random frames. Each gives the registers that it saves values of its own,
//! and has C look back before and after the rest of the chain returns.

use crate::cpu::{Cpu, line, run, tool};
use crate::dice::Dice;
use gimli::write::{Address, EhFrame, EndianVec, FrameDescriptionEntry, FrameTable};
use regdef::adapters::gimli::{call_frame_instruction, common_information_entry};
use regdef::calls::{
    Convention, Frame, FramePointer, FrameStep, Layout, Needs, Record, Stack, UnwindRule,
};
use regdef::moves::{Slot, Source, Transfer};
use regdef::prelude::*;
use regdef::roles::Role;
use std::collections::{BTreeMap, HashMap};
use std::fs;

const CHAINS: usize = 40;
const LENGTH: usize = 6;

struct Function<F: RegisterFile> {
    name: String,
    needs: Needs<F>,
    frame: Frame<F>,
    /// The callee-saved registers that it writes, with their values.
    own: Vec<(F::Reg, u64)>,
}

struct Suite<'a, F: RegisterFile> {
    cpu: &'a Cpu<F>,
    /// The callee-saved registers that can hold a value.
    saved: Vec<F::Reg>,
    chains: Vec<Vec<Function<F>>>,
    /// Whether the unwinder is told of a rule.
    tells: fn(&UnwindRule<F>) -> bool,
}

type Symbols = HashMap<String, u64>;

/// Runs the chains. Then checks that it would have noticed a wrong record, or a missing rule.
pub fn check<F: RegisterFile>(cpu: &Cpu<F>) {
    let suite = Suite::new(cpu, &cpu.convention);
    let frames = || suite.chains.iter().flatten().map(|function| function.frame);
    assert!(frames().filter(|frame| frame.realign.is_some() && frame.bytes > 4096).count() > 5);
    assert!(
        frames().filter(|frame| frame.frame_pointer.is_none() && frame.bytes > 4096).count() > 5
    );
    assert_eq!(suite.first_fault("unwinding"), None);

    let mut records = [Record::AtPointer, Record::BelowPointer].map(Some).into_iter();
    let record = records.find(|record| *record != cpu.convention.stack.record).unwrap();
    let stack = Stack { record, ..cpu.convention.stack };
    let astray = Suite::new(cpu, &Convention { stack, ..cpu.convention });
    assert!(astray.first_fault("astray").is_some());
    let forgetful = Suite { tells: is_not_of_a_plain_save, ..suite };
    assert!(forgetful.first_fault("forgetful").is_some());
}

fn is_not_of_a_plain_save<F: RegisterFile>(rule: &UnwindRule<F>) -> bool {
    !matches!(rule, UnwindRule::Saved { cfa_offset: -32, .. })
}

impl<'a, F: RegisterFile> Suite<'a, F> {
    fn new(cpu: &'a Cpu<F>, convention: &Convention<F>) -> Self {
        let holds_values = |reg: &F::Reg| {
            !convention.reserved_units().overlaps(*reg)
                && cpu.role(Role::ReturnAddress) != Some(*reg)
        };
        let saved = Vec::from_iter(convention.saved.iter().copied().filter(holds_values));
        let mut suite = Self { cpu, saved, chains: Vec::new(), tells: |_| true };
        let dice = &mut Dice(94);
        for chain in 0..CHAINS {
            let functions = (0..LENGTH).map(|nth| suite.function(convention, chain, nth, dice));
            suite.chains.push(functions.collect());
        }
        suite
    }

    /// In every second chain, all the functions keep a frame pointer.
    fn function(
        &self,
        convention: &Convention<F>,
        chain: usize,
        nth: usize,
        dice: &mut Dice,
    ) -> Function<F> {
        let percent = if nth == 0 { 100 } else { dice.pick(&[0, 20, 60]) };
        let mut written = dice.some(&self.saved, percent);
        let mut needs = Needs::new(&written[..]);
        needs.calls = true;
        needs.outgoing_bytes = 8 * dice.below(3) as u32;
        let align = dice.pick(&[1, 4, 8, 8, 8, 64, 4096]);
        needs.slots = Layout { bytes: dice.pick(&[0, 5, 40, 480, 2100, 9000, 70_000]), align };
        if chain.is_multiple_of(2) || dice.chance(20) {
            needs.frame_pointer = FramePointer::Kept;
        }
        if self.cpu.grow_scalable.is_some() && dice.chance(25) {
            needs.slots.bytes = needs.slots.bytes.next_multiple_of(16);
            needs.slots.align = align.max(16);
            let start =
                needs.outgoing_bytes.next_multiple_of(needs.slots.align) + needs.slots.bytes;
            needs.scalable = Some(Slot::scalable(start, dice.pick(&[2, 16, 200])));
        }
        let frame = convention.frame(&needs, self.cpu.mode()).unwrap();
        written.retain(|reg| frame.frame_pointer.is_none_or(|pointer| pointer.reg != *reg));
        let value = |reg: F::Reg| {
            let bits = (dice.below(1 << 30) as u64) << 32 | dice.below(1 << 30) as u64;
            (reg, bits & u64::MAX >> (64 - reg.bits()))
        };
        let own = written.into_iter().map(value).collect();
        Function { name: format!("f{chain}_{nth}"), needs, frame, own }
    }

    /// It has an early return, which it jumps over, so that its body follows an epilogue.
    fn steps(function: &Function<F>) -> impl Iterator<Item = (usize, FrameStep<F>)> {
        let frame = &function.frame;
        frame.prologue().chain(frame.epilogue()).chain(frame.epilogue()).enumerate()
    }

    fn assembly(&self, function: &Function<F>, callee: &str) -> String {
        let (cpu, Function { name, needs, frame, own }) = (self.cpu, function);
        let mut body = String::new();
        let arguments = cpu.arguments();
        let scalable_bytes = needs.scalable.map_or(0, |area| area.bytes);
        let sizes = [needs.slots.bytes, needs.slots.align, scalable_bytes].map(u64::from);
        for (reg, value) in own.iter().copied().chain(arguments[1..].iter().copied().zip(sizes)) {
            let transfer = Transfer::new(reg, Source::Constant(value.into()));
            body += &cpu.transfer(transfer, arguments[..2].into());
        }
        body += &cpu.add(arguments[0], cpu.stack_pointer(), frame.slots.into());
        body += &(line(cpu.call, "fill") + &line(cpu.call, callee));
        body += &format!("{name}_first:\n{}{name}_second:\n", line(cpu.call, "look_back"));

        let step = |(nth, step)| format!("{}{name}_step{nth}:\n", cpu.step(step));
        let mut lines = Vec::from_iter(Self::steps(function).map(step));
        let (opening, closing) = (frame.prologue().count(), frame.epilogue().count());
        lines.insert(opening + closing, format!("{name}_body:\n{body}"));
        lines.insert(opening, line(cpu.jump, format!("{name}_body")));
        let (start, end) = match cpu.has_ehabi {
            true => (format!(".fnstart\n{}", self.ehabi(frame)), ".fnend"),
            false => Default::default(),
        };
        let head = format!(".globl {name}\n.type {name}, %function\n{name}:\n{name}_start:\n");
        format!("{head}{start}{}{name}_end:\n{end}\n", lines.concat())
    }

    fn rule(&self, step: FrameStep<F>) -> Option<UnwindRule<F>> {
        let FrameStep::Unwind(rule) = step else { return None };
        Some(rule).filter(self.tells)
    }

    /// ARM's directives for the rules that hold in the body.
    fn ehabi(&self, frame: &Frame<F>) -> String {
        let (mut cfa, mut saves) = ((self.cpu.stack_pointer(), 0), BTreeMap::new());
        for rule in frame.prologue().filter_map(|step| self.rule(step)) {
            match rule {
                UnwindRule::Cfa { reg, offset } => cfa = (reg, offset),
                UnwindRule::Saved { reg, cfa_offset } => _ = saves.insert(-cfa_offset, reg),
                _ => unreachable!("a prologue restores nothing"),
            }
        }
        let (mut text, mut depth) = (String::new(), 0);
        for (next, reg) in saves {
            let directive = if reg.bits() == 32 { "save" } else { "vsave" };
            let gap = next - depth - reg.bits() as i32 / 8;
            text += &format!(".pad #{gap}\n.{directive} {{{reg}}}\n");
            depth = next;
        }
        match cfa {
            (reg, offset) if reg == self.cpu.stack_pointer() => {
                text + &line(".pad #$", offset - depth)
            }
            (reg, offset) => format!("{text}.setfp {reg}, sp, #{}\n", depth - offset),
        }
    }

    /// What a JIT would register.
    fn eh_frame(&self, symbols: &Symbols) -> Vec<u8> {
        let (mut table, mode) = (FrameTable::default(), self.cpu.mode());
        let common = table.add_cie(common_information_entry(&self.cpu.convention, mode).unwrap());
        for function in self.chains.iter().flatten() {
            let start = symbols[&format!("{}_start", function.name)];
            let offset =
                |label: &str| (symbols[&format!("{}_{label}", function.name)] - start) as u32;
            let mut entry = FrameDescriptionEntry::new(Address::Constant(start), offset("end"));
            for (nth, step) in Self::steps(function) {
                if let Some(rule) = self.rule(step) {
                    let instruction = call_frame_instruction(rule, mode).unwrap();
                    entry.add_instruction(offset(&format!("step{nth}")), instruction);
                }
            }
            table.add_fde(common, entry);
        }
        let mut section = EhFrame(EndianVec::new(gimli::LittleEndian));
        table.write_eh_frame(&mut section).unwrap();
        section.0.into_vec()
    }

    fn has_records(chain: &[Function<F>]) -> bool {
        chain.iter().all(|function| function.frame.frame_pointer.is_some())
    }

    fn driver(&self) -> String {
        let list = |items: Vec<String>| items.join(", ");
        let columns =
            self.saved.iter().map(|reg| reg.dwarf_in(self.cpu.mode()).unwrap().to_string());
        let records =
            self.chains.iter().map(|chain| u8::from(Self::has_records(chain)).to_string());
        let firsts = Vec::from_iter(self.chains.iter().map(|chain| chain[0].name.clone()));
        format!(
            "void {}(void);\nvoid (*chains[])(void) = {{{}}};\nint columns[] = {{{}}}, has_records[] = {{{}}};\n{}",
            firsts.join("(void), "),
            list(firsts.clone()),
            list(columns.collect()),
            list(records.collect()),
            include_str!("unwinding.c"),
        )
    }

    /// What C should print as it looks back from the last of `active`, with `?` for a frame pointer.
    fn expected(
        &self,
        active: &[Function<F>],
        call: &str,
        is_walked: bool,
        symbols: &Symbols,
    ) -> Vec<String> {
        let (mut values, mut unwound, mut walked) = (HashMap::new(), Vec::new(), Vec::new());
        for (nth, function) in active.iter().enumerate() {
            values.extend(function.own.iter().copied());
            if let Some(pointer) = function.frame.frame_pointer {
                values.remove(&pointer.reg);
            }
            let label = if nth + 1 == active.len() { call } else { "first" };
            let address = symbols[&format!("{}_{label}", function.name)];
            let value = |reg| values.get(reg).map_or(" ?".into(), |value| format!(" {value:x}"));
            unwound.push(format!(
                "unwound {address:x}{}",
                String::from_iter(self.saved.iter().map(value))
            ));
            walked.extend(is_walked.then(|| format!("walked {address:x}")));
        }
        let unwound = unwound.into_iter().rev().chain(["unwound to C".into()]);
        unwound.chain(walked.into_iter().rev()).collect()
    }

    fn first_fault(&self, purpose: &str) -> Option<String> {
        let mut code = String::from(".globl code_start, code_end\ncode_start:\n");
        for chain in &self.chains {
            let callees = chain[1..].iter().map(|next| &*next.name).chain(["look_back"]);
            code.extend(
                chain.iter().zip(callees).map(|(function, callee)| self.assembly(function, callee)),
            );
        }
        let folder = self.cpu.build(purpose, &(code + "code_end:\n"), &self.driver());
        let symbol = |line: &str| {
            let [address, _, name] = Vec::from_iter(line.split(' '))[..] else { return None };
            Some((name.to_string(), u64::from_str_radix(address, 16).ok()?))
        };
        let symbols =
            tool(&folder, "llvm-nm-22", &["program"]).lines().filter_map(symbol).collect();
        fs::write(folder.join("eh_frame"), self.eh_frame(&symbols)).unwrap();

        let mut expected = Vec::new();
        for chain in &self.chains {
            let looks = [(LENGTH, "first")]
                .into_iter()
                .chain((1..=LENGTH).rev().map(|len| (len, "second")));
            for (len, call) in looks {
                expected.extend(self.expected(
                    &chain[..len],
                    call,
                    Self::has_records(chain),
                    &symbols,
                ));
            }
        }
        self.cpu.emulators.iter().find_map(|&(emulator, scale)| {
            let output = run(&folder, emulator, scale);
            let printed = String::from_utf8_lossy(&output.stdout);
            let mut lines = printed.lines();
            let wrong = expected.iter().find_map(|wanted| {
                let found = lines.next().unwrap_or("the end");
                let mut words = wanted.split(' ').zip(found.split(' '));
                let agrees = words.all(|(wanted, found)| wanted == found || wanted == "?");
                (!agrees).then(|| format!("`{found}`, not `{wanted}`"))
            });
            let crash = (!output.status.success()).then(|| output.status.to_string());
            let fault = wrong.or(lines.next().map(String::from)).or(crash)?;
            Some(format!("at scale {scale} in {}: {fault}", folder.display()))
        })
    }
}
