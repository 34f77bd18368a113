//! Reads `llc`'s assembly: what each instruction is for, and in which function and block it is.
//!
//! It puts a label before each, so that the linked program's symbols give their addresses.

use super::cpus::Cpu;
use crate::report::Site;
use std::collections::HashMap;

/// What an instruction is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Move,
    /// It makes a number or an address, or a piece of one.
    Constant,
    Spill,
    Reload,
    /// It saves or restores what a callee must preserve.
    Save,
    /// An unconditional branch within the function.
    Jump,
    Other,
}

/// The label of the instruction at position `n` is this, and then `n`.
pub const LABEL: &str = "inst.";

pub struct Assembly {
    /// With the labels.
    pub text: String,
    pub insts: Vec<Inst>,
    pub blocks: Vec<Site>,
}

pub struct Inst {
    pub kind: Kind,
    /// A position in `blocks`.
    pub block: usize,
}

#[derive(Default)]
struct Reader<'a> {
    insts: Vec<Inst>,
    blocks: Vec<Site>,
    function: &'a str,
    labels: HashMap<&'a str, usize>,
    /// The label that a block jumps to at its end.
    jumps: HashMap<usize, &'a str>,
    /// The spills and reloads of this block, with their operands. Some will turn out to be saves.
    stack_accesses: Vec<(usize, Vec<&'a str>)>,
}

/// `preambles` has the code that goes at the start of some functions, and is not counted.
pub fn read<C: Cpu>(assembly: &str, preambles: &HashMap<String, &str>) -> Assembly {
    let mut reader = Reader::default();
    let mut text = String::new();
    let mut is_inline_asm = false;
    for line in assembly.lines() {
        let (code, comment) = line.split_once(C::COMMENT).unwrap_or((line, ""));
        let (code, comment) = (code.trim(), comment.trim());
        let mut preamble = "";
        match (code.strip_suffix(':'), comment) {
            // A label in there could come between a macro and its use, or be repeated.
            (_, "APP" | "NO_APP") => is_inline_asm = comment == "APP",
            _ if is_inline_asm => {}
            (Some(label), _) if label.starts_with(".LBB") => {
                reader.start_block::<C>(Some(label), comment)
            }
            (None, _) if code.is_empty() && comment.starts_with("%bb.") => {
                reader.start_block::<C>(None, comment)
            }
            (Some(name), _) if !name.starts_with('.') && !name.contains(['\t', ' ']) => {
                reader.function = name;
                preamble = preambles.get(name).copied().unwrap_or("");
            }
            _ if code.starts_with(".cfi_") => reader.note_save(code),
            (None, _) if line.starts_with('\t') && code.starts_with(char::is_alphabetic) => {
                text += &format!("{LABEL}{}:\n", reader.insts.len());
                reader.inst::<C>(code, comment);
            }
            _ => {}
        }
        text.extend([line, "\n", preamble]);
    }
    reader.name_the_nameless();
    Assembly { text, insts: reader.insts, blocks: reader.blocks }
}

impl<'a> Reader<'a> {
    /// The comment ends with the name of the block in the LLVM IR, if it has one.
    fn start_block<C: Cpu>(&mut self, label: Option<&'a str>, comment: &str) {
        let last = comment.rsplit(C::COMMENT).next().unwrap_or("").trim();
        let name = last.strip_prefix('%').filter(|name| !name.ends_with(':')).unwrap_or("");
        self.labels.extend(label.map(|label| (label, self.blocks.len())));
        self.blocks.push(Site { function: self.function.into(), block: name.into() });
        self.stack_accesses.clear();
    }

    fn inst<C: Cpu>(&mut self, code: &'a str, comment: &str) {
        let (mnemonic, operands) = code.split_once(char::is_whitespace).unwrap_or((code, ""));
        let operands = Vec::from_iter(operands.split(',').map(str::trim));
        let kind = match C::kind(mnemonic, &operands) {
            Kind::Other if comment.contains(" Spill") => Kind::Spill,
            Kind::Other if comment.contains(" Reload") => Kind::Reload,
            kind => kind,
        };
        let block = self.blocks.len().saturating_sub(1);
        match kind {
            Kind::Jump => _ = self.jumps.insert(block, operands[0]),
            Kind::Spill | Kind::Reload => self.stack_accesses.push((self.insts.len(), operands)),
            _ => {}
        }
        self.insts.push(Inst { kind, block });
    }

    /// On AArch64 a save looks like any spill, but the unwind table then names its register.
    fn note_save(&mut self, directive: &str) {
        let mut words = directive.split([' ', '\t', ',']);
        let (Some(".cfi_offset" | ".cfi_restore"), Some(named)) = (words.next(), words.next())
        else {
            return;
        };
        let saved = named.replace('w', "x").replace('b', "d");
        let access =
            self.stack_accesses.iter().rfind(|(_, operands)| operands.contains(&saved.as_str()));
        if let Some((at, _)) = access {
            self.insts[*at].kind = Kind::Save;
        }
    }

    /// A block that splits an edge has no name, and counts with the block that it leads to.
    fn name_the_nameless(&mut self) {
        for at in (0..self.blocks.len()).rev() {
            if self.blocks[at].block.is_empty() {
                let target = self.jumps.get(&at).and_then(|label| self.labels.get(label));
                let next = self.blocks.get(target.copied().unwrap_or(at + 1));
                let next = next.filter(|next| next.function == self.blocks[at].function);
                self.blocks[at].block = next.map(|next| next.block.clone()).unwrap_or_default();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Kind::*;
    use super::*;
    use regdef_targets::aarch64::AArch64;

    #[test]
    fn each_instruction_gets_its_kind_and_its_block() {
        let text = "\
f: // @f
// %bb.0: // %entry
\tstp\tx20, x19, [sp, #16] // 16-byte Folded Spill
\t.cfi_offset w19, -8
\tstr\tx19, [sp, #8] // 8-byte Spill
.LBB0_1: // %loop
\tmov\tw0, wzr
\tmov\tx1, sp
// %bb.2: //   in Loop: Header=BB0_1 Depth=1
\tmov\tv0.16b, v1.16b
\tb\t.LBB0_1
.LBB0_3: // %exit
\tldr\tx19, [sp, #8] // 8-byte Reload
\tldp\tx20, x19, [sp, #16] // 16-byte Folded Reload
\t.cfi_restore w19
\tb\tg
\t.word\t7
";
        let assembly = read::<AArch64>(text, &HashMap::new());
        let read = assembly
            .insts
            .iter()
            .map(|inst| (inst.kind, assembly.blocks[inst.block].block.as_str()));
        let expected = [
            (Save, "entry"),
            (Spill, "entry"),
            (Constant, "loop"),
            (Other, "loop"),
            (Move, "loop"),
            (Jump, "loop"),
            (Reload, "exit"),
            (Save, "exit"),
            (Other, "exit"),
        ];
        assert_eq!(Vec::from_iter(read), expected);
        assert!(assembly.text.contains("inst.8:\n\tb\tg\n\t.word"));
    }
}
