//! One line of machine IR. Only its registers are understood, and the rest stays text.

use anyhow::{Context, Result, bail};
use std::fmt;

/// A virtual register, as in `%7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VReg(pub u32);

/// A block's number, as in `%bb.7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(pub u32);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Instruction {
    /// In LLVM's order, so those before the `=` come first.
    pub operands: Vec<Operand>,
    leading_defs: usize,
    /// Such as `nuw `, with its space.
    flags: String,
    pub opcode: String,
    /// What it says of memory, from its ` :: ` on.
    memory: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    Reg(RegOperand),
    Block(Label),
    Other(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Name {
    Virtual(VReg),
    /// Without its `$`.
    Physical(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct RegOperand {
    pub name: Name,
    /// The index of the sub-register that it names.
    pub part: Option<String>,
    /// The definition that it is tied to, where the opcode does not say.
    pub tied_def: Option<usize>,
    pub is_def: bool,
    pub is_implicit: bool,
    /// `killed` for a use, and `dead` for a definition.
    pub is_last: bool,
    pub is_undef: bool,
    pub is_early_clobber: bool,
    pub is_renamable: bool,
}

impl Instruction {
    pub fn parse(line: &str) -> Result<Self> {
        let [code, memory @ ..] = &split_outside_brackets(line, " :: ")[..] else { unreachable!() };
        let mut inst = Self {
            memory: memory.iter().map(|text| format!(" :: {text}")).collect(),
            ..Self::default()
        };
        let mut rest = *code;
        if let [defs, after] = split_outside_brackets(code, " = ")[..] {
            for def in split_outside_brackets(defs, ", ") {
                let Operand::Reg(def) = Operand::parse(def)? else {
                    bail!("`{def}` is no register")
                };
                inst.operands.push(Operand::Reg(RegOperand { is_def: true, ..def }));
            }
            inst.leading_defs = inst.operands.len();
            rest = after;
        }
        while inst.opcode.is_empty() {
            let (word, after) = rest.split_once(' ').unwrap_or((rest, ""));
            // Flags are in lower case, and no opcode is.
            if word.contains(char::is_uppercase) {
                inst.opcode = word.into();
            } else if after.is_empty() {
                bail!("`{line}` has no opcode");
            } else {
                inst.flags += &format!("{word} ");
            }
            rest = after;
        }
        if !rest.is_empty() {
            for operand in split_outside_brackets(rest, ", ") {
                inst.operands.push(Operand::parse(operand)?);
            }
        }
        Ok(inst)
    }

    /// Its register operands, with their positions.
    pub fn regs(&self) -> impl Iterator<Item = (usize, &RegOperand)> {
        self.operands.iter().enumerate().filter_map(|(at, operand)| Some((at, operand.reg()?)))
    }

    pub fn regs_mut(&mut self) -> impl Iterator<Item = &mut RegOperand> {
        self.operands.iter_mut().filter_map(|operand| match operand {
            Operand::Reg(reg) => Some(reg),
            _ => None,
        })
    }

    pub fn reg(&self, at: usize) -> Result<&RegOperand> {
        self.operands
            .get(at)
            .and_then(Operand::reg)
            .with_context(|| format!("operand {at} is no register"))
    }

    /// The text of an operand that is neither a register nor a block.
    pub fn text(&self, at: usize) -> Option<&str> {
        match self.operands.get(at)? {
            Operand::Other(text) => Some(text),
            _ => None,
        }
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        (0..self.operands.len()).filter_map(|at| self.text(at))
    }

    pub fn immediate(&self, at: usize) -> Option<i64> {
        self.text(at)?.split(' ').next()?.parse().ok()
    }

    /// The name in an operand such as `%subreg.sub_32`.
    pub fn index(&self, at: usize) -> Result<&str> {
        let name = self.text(at).and_then(|text| text.strip_prefix("%subreg."));
        name.with_context(|| format!("operand {at} is no sub-register index"))
    }
}

impl Operand {
    fn parse(text: &str) -> Result<Self> {
        if let Some(label) = Label::parse(text) {
            return Ok(Self::Block(label));
        }
        let mut reg = RegOperand::physical("");
        let mut rest = text;
        while let Some((flag, after)) = rest.split_once(' ') {
            match flag {
                "def" => reg.is_def = true,
                "implicit" => reg.is_implicit = true,
                "implicit-def" => (reg.is_def, reg.is_implicit) = (true, true),
                "killed" | "dead" => reg.is_last = true,
                "undef" => reg.is_undef = true,
                "early-clobber" => reg.is_early_clobber = true,
                "renamable" => reg.is_renamable = true,
                "internal" => bail!("bundles are not supported"),
                _ => break,
            }
            rest = after;
        }
        if let Some((_, tie)) = rest.split_once("(tied-def ") {
            reg.tied_def = tie.split(')').next().and_then(|number| number.parse().ok());
        }
        // The class and the type are dropped.
        let name = rest.split([':', '(']).next().unwrap_or(rest);
        let (name, part) =
            name.split_once('.').map_or((name, None), |(name, part)| (name, Some(part)));
        reg.part = part.map(String::from);
        reg.name = match name.split_at_checked(1) {
            Some(("$", name)) if name != "noreg" => Name::Physical(name.into()),
            Some(("%", number)) if number.starts_with(|first: char| first.is_ascii_digit()) => {
                Name::Virtual(VReg(number.parse()?))
            }
            _ => return Ok(Self::Other(text.into())),
        };
        Ok(Self::Reg(reg))
    }

    pub fn reg(&self) -> Option<&RegOperand> {
        match self {
            Self::Reg(reg) => Some(reg),
            _ => None,
        }
    }
}

impl RegOperand {
    /// A plain use.
    pub fn physical(name: &str) -> Self {
        Self {
            name: Name::Physical(name.into()),
            part: None,
            tied_def: None,
            is_def: false,
            is_implicit: false,
            is_last: false,
            is_undef: false,
            is_early_clobber: false,
            is_renamable: false,
        }
    }

    pub fn vreg(&self) -> Option<VReg> {
        match self.name {
            Name::Virtual(vreg) => Some(vreg),
            Name::Physical(_) => None,
        }
    }

    pub fn physical_name(&self) -> Option<&str> {
        match &self.name {
            Name::Virtual(_) => None,
            Name::Physical(name) => Some(name),
        }
    }

    fn write(&self, is_leading: bool, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flags = [
            (self.is_implicit, if self.is_def { "implicit-def " } else { "implicit " }),
            (self.is_def && !self.is_implicit && !is_leading, "def "),
            (self.is_last, if self.is_def { "dead " } else { "killed " }),
            (self.is_undef, "undef "),
            (self.is_early_clobber, "early-clobber "),
            (self.is_renamable, "renamable "),
        ];
        for (_, flag) in flags.iter().filter(|(is_set, _)| *is_set) {
            f.write_str(flag)?;
        }
        match &self.name {
            Name::Virtual(VReg(number)) => write!(f, "%{number}")?,
            Name::Physical(name) => write!(f, "${name}")?,
        }
        if let Some(part) = &self.part {
            write!(f, ".{part}")?;
        }
        self.tied_def.map_or(Ok(()), |def| write!(f, "(tied-def {def})"))
    }
}

/// As a use, or a definition that follows the opcode.
impl fmt::Display for RegOperand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(false, f)
    }
}

impl Label {
    pub fn parse(text: &str) -> Option<Self> {
        text.strip_prefix("%bb.")?.parse().ok().map(Self)
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%bb.{}", self.0)
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |operands: &[Operand], is_leading, f: &mut fmt::Formatter<'_>| {
            for (at, operand) in operands.iter().enumerate() {
                f.write_str(if at > 0 { ", " } else { "" })?;
                match operand {
                    Operand::Reg(reg) => reg.write(is_leading, f)?,
                    Operand::Block(label) => label.fmt(f)?,
                    Operand::Other(text) => f.write_str(text)?,
                }
            }
            Ok(())
        };
        let (defs, others) = self.operands.split_at(self.leading_defs);
        list(defs, true, f)?;
        f.write_str(if defs.is_empty() { "" } else { " = " })?;
        write!(f, "{}{}{}", self.flags, self.opcode, if others.is_empty() { "" } else { " " })?;
        list(others, false, f)?;
        f.write_str(&self.memory)
    }
}

