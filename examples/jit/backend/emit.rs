//! Writes an allocated function as assembly.

use super::lower::{Lowered, Opcode, label};
use super::{Result, Target};
use regdef::moves::{Slot, Spare, Transfer};
use regdef::operands::Syntax;
use regdef::prelude::*;
use regdef_alloc::{Allocation, Function, Inst};

pub fn emit<F: RegisterFile>(
    target: &Target<F>,
    name: &str,
    lowered: &Lowered<F>,
    allocation: &Allocation<F>,
) -> Result<String> {
    let frame = target.convention.frame(&allocation.needs(), target.mover.mode())?;
    let saves = frame.saves().map(|it| (it.reg, Slot::new(it.offset as u32, it.reg.bits() / 8)));
    let frame_bytes = frame.bytes.to_string();

    let mut out = Writer { target, lowered, allocation, text: format!("{name}:\n") };
    out.lines(&target.open_frame.replace('$', &frame_bytes));
    out.transfer(saves.clone().map(|(reg, slot)| Transfer::new(slot, reg)))?;
    for (nth, block) in lowered.blocks.iter().enumerate() {
        out.text += &format!("{}:\n", label(name, nth));
        let insts = lowered.body.insts(*block);
        for inst in insts {
            allocation.before(inst).iter().for_each(|step| out.lines(&step.to_string()));
            let reg = || allocation.regs(inst)[0];
            match lowered.opcodes.get(&inst) {
                None => {}
                Some(Opcode::Text(text)) => out.lines(&out.fill(inst, text)?),
                Some(Opcode::Outgoing(slot)) => {
                    out.transfer([Transfer::new(*slot, reg()).with_bits(8 * slot.bytes)])?
                }
                Some(Opcode::Incoming(slot)) => {
                    let slot = Slot::new(frame.incoming as u32 + slot.offset, slot.bytes);
                    out.transfer([Transfer::new(reg(), slot).with_bits(8 * slot.bytes)])?;
                }
                Some(Opcode::Return) => {
                    out.transfer(saves.clone().map(|(reg, slot)| Transfer::new(reg, slot)))?;
                    out.lines(&target.close_frame_and_return.replace('$', &frame_bytes));
                }
            }
        }
    }
    Ok(out.text)
}

struct Writer<'a, F: RegisterFile> {
    target: &'a Target<F>,
    lowered: &'a Lowered<F>,
    allocation: &'a Allocation<F>,
    text: String,
}

impl<F: RegisterFile> Writer<'_, F> {
    fn lines(&mut self, lines: &str) {
        self.text.extend(lines.lines().flat_map(|line| ["    ", line, "\n"]));
    }

    /// The mover knows the loads and stores, so a target need not list them again.
    fn transfer(&mut self, transfers: impl IntoIterator<Item = Transfer<F>>) -> Result<()> {
        for step in self.target.mover.plan(&Vec::from_iter(transfers), &Spare::NONE)? {
            self.lines(&step.to_string());
        }
        Ok(())
    }

    fn fill(&self, inst: Inst, text: &str) -> Result<String> {
        let mut pieces = text.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_string();
        for piece in pieces {
            let (hole, rest) = piece.split_once('}').ok_or("a hole is not closed")?;
            filled += &self.operand(inst, hole).ok_or_else(|| format!("no operand is `{hole}`"))?;
            filled += rest;
        }
        Ok(filled)
    }

    /// What a hole stands for: see [`Target`].
    fn operand(&self, inst: Inst, hole: &str) -> Option<String> {
        let (position, detail) = hole.split_at_checked(1)?;
        let position: usize = position.parse().ok()?;
        let reg = *self.allocation.regs(inst).get(position)?;
        let body = &self.lowered.body;
        let class = body.class(body.operands(inst)[position].value);
        let syntax = Syntax::new(class, self.target.mover.mode());
        Some(match detail.split_at_checked(1) {
            None => syntax.display(reg).to_string(),
            Some((".", nth)) => reg.parts().nth(nth.parse().ok()?)?.1.to_string(),
            Some((_, form)) => {
                let (name, suffix) = form.split_at(form.find('.')?);
                syntax.named(name)?.display(reg).with_suffix(suffix).to_string()
            }
        })
    }
}
