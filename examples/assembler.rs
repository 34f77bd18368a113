//! Assembles a few ARM and AArch64 instructions, and disassembles them again. Each operand is read,
//! encoded, decoded and written by its class, so the assembler itself knows no register.
//!
//! ```sh
//! cargo run --example assembler -- 'vld1.8 {d16-d19}, [r0]'
//! ```

use regdef::operands::{ReadError, Syntax};
use regdef::prelude::*;
use regdef_targets::aarch64::{self, AArch64};
use regdef_targets::arm::{self, Arm};
use std::ops::Range;
use std::process::ExitCode;

struct Instruction<F: RegisterFile> {
    /// Its text, with `_` for each operand.
    pattern: &'static str,
    /// Its code, with zeros for the operands.
    opcode: u32,
    operands: Vec<Operand<F>>,
}

struct Operand<F: RegisterFile> {
    syntax: Syntax<F::Class>,
    /// The bits of the code that it fills, from the lowest up.
    field: u32,
    kind: Kind<F>,
}

enum Kind<F: RegisterFile> {
    /// A member of the class, with this suffix. The field holds its encoding.
    Reg(&'static str),
    /// A member of the class. The field holds the encoding of this part.
    From(F::SubIdx),
    /// Two or more members. The field has a bit for each.
    List,
}

fn arm_instructions() -> Vec<Instruction<Arm>> {
    use arm::{Class, SubIdx};
    let pair = Operand::new(Class::GPRPair, 0xf << 12, Kind::Reg(""));
    let base = || Operand::new(Class::GPRnopc, 0xf << 16, Kind::Reg(""));
    // `{d2-d5}` is `Q1_Q2`, whose own encoding is 1.
    let doubles = Operand::new(Class::DQuad, 1 << 22 | 0xf << 12, Kind::From(SubIdx::dsub_0));
    let list = Operand::new(Class::GPR, 0xffff, Kind::List);
    vec![
        Instruction::new("ldrexd _, [_]", 0xe1b0_0f9f, [pair, base()]),
        Instruction::new("vld1.8 _, [_]", 0xf420_020f, [doubles, base()]),
        Instruction::new("push _", 0xe92d_0000, [list]),
    ]
}

fn aarch64_instructions() -> Vec<Instruction<AArch64>> {
    use aarch64::Class;
    let pair = |at: u32| Operand::new(Class::XSeqPairsClass, 0x1f << at, Kind::Reg(""));
    let base = || Operand::new(Class::GPR64sp, 0x1f << 5, Kind::Reg(""));
    let four = Operand::new(Class::QQQQ, 0x1f, Kind::Reg(".4s"));
    let vector = |at: u32| {
        let plain = Operand::new(Class::FPR128, 0x1f << at, Kind::Reg(".4s"));
        Operand { syntax: plain.syntax.named("vector").expect("`q0` is also `v0`"), ..plain }
    };
    vec![
        Instruction::new("ld4 _, [_]", 0x4c40_0800, [four, base()]),
        Instruction::new("casp _, _, [_]", 0x4820_7c00, [pair(16), pair(0), base()]),
        Instruction::new("add _, _, _", 0x4ea0_8400, [0, 5, 16].map(vector)),
    ]
}

impl<F: RegisterFile> Instruction<F> {
    fn new(pattern: &'static str, opcode: u32, operands: impl Into<Vec<Operand<F>>>) -> Self {
        Self { pattern, opcode, operands: operands.into() }
    }

    /// The code of `line`, which has the right mnemonic.
    fn assemble(&self, mut line: Line<'_>) -> Result<u32, Mistake> {
        let mut code = self.opcode;
        let mut operands = self.operands.iter();
        line.advance_to(&line.rest[mnemonic(line.rest).len()..]);
        for mark in self.pattern[mnemonic(self.pattern).len()..].replace(' ', "").chars() {
            if mark == '_' {
                let operand = operands.next().expect("each `_` has an operand");
                code |= scatter(operand.read(&mut line)?, operand.field);
            } else {
                let rest = line.rest.strip_prefix(mark);
                line.advance_to(rest.ok_or(line.mistake(0..0, format!("expected `{mark}`")))?);
            }
        }
        match line.rest {
            "" => Ok(code),
            rest => Err(line.mistake(0..rest.len(), "expected the end of the line")),
        }
    }

    fn disassemble(&self, code: u32) -> String {
        let mut operands = self.operands.iter().map(|operand| operand.write(code));
        let text =
            |mark: char| if mark == '_' { operands.next().flatten() } else { Some(mark.into()) };
        self.pattern.chars().map(text).collect::<Option<_>>().expect("it was just assembled")
    }
}

impl<F: RegisterFile> Operand<F> {
    fn new(class: F::Class, field: u32, kind: Kind<F>) -> Self {
        Self { syntax: Syntax::new(class, F::Mode::DEFAULT), field, kind }
    }

    /// Takes the operand from the front of `line`, and gives the value of its field.
    fn read(&self, line: &mut Line<'_>) -> Result<u32, Mistake> {
        let misread = |error: ReadError<F::Class>| line.mistake(error.span(), error);
        let (value, rest) = if let Kind::List = self.kind {
            let list = self.syntax.read_list(line.rest).map_err(misread)?;
            let mask = self.syntax.list_to_mask(&list.regs).expect("each member has a bit") as u32;
            let too_few = || "this encoding takes two registers or more".into();
            (Some(mask).filter(|mask| mask.count_ones() > 1).ok_or_else(too_few), list.rest)
        } else {
            let read = self.syntax.read(line.rest).map_err(misread)?;
            let value = match self.suffix() {
                suffix if suffix.eq_ignore_ascii_case(read.suffix) => Ok(self.number(read.reg)),
                "" => Err("this encoding takes no suffix".into()),
                suffix => Err(format!("this encoding takes the suffix `{suffix}`")),
            };
            (value, read.rest)
        };
        let value = value.map_err(|why| line.mistake(0..line.rest.len() - rest.len(), why))?;
        line.advance_to(rest);
        Ok(value)
    }

