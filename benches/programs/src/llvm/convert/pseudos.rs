//! Converts the instructions that the allocator carries out: copies, tuples and constants.

use super::{Converter, Source, value_of};
use crate::llvm::mir::{Instruction, Name, RegOperand, VReg};
use anyhow::{Context, Result, ensure};
use regdef::UnitSet;
use regdef::prelude::*;
use regdef_alloc::{Function, Operand, Value};
use std::cmp::Reverse;

impl<F: RegisterFile> Converter<'_, F> {
    pub(super) fn inst(&mut self, inst: &Instruction) -> Result<()> {
        if let Some(number) = self.constant(inst) {
            let dst = self.destination(inst)?;
            self.define_constant(dst, number as u64, inst);
            return Ok(());
        }
        if inst.opcode == "IMPLICIT_DEF"
            && self.dialect.mask.is_some()
            && self.is_ours(inst.reg(0)?)
        {
            let dst = self.destination(inst)?;
            return self.assemble(dst, Vec::new(), inst);
        }
        if self.is_rematerialisable(inst)? {
            let (dst, mut template) = (self.destination(inst)?, inst.clone());
            template.regs_mut().for_each(|def| def.name = Name::Virtual(VReg(0)));
            let made = self.out.body.rematerialisable(dst);
            self.note(
                made,
                Source { insts: vec![template], comment: inst.to_string(), ..Source::default() },
            );
            return Ok(());
        }
        let uses = match inst.opcode.as_str() {
            "COPY" if self.is_copy(inst) => Vec::from_iter(self.read(inst.reg(1)?)?),
            "REG_SEQUENCE" => {
                let mut parts = Vec::new();
                for at in
                    (1..inst.operands.len()).step_by(2).filter(|at| inst.index(at + 1).is_ok())
                {
                    parts.extend(self.read_part(inst, at)?);
                }
                parts
            }
            "INSERT_SUBREG" | "SUBREG_TO_REG" => return self.insertion(inst),
            // The sources have no debug information, but a flag may have asked for it.
            opcode if opcode.starts_with("DBG_") => return Ok(()),
            _ => return self.plain(std::slice::from_ref(inst)),
        };
        let dst = self.destination(inst)?;
        self.assemble(dst, uses, inst)
    }

    fn is_rematerialisable(&self, inst: &Instruction) -> Result<bool> {
        let [(0, def)] = Vec::from_iter(inst.regs())[..] else { return Ok(false) };
        let is_plain = |vreg| def.is_def && def.part.is_none() && !self.widened.contains_key(&vreg);
        Ok(def.vreg().is_some_and(is_plain) && self.facts.opcode(inst)?.is_rematerialisable)
    }

    /// Whether `inst` is a copy that the allocator can carry out. One of `$sp` is not.
    pub(super) fn is_copy(&self, inst: &Instruction) -> bool {
        inst.opcode == "COPY" && inst.regs().take(2).all(|(_, reg)| self.is_ours(reg))
    }

    pub(super) fn constant(&self, inst: &Instruction) -> Option<i64> {
        (self.dialect.constant_of)(inst).filter(|_| inst.reg(0).is_ok_and(|dst| self.is_ours(dst)))
    }

    fn define_constant(&mut self, dst: Value, bits: u64, origin: &Instruction) {
        let mask = !u128::MAX.unbounded_shl(self.out.body.class(dst).bits());
        let inst = self.out.body.constant(dst, u128::from(bits) & mask);
        self.note(inst, Source { comment: origin.to_string(), ..Source::default() });
    }

    /// The value that the first operand defines.
    fn destination(&mut self, inst: &Instruction) -> Result<Value> {
        let dst = inst.reg(0)?;
        ensure!(dst.part.is_none(), "a definition of a part is not SSA");
        match &dst.name {
            Name::Virtual(vreg) => Ok(value_of(*vreg)),
            Name::Physical(name) => {
                self.hold(self.allocatable(name).context("it writes a reserved register")?)
            }
        }
    }

    /// Defines `dst` as made of `uses`. With none it is undefined. On a CPU, LLVM is told so.
    pub(super) fn assemble(
        &mut self,
        dst: Value,
        uses: Vec<Operand<F>>,
        origin: &Instruction,
    ) -> Result<()> {
        if uses.is_empty() && self.dialect.mask.is_none() {
            let inst = self.out.body.push([Operand::def(dst)]);
            let insts = vec![Instruction::parse("%0 = IMPLICIT_DEF")?];
            self.note(inst, Source { insts, comment: origin.to_string(), ..Source::default() });
        } else {
            self.copy(dst, uses, origin.to_string());
        }
        Ok(())
    }

    pub(super) fn is_undefined(&self, reg: &RegOperand) -> bool {
        let def = reg.vreg().map(|vreg| self.defs.get(&vreg));
        reg.is_undef || def.is_some_and(|def| def.is_none_or(|def| def.opcode == "IMPLICIT_DEF"))
    }

    /// The index in operand `at`, which is one of the destination's.
    pub(super) fn index_in(&self, inst: &Instruction, at: usize) -> Result<F::SubIdx> {
        let class = inst.reg(0)?.vreg().map_or("", |dst| self.class_name(dst));
        self.facts.index(class, inst.index(at)?)
    }

    /// A use of operand `at` that goes to the index after it, unless it is undefined.
    fn read_part(&mut self, inst: &Instruction, at: usize) -> Result<Option<Operand<F>>> {
        if self.is_undefined(inst.reg(at)?) {
            return Ok(None);
        }
        let idx = self.index_in(inst, at + 1)?;
        Ok(self.read(inst.reg(at)?)?.map(|read| read.at(idx)))
    }

    /// `INSERT_SUBREG base, part, idx`, or `SUBREG_TO_REG 0, part, idx`.
    fn insertion(&mut self, inst: &Instruction) -> Result<()> {
        let idx = self.index_in(inst, 3)?;
        let mut uses = Vec::from_iter(self.read_part(inst, 2)?);
        let dst = self.destination(inst)?;
        let class = self.out.body.class(dst);
        if let Some(origin) = self.relied_on(inst)? {
            if let Some(number) = self.constant(self.defs[&origin]) {
                self.define_constant(
                    dst,
                    number as u64 & !u64::MAX.unbounded_shl(idx.bits()),
                    inst,
                );
                return Ok(());
            }
            // Where two widths rely on one definition, only the wider was made.
            if let Some(widened) = self.widened.get(&origin) {
                uses = vec![Operand::read(widened.whole)];
            }
        } else if let Some(base) = inst.reg(1).ok().filter(|base| !self.is_undefined(base)) {
            let mut base = self.read(base)?.context("the base should be defined")?;
            if base.part.is_some() {
                let whole = self.out.body.value(class);
                self.copy(whole, vec![base], String::new());
                base = Operand::read(whole);
            }
            uses.extend(rest_of::<F>(class, idx)?.into_iter().map(|kept| base.part(kept).at(kept)));
        }
        self.assemble(dst, uses, inst)
    }
}

/// The fewest parts that make up a member of `class`, together with the one at `idx`.
fn rest_of<F: RegisterFile>(class: F::Class, idx: F::SubIdx) -> Result<Vec<F::SubIdx>> {
    let sample = class.members().iter().find_map(|whole| Some((*whole, whole.sub_reg(idx)?)));
    let (whole, replaced) = sample.with_context(|| format!("{class:?} has no part {idx:?}"))?;
    let mut left = UnitSet::<F>::from([whole]) - UnitSet::from([replaced]);
    let mut parts = Vec::from_iter(whole.sub_regs());
    parts.sort_by_key(|(_, part)| Reverse(part.bits()));
    let mut rest = Vec::new();
    for (idx, part) in parts {
        if left.covers(part) {
            left.remove(part);
            rest.push(idx);
        }
    }
    ensure!(left == UnitSet::EMPTY, "the rest of {whole} has no name, so it cannot be kept");
    Ok(rest)
}
