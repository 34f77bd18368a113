//! Says why an op's operands cannot all be given registers.

use super::Scan;
use crate::program::OpId;
use crate::{Access, Constraint, Error, ErrorKind, Operand, Value};
use regdef::prelude::*;

impl<F: RegisterFile> Scan<'_, F> {
    /// The error for `op`, where the search found no register for `value`.
    #[cold]
    pub(super) fn why_crowded(&self, op: OpId, value: Value) -> Error<F> {
        let (function, inst) = (self.program.function, self.program.ops[op].inst);
        let fixed = || {
            function.operands(inst).iter().filter_map(|operand| match operand.constraint {
                Constraint::Fixed(reg) => Some((operand, reg)),
                _ => None,
            })
        };
        let clashes = |&(operand, reg): &(&Operand<F>, F::Reg)| {
            let is_clobbered = function.clobbers(inst).is_some_and(|units| units.overlaps(reg));
            operand.access == Access::LateUse && is_clobbered
                || fixed().any(|(other, its)| its.overlaps(reg) && exclude(operand, other))
        };
        match fixed().find(clashes) {
            Some((operand, reg)) => ErrorKind::FixedTwice(reg).of(inst, operand.value),
            None => ErrorKind::Crowded.of(inst, value),
        }
    }
}

/// Whether two operands have different values at the same time.
fn exclude<F: RegisterFile>(one: &Operand<F>, other: &Operand<F>) -> bool {
    let is_over_before = |read: &Operand<F>, def: &Operand<F>| {
        (read.access, def.access) == (Access::Use, Access::Def)
    };
    one.value != other.value && !is_over_before(one, other) && !is_over_before(other, one)
}