    /// The operand that `code` has.
    fn write(&self, code: u32) -> Option<String> {
        let value = gather(code, self.field);
        if let Kind::List = self.kind {
            let regs = self.syntax.mask_to_list(value.into()).ok()?;
            return Some(self.syntax.display_list(&regs).to_string());
        }
        let reg = self.syntax.class().members().iter().find(|reg| self.number(**reg) == value)?;
        Some(self.syntax.display(*reg).with_suffix(self.suffix()).to_string())
    }

    fn number(&self, reg: F::Reg) -> u32 {
        let encoded = if let Kind::From(part) = self.kind { reg.sub_reg(part) } else { Some(reg) };
        encoded.and_then(Register::encoding).expect("each member has an encoding")
    }

    fn suffix(&self) -> &'static str {
        if let Kind::Reg(suffix) = self.kind { suffix } else { "" }
    }
}

/// Each bit of `field`, with its place among them.
fn bits_of(field: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..u32::BITS).filter(move |bit| field >> bit & 1 != 0).zip(0..)
}

fn scatter(value: u32, field: u32) -> u32 {
    bits_of(field).map(|(bit, place)| (value >> place & 1) << bit).sum()
}

fn gather(code: u32, field: u32) -> u32 {
    bits_of(field).map(|(bit, place)| (code >> bit & 1) << place).sum()
}

fn mnemonic(text: &str) -> &str {
    text.split([' ', '\t', '{']).next().unwrap_or_default()
}

/// A line, and what is still to be read of it.
#[derive(Clone, Copy)]
struct Line<'a> {
    whole: &'a str,
    rest: &'a str,
}

struct Mistake {
    /// The bytes of the whole line that are at fault.
    span: Range<usize>,
    message: String,
}

impl<'a> Line<'a> {
    fn advance_to(&mut self, rest: &'a str) {
        self.rest = rest.trim_start();
    }

    /// A mistake in these bytes of what is still to be read.
    fn mistake(&self, span: Range<usize>, message: impl ToString) -> Mistake {
        let done = self.whole.len() - self.rest.len();
        Mistake { span: done + span.start..done + span.end, message: message.to_string() }
    }
}

/// The code of `line` and the text of that code, if one of `instructions` has its mnemonic.
fn translate<F: RegisterFile>(
    instructions: &[Instruction<F>],
    line: Line<'_>,
) -> Option<Result<(u32, String), Mistake>> {
    let wanted = mnemonic(line.rest).to_lowercase();
    let instruction = instructions.iter().find(|it| mnemonic(it.pattern) == wanted)?;
    Some(instruction.assemble(line).map(|code| (code, instruction.disassemble(code))))
}

/// Prints what `text` assembles to, or what is wrong with it.
fn run(text: &str) -> Option<u32> {
    let line = Line { whole: text, rest: text.trim_start() };
    let unknown = line.mistake(0..mnemonic(line.rest).len(), "this assembler has no such mnemonic");
    let known = translate(&arm_instructions(), line).or(translate(&aarch64_instructions(), line));
    match known.unwrap_or(Err(unknown)) {
        Ok((code, printed)) => {
            println!("{text:32} {code:08x}   {printed}");
            Some(code)
        }
        Err(Mistake { span, message }) => {
            let indent = " ".repeat(text[..span.start].chars().count());
            let carets = "^".repeat(text[span].chars().count().max(1));
            println!("\n{text}\n{indent}{carets} {message}");
            None
        }
    }
}

fn main() -> ExitCode {
    if let Some(line) = std::env::args().nth(1) {
        return run(&line).map_or(ExitCode::FAILURE, |_| ExitCode::SUCCESS);
    }
    // Each with the code that `llvm-mc` gives it.
    for (line, code) in [
        ("ldrexd r0, r1, [r2]", 0xe1b2_0f9f),
        ("vld1.8 {d0-d3}, [r0]", 0xf420_020f),
        ("VLD1.8 { D18-D21 }, [ip]", 0xf46c_220f),
        ("push {r0-r3, lr}", 0xe92d_400f),
        ("ld4 {v30.4s-v1.4s}, [x0]", 0x4c40_081e),
        ("casp x0, x1, x2, x3, [x4]", 0x4820_7c82),
        ("add v0.4s, v1.4s, v2.4s", 0x4ea2_8420),
    ] {
        assert_eq!(run(line), Some(code));
    }
    for line in [
        "ldrexd r1, r2, [r3]",
        "vld1.8 {d0, d1, d2, d4}, [r0]",
        "push {r0-r3, r2}",
        "ld4 {v0.4s-v2.4s}, [x0]",
        "ld4 {v0.4s, v1.4s, v2.2d, v3.4s}, [x0]",
        "casp x0, x1, x2, x3, [xzr]",
        "add v0.4s, q1, v2.4s",
    ] {
        assert_eq!(run(line), None);
    }
    ExitCode::SUCCESS
}
