//! Finds the definitions whose register's top must stay clear.
//!
//! ```text
//! %1:gpr32 = LDRBBui %0, 0
//! %2:gpr64 = SUBREG_TO_REG 0, %1, %subreg.sub_32
//! ```
//!
//! Here LLVM relies on the load to have cleared the top of `%2`. To the allocator, `%1` is only its 32
//! bits. So the load is said to define a 64-bit value through its part, and both are copies of that.

use super::Converter;
use crate::llvm::mir::{Instruction, VReg};
use anyhow::{Context, Result};
use regdef::prelude::*;
use regdef_alloc::{Function, Value};

#[derive(Clone, Copy)]
pub(super) struct Widened<F: RegisterFile> {
    pub whole: Value,
    pub idx: F::SubIdx,
}

impl<F: RegisterFile> Converter<'_, F> {
    pub(super) fn find_widened(&mut self) -> Result<()> {
        for inst in self.function.insts() {
            let Some(origin) = self.relied_on(inst)? else { continue };
            let class = self.class(inst.reg(0)?.vreg().context("an insertion is not SSA")?)?;
            let known = self.widened.get(&origin).map(|known| self.out.body.class(known.whole));
            if self.constant(self.defs[&origin]).is_none()
                && known.is_none_or(|known| known.bits() < class.bits())
            {
                let widened =
                    Widened { whole: self.out.body.value(class), idx: self.index_in(inst, 3)? };
                self.widened.insert(origin, widened);
            }
        }
        Ok(())
    }

    /// The register whose definition `inst` takes to have cleared the bits above it.
    ///
    /// There is none if no real instruction defines it, for then LLVM promises nothing either.
    pub(super) fn relied_on(&self, inst: &Instruction) -> Result<Option<VReg>> {
        let relies = match inst.opcode.as_str() {
            "SUBREG_TO_REG" => true,
            // AArch64's peephole pass drops an explicit clearing of a vector's top, and leaves this.
            "INSERT_SUBREG" => inst.index(3)? == "dsub" && self.is_undefined(inst.reg(1)?),
            _ => false,
        };
        if !relies || inst.reg(0)?.vreg().is_none() {
            return Ok(None);
        }
        let bits = self.index_in(inst, 3)?.bits();
        let mut source = inst.reg(2)?;
        loop {
            let whole =
                source.vreg().filter(|_| source.part.is_none() && !self.is_undefined(source));
            let Some(vreg) = whole else { return Ok(None) };
            let def = self.defs[&vreg];
            let is_pseudo = ["PHI", "REG_SEQUENCE", "INSERT_SUBREG", "SUBREG_TO_REG"]
                .contains(&def.opcode.as_str());
            let class = self.class(vreg)?;
            let wide = self.class(inst.reg(0)?.vreg().context("an insertion is not SSA")?)?;
            let is_of_another_bank = !wide
                .members()
                .iter()
                .any(|whole| whole.sub_regs().any(|(_, part)| class.contains(part)));
            if is_pseudo || class.bits() != bits || is_of_another_bank {
                return Ok(None);
            }
            if !self.is_copy(def) {
                return Ok(Some(vreg));
            }
            source = def.reg(1)?;
        }
    }
}
