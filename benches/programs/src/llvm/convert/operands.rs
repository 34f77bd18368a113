//! Converts the instructions that stay in the code, operand by operand.

use super::{Converter, Source, WidenedDef, value_of};
use crate::llvm::facts::name_of;
use crate::llvm::mir::{Instruction, Name, Operand as MirOperand, RegOperand, VReg};
use anyhow::{Context, Result, bail, ensure};
use regdef::prelude::*;
use regdef_alloc::{Access, Constraint, Function, Kind, Operand, Value};

/// One instruction of the body, while it is put together.
#[derive(Default)]
struct Draft<F: RegisterFile> {
    operands: Vec<Operand<F>>,
    source: Source<F>,
    /// Values that are a part of a definition: each with a use of that part.
    parts: Vec<(Value, Operand<F>)>,
}

impl<F: RegisterFile> Converter<'_, F> {
    pub(super) fn allocatable(&self, name: &str) -> Option<F::Reg> {
        self.facts.allocatable_reg(name, self.reserved)
    }

    /// Whether the allocator has to know of `reg`.
    pub(super) fn is_ours(&self, reg: &RegOperand) -> bool {
        reg.physical_name().is_none_or(|name| self.allocatable(name).is_some())
    }

    pub(super) fn has_operands(&self, inst: &Instruction) -> bool {
        inst.regs().any(|(_, reg)| self.is_ours(reg)) || self.facts.clobbers(inst).is_some()
    }

    /// A new value, which `reg` holds from now on.
    pub(super) fn hold(&mut self, reg: F::Reg) -> Result<Value> {
        let value = self.out.body.value(class_for::<F>(reg)?);
        self.held.retain(|(other, _)| !other.overlaps(reg));
        self.held.push((reg, value));
        Ok(value)
    }

    /// A use of what `reg` has, unless that is undefined.
    pub(super) fn read(&mut self, reg: &RegOperand) -> Result<Option<Operand<F>>> {
        match &reg.name {
            _ if reg.is_undef => Ok(None),
            Name::Virtual(vreg) if !self.defs.contains_key(vreg) => Ok(None),
            Name::Virtual(vreg) => {
                let mut operand = Operand::read(value_of(*vreg));
                operand.part = self.part(*vreg, reg)?;
                Ok(Some(operand))
            }
            Name::Physical(name) => {
                let reg = self.allocatable(name).with_context(|| format!("${name} is reserved"))?;
                Ok(Some(Operand::read(self.held_in(reg)?)))
            }
        }
    }

    fn part(&self, vreg: VReg, reg: &RegOperand) -> Result<Option<F::SubIdx>> {
        reg.part.as_ref().map(|idx| self.facts.index(self.class_name(vreg), idx)).transpose()
    }

    /// The value of `reg`, which may be a part of what was written, or have been written in parts.
    fn held_in(&mut self, reg: F::Reg) -> Result<Value> {
        let mut pieces = Vec::new();
        for &(written, value) in self.held.iter().filter(|(written, _)| written.overlaps(reg)) {
            let read = Operand::read(value);
            pieces.push(match (written.sub_reg_index(reg), reg.sub_reg_index(written)) {
                _ if written == reg => return Ok(value),
                (Some(idx), _) => read.part(idx),
                (_, Some(idx)) => read.at(idx),
                _ => bail!("{reg} is read, and {written} was written"),
            });
        }
        ensure!(!pieces.is_empty(), "{reg} is live from another block, which is not supported");
        let value = self.out.body.value(class_for::<F>(reg)?);
        self.copy(value, pieces, String::new());
        Ok(value)
    }

    pub(super) fn copy(&mut self, dst: Value, uses: Vec<Operand<F>>, comment: String) {
        let inst = self.out.body.push_kind(Kind::Copy, [Operand::def(dst)].into_iter().chain(uses));
        self.note(inst, Source { comment, ..Source::default() });
    }

    /// Adds one instruction that stands for all of `insts`.
    pub(super) fn plain(&mut self, insts: &[Instruction]) -> Result<()> {
        let mut draft = Draft::default();
        draft.source.comment = Vec::from_iter(insts.iter().map(Instruction::to_string)).join("; ");
        let mut clobbers = None::<regdef::UnitSet<F>>;
        for inst in insts {
            let earlier = draft.operands.len();
            let mut template = inst.clone();
            self.add_uses(inst, &mut template, &mut draft)?;
            // What an earlier one wrote must not take the place of what this one reads.
            if draft.operands.len() > earlier {
                for def in draft.operands[..earlier].iter_mut().filter(|operand| operand.is_def()) {
                    def.access = Access::EarlyDef;
                }
            }
            if let Some(changed) = self.facts.clobbers(inst) {
                self.held.retain(|(reg, _)| !changed.overlaps(*reg));
                clobbers = Some(changed - *self.reserved);
            }
            let mut defined = inst
                .regs()
                .filter(|(_, reg)| reg.is_def)
                .filter_map(|(_, reg)| self.facts.reg(reg.physical_name()?));
            if let Some(mask) =
                self.dialect.mask.filter(|mask| defined.any(|reg| reg.overlaps(*mask)))
            {
                clobbers.get_or_insert_default().insert(mask);
            }
            self.add_defs(inst, &mut template, &mut draft)?;
            draft.source.insts.push(template);
        }
        let inst = match clobbers {
            Some(clobbers) => self.out.body.push_clobbering(draft.operands, &clobbers),
            None => self.out.body.push(draft.operands),
        };
        self.note(inst, draft.source);
        for (value, part) in draft.parts {
            self.copy(value, vec![part], String::new());
        }
        Ok(())
    }

    fn add_uses(
        &mut self,
        inst: &Instruction,
        template: &mut Instruction,
        draft: &mut Draft<F>,
    ) -> Result<()> {
        for (at, reg) in inst.regs().filter(|(_, reg)| !reg.is_def) {
            if !self.is_ours(reg) {
                continue;
            }
            match (self.read(reg)?, &reg.name) {
                (Some(read), Name::Virtual(_)) => {
                    set_position(template, at, draft.operands.len());
                    draft.operands.push(read);
                }
                (Some(read), Name::Physical(name)) => {
                    draft.operands.extend(self.allocatable(name).map(|reg| read.fixed(reg)));
                }
                // Any register will do, unless a definition is tied to it.
                (None, Name::Virtual(vreg)) => {
                    let mut order = self.class(*vreg)?.order().iter();
                    let whole = order.find(|whole| !self.reserved.overlaps(**whole)).copied();
                    let any = self.part(*vreg, reg)?.map_or(whole, |idx| whole?.sub_reg(idx));
                    let name =
                        Name::Physical(name_of(any.context("no register suits an undefined use")?));
                    template.operands[at] = MirOperand::Reg(RegOperand {
                        name,
                        part: None,
                        is_undef: true,
                        ..reg.clone()
                    });
                }
                (None, Name::Physical(_)) => {}
            }
        }
        Ok(())
    }

    fn add_defs(
        &mut self,
        inst: &Instruction,
        template: &mut Instruction,
        draft: &mut Draft<F>,
    ) -> Result<()> {
        let ties = self.facts.ties(inst)?;
        let defs = || inst.regs().filter(|(_, reg)| reg.is_def);
        let mut fixed =
            Vec::from_iter(defs().filter_map(|(_, reg)| self.allocatable(reg.physical_name()?)));
        for (at, reg) in defs() {
            let new = if reg.is_early_clobber { Operand::early_def } else { Operand::def };
            let Some(vreg) = reg.vreg() else {
                let Some(named) = reg.physical_name().and_then(|name| self.allocatable(name))
                else {
                    continue;
                };
                // LLVM may list a register twice, or beside one that holds it.
                let holders =
                    fixed.iter().filter(|other| **other == named || other.has_sub_reg(named));
                if holders.count() == 1 {
                    draft.operands.push(new(self.hold(named)?).fixed(named));
                } else if let Some(twin) = fixed.iter().position(|other| *other == named) {
                    fixed.remove(twin);
                }
                continue;
            };
            ensure!(reg.part.is_none(), "a definition of a part is not SSA");
            let position = draft.operands.len();
            set_position(template, at, position);
            let mut def = new(value_of(vreg));
            if let Some(&(used, _)) = ties.iter().find(|(_, its)| *its == at) {
                match template.reg(used)?.vreg() {
                    Some(VReg(partner)) => def = def.tied(partner as usize),
                    None if template.reg(used)?.is_undef => set_position(template, used, position),
                    None => bail!("a virtual register is tied to a physical one"),
                }
            }
            let def = self.widen(vreg, def, draft)?;
            draft.operands.push(def);
        }
        Ok(())
    }

    /// Makes `def` define the whole register that it clears, if anything relies on that.
    fn widen(
        &mut self,
        vreg: VReg,
        mut def: Operand<F>,
        draft: &mut Draft<F>,
    ) -> Result<Operand<F>> {
        let Some(&widened) = self.widened.get(&vreg) else { return Ok(def) };
        let class = self.out.body.class(widened.whole);
        draft.parts.push((def.value, Operand::read(widened.whole).part(widened.idx)));
        draft.source.widened.push(WidenedDef {
            position: draft.operands.len(),
            idx: widened.idx,
            class,
        });
        let narrow = self.class(vreg)?;
        def.value = widened.whole;
        let Constraint::Tied(partner) = def.constraint else {
            return Ok(def.part(widened.idx).within(narrow));
        };
        // The two share their whole register, so the use must be as wide.
        let wide = self.out.body.value(class);
        self.copy(wide, vec![draft.operands[partner].at(widened.idx)], String::new());
        draft.operands[partner] = Operand::read(wide).part(widened.idx).within(narrow);
        Ok(def.part(widened.idx))
    }
}

/// Has operand `at` of `template` take the register of the body's operand at `position`.
fn set_position(template: &mut Instruction, at: usize, position: usize) {
    if let MirOperand::Reg(reg) = &mut template.operands[at] {
        reg.name = Name::Virtual(VReg(position as u32));
        reg.part = None;
    }
}

/// The class of a value that machine IR puts in `reg`: the widest choice among its like.
fn class_for<F: RegisterFile>(reg: F::Reg) -> Result<F::Class> {
    let suits = |class: &F::Class| {
        class.is_allocatable() && class.bits() == reg.bits() && class.contains(reg)
    };
    let largest =
        || F::Class::all().iter().copied().filter(suits).max_by_key(|class| class.members().len());
    reg.base_class()
        .filter(suits)
        .or_else(largest)
        .with_context(|| format!("no class can allocate {reg}"))
}
