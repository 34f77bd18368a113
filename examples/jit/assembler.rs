//! Encodes the few x86-64 instructions that the back end writes. regdef reads the registers, and
//! gives their numbers and their need of a REX prefix.

use crate::backend::Result;
use regdef_targets::x86_64::Reg;
use regdef_targets::x86_64::operands::{forbids_rex, needs_rex};
use std::collections::HashMap;

/// `jmp [rip]`, which the address follows.
const FAR_JUMP: [u8; 6] = [0xff, 0x25, 0, 0, 0, 0];

/// Machine code that runs at any address. `symbols` has the addresses of what it calls.
pub fn assemble(text: &str, symbols: &[(&str, usize)]) -> Result<Vec<u8>> {
    let mut assembler = Assembler::default();
    let mut labels = HashMap::new();
    for line in text.lines().map(str::trim) {
        match line.strip_suffix(':') {
            Some(label) => _ = labels.insert(label, assembler.code.len()),
            None => assembler.line(line).map_err(|error| format!("`{line}`: {error}"))?,
        }
    }
    let Assembler { mut code, jumps } = assembler;
    // A call reaches only 2 GiB, so it goes through one of these.
    for (name, address) in symbols {
        labels.insert(name, code.len());
        code.extend(FAR_JUMP.into_iter().chain((*address as u64).to_le_bytes()));
    }
    for Jump { end, label } in jumps {
        let to = labels.get(label).ok_or_else(|| format!("nothing is called `{label}`"))?;
        code[end - 4..end].copy_from_slice(&(*to as i32 - end as i32).to_le_bytes());
    }
    Ok(code)
}

#[derive(Clone, Copy)]
enum Operand<'a> {
    Reg(Reg),
    Stack { bits: u32, offset: u32 },
    Number(u64),
    Label(&'a str),
}

impl<'a> Operand<'a> {
    fn read(text: &'a str) -> Result<Self> {
        if let Some((size, offset)) = text.split_once(" ptr [rsp + ") {
            let sizes = ["byte", "word", "dword", "qword", "xmmword"];
            let bits = 8 << sizes.iter().position(|it| *it == size).ok_or("no such size")?;
            return Ok(Self::Stack { bits, offset: offset.trim_end_matches(']').parse()? });
        }
        if let Some(digits) = text.strip_prefix("0x") {
            return Ok(Self::Number(u64::from_str_radix(digits, 16)?));
        }
        Ok(text
            .parse()
            .map(Self::Number)
            .or(text.parse().map(Self::Reg))
            .unwrap_or(Self::Label(text)))
    }

    fn bits(self) -> u32 {
        match self {
            Self::Reg(reg) => reg.bits(),
            Self::Stack { bits, .. } => bits,
            Self::Number(_) | Self::Label(_) => 0,
        }
    }

    /// What a field has for it. A number there is more of the opcode.
    fn field(self) -> Result<u8> {
        Ok(match self {
            Self::Reg(reg) => reg.encoding().filter(|it| *it < 16).ok_or("no such register")? as u8,
            Self::Stack { .. } => Self::Reg(Reg::RSP).field()?,
            Self::Number(number) => number as u8,
            Self::Label(_) => return Err("a label is no operand here".into()),
        })
    }
}

/// Four bytes of code that are to hold the distance from their `end` to a label.
struct Jump<'a> {
    end: usize,
    label: &'a str,
}

#[derive(Default)]
struct Assembler<'a> {
    code: Vec<u8>,
    jumps: Vec<Jump<'a>>,
}

impl<'a> Assembler<'a> {
    fn line(&mut self, line: &'a str) -> Result<()> {
        let (mnemonic, rest) = line.split_once(' ').unwrap_or((line, ""));
        let operands: Result<Vec<_>> = rest.split_terminator(", ").map(Operand::read).collect();
        match (mnemonic, &operands?[..]) {
            ("ret", []) => self.code.push(0xc3),
            ("call", &[Operand::Label(label)]) => self.jump(&[0xe8], label),
            ("jmp", &[Operand::Label(label)]) => self.jump(&[0xe9], label),
            ("jne", &[Operand::Label(label)]) => self.jump(&[0x0f, 0x85], label),
            (_, &[dst, Operand::Number(number)]) => self.immediate(mnemonic, dst, number)?,
            (_, &[dst, src]) if dst.bits().max(src.bits()) == 128 => {
                self.sse(mnemonic, dst, src)?
            }
            (_, &[dst, src]) => self.integer(mnemonic, dst, src)?,
            _ => return Err("no such instruction".into()),
        }
        Ok(())
    }

    fn jump(&mut self, opcode: &[u8], label: &'a str) {
        self.code.extend(opcode.iter().chain(&[0; 4]));
        self.jumps.push(Jump { end: self.code.len(), label });
    }

