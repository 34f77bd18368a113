//! Writes an allocated function as assembly.

use super::ir::{Binary, Op};
use super::lower::{Lowered, Opcode, label};
use super::{Result, Target};
use regdef::moves::{Place, Slot, Source, Spare, Transfer};
use regdef::operands::Syntax;
use regdef::prelude::*;
use regdef_alloc::{Allocation, Edit, Function, Inst};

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
            allocation.edits(inst).try_for_each(|edit| out.edit(edit))?;
            let reg = || allocation.regs(inst)[0];
            match lowered.opcodes.get(&inst) {
                None | Some(Opcode::Literal(_)) => {}
                Some(Opcode::Switch(arms)) => out.switch(inst, arms)?,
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

    fn edit(&mut self, edit: Edit<F>) -> Result<()> {
        match edit {
            Edit::Step(step) => self.lines(&step.to_string()),
            Edit::Rematerialise { inst, reg } => {
                let Opcode::Literal(bits) = self.lowered.opcodes[&inst] else {
                    return Err("only a literal is rematerialisable".into());
                };
                self.transfer([Transfer::new(reg, Source::Constant(bits))])?;
            }
            other => unreachable!("{other:?}"),
        }
        Ok(())
    }

    /// Tests for each arm in turn.
    fn switch(&mut self, inst: Inst, arms: &[String]) -> Result<()> {
        let Target { select, word, jump, jump_if_nonzero, .. } = *self.target;
        let subtract = select(Op::Binary(Binary::Sub), word, word).ok_or("nothing subtracts")?;
        let test =
            [&subtract.replace("{1}", "{0}").replace("{2}", "{1}"), jump_if_nonzero].join("\n");
        let (last, others) = arms.split_last().ok_or("a switch has no arms")?;
        for (number, arm) in (0..).zip(others) {
            self.transfer([Transfer::new(
                self.allocation.regs(inst)[0],
                Source::Constant(number),
            )])?;
            self.lines(&self.fill(inst, &test)?.replace('$', &format!("{arm}_not")));
            self.lines(&format!("{}\n{arm}_not:", jump.replace('$', arm)));
        }
        self.lines(&jump.replace('$', last));
        Ok(())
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
        let body = &self.lowered.body;
        let class = body.class(body.operands(inst).get(position)?.value);
        let reg = match self.allocation.places(inst).nth(position)? {
            Place::Reg(reg) => reg,
            Place::Slot(slot) => return Some(self.target.in_slot?(class.bits(), slot.offset)),
        };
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