/// Splits at each `separator` that is in no parentheses, quotes or comment.
fn split_outside_brackets<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let mut pieces = Vec::new();
    let (mut start, mut depth, mut is_quoted) = (0, 0, false);
    for (at, letter) in text.char_indices() {
        let rest = &text[at..];
        match letter {
            // A quote in a string is written `\22`.
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' => depth += 1,
            ')' => depth -= 1,
            '/' if rest.starts_with("/*") => depth += 1,
            '*' if rest.starts_with("*/") => depth -= 1,
            _ if depth == 0 && at >= start && rest.starts_with(separator) => {
                pieces.push(&text[start..at]);
                start = at + separator.len();
            }
            _ => {}
        }
    }
    pieces.push(&text[start..]);
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_come_back_the_same() {
        for line in [
            "RET_ReallyLR",
            "dead $wzr = nuw nsw SUBSWri killed %12, 3, 0, implicit-def $nzcv",
            "early-clobber %2, %3 = LDRXpost %1.sube64, 8 :: (load (s64) from %ir.a, align 4)",
            "t2Bcc %bb.4, 8 /* CC::hi, or so */, killed $cpsr",
            "INLINEASM &\"a = b, (c :: $0\", 0 /* attdialect */, 10, def %4, 9, %5(tied-def 3)",
            "BL @f, CustomRegMask($x19,$x20), implicit undef renamable $x0, $noreg, %stack.0.a",
        ] {
            assert_eq!(Instruction::parse(line).unwrap().to_string(), line);
        }
    }

    #[test]
    fn registers_are_told_from_the_rest() {
        let line =
            "%7:gpr(s32) = OP undef %8.sub1:vreg_64, %stack.0, $noreg, -3, implicit-def $vcc";
        let inst = Instruction::parse(line).unwrap();
        assert_eq!(
            Vec::from_iter(inst.regs().map(|(at, reg)| (at, reg.is_def))),
            [(0, true), (1, false), (5, true)]
        );
        let used = inst.reg(1).unwrap();
        assert_eq!(
            (used.vreg(), used.part.as_deref(), used.is_undef),
            (Some(VReg(8)), Some("sub1"), true)
        );
        assert_eq!(inst.immediate(4), Some(-3));
        assert!(Instruction::parse("nuw").is_err());
    }
}