    fn immediate(&mut self, mnemonic: &str, dst: Operand, number: u64) -> Result<()> {
        let bits = dst.bits();
        let wide = u8::from(bits > 8);
        let mut bytes = bits.min(32) / 8;
        match (mnemonic, dst) {
            ("mov", Operand::Reg(_)) => {
                self.prefixes(bits, Operand::Number(0), dst)?;
                self.code.push(0xb0 | wide << 3 | dst.field()? & 7);
                bytes = bits / 8;
            }
            _ if bits == 64 && i32::try_from(number).is_err() => return Err("too large".into()),
            ("mov", _) => self.encode(bits, &[0xc6 | wide], Operand::Number(0), dst)?,
            ("add", _) => self.encode(bits, &[0x80 | wide], Operand::Number(0), dst)?,
            ("sub", _) => self.encode(bits, &[0x80 | wide], Operand::Number(5), dst)?,
            _ => return Err("no such instruction".into()),
        }
        self.code.extend(&number.to_le_bytes()[..bytes as usize]);
        Ok(())
    }

    fn integer(&mut self, mnemonic: &str, dst: Operand, src: Operand) -> Result<()> {
        let bits = dst.bits();
        let wide = u8::from(src.bits() > 8);
        let opcode = match (mnemonic, src) {
            ("imul", _) => return self.encode(bits, &[0x0f, 0xaf], dst, src),
            ("movzx", _) => return self.encode(bits, &[0x0f, 0xb6 | wide], dst, src),
            ("add", _) => 0x00,
            ("and", _) => 0x20,
            ("sub", _) => 0x28,
            ("xor", _) => 0x30,
            ("test", _) => 0x84,
            ("xchg", _) => 0x86,
            ("mov", _) => 0x88,
            _ => return Err("no such instruction".into()),
        };
        match src {
            // This bit turns the direction round.
            Operand::Stack { .. } => self.encode(bits, &[opcode | 2 | wide], dst, src),
            _ => self.encode(bits, &[opcode | wide], src, dst),
        }
    }

    fn sse(&mut self, mnemonic: &str, dst: Operand, src: Operand) -> Result<()> {
        let is_store = !matches!(dst, Operand::Reg(reg) if reg.bits() == 128);
        let (vector, other) = if is_store { (src, dst) } else { (dst, src) };
        let (stem, suffix) =
            mnemonic.split_at_checked(mnemonic.len().saturating_sub(2)).unwrap_or_default();
        let opcode = match (stem, suffix) {
            ("mo", "vd" | "vq") => 0x6e | u8::from(is_store) << 4,
            ("mov", "ss" | "sd") | ("movu", "ps") => 0x10 | u8::from(is_store),
            ("mova", "ps") => 0x28 | u8::from(is_store),
            ("cvtsi2", _) => 0x2a,
            ("add", _) => 0x58,
            ("mul", _) => 0x59,
            ("sub", _) => 0x5c,
            _ => return Err("no such instruction".into()),
        };
        self.code.extend(match suffix {
            "ps" => None,
            "ss" => Some(0xf3),
            "sd" => Some(0xf2),
            _ => Some(0x66),
        });
        // Only a general register has a size to tell.
        let bits = if matches!(other, Operand::Reg(_)) { other.bits() } else { 0 };
        self.encode(bits, &[0x0f, opcode], vector, other)
    }

    /// An instruction with a ModRM byte, whose two fields are `reg` and `rm`.
    fn encode(&mut self, bits: u32, opcode: &[u8], reg: Operand, rm: Operand) -> Result<()> {
        self.prefixes(bits, reg, rm)?;
        self.code.extend(opcode);
        let fields = (reg.field()? & 7) << 3 | rm.field()? & 7;
        if let Operand::Stack { offset, .. } = rm {
            // `rsp` is a base only through a SIB byte.
            self.code.extend([0x80 | fields, 0x24].into_iter().chain(offset.to_le_bytes()));
        } else {
            self.code.push(0xc0 | fields);
        }
        Ok(())
    }

    fn prefixes(&mut self, bits: u32, reg: Operand, rm: Operand) -> Result<()> {
        let any = |test: fn(Reg) -> bool| {
            [reg, rm].into_iter().any(|it| matches!(it, Operand::Reg(reg) if test(reg)))
        };
        self.code.extend((bits == 16).then_some(0x66));
        if bits == 64 || any(needs_rex) {
            if any(forbids_rex) {
                return Err("a high byte cannot have a REX prefix".into());
            }
            self.code
                .push(0x40 | u8::from(bits == 64) << 3 | reg.field()? >> 3 << 2 | rm.field()? >> 3);
        }
        Ok(())
    }
}
