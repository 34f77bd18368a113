//! What must hold of a function's definitions and uses.

use super::{Info, Piece, Point, Reader, Remat};
use crate::flow::NodeId;
use crate::lists::Id;
use crate::pools::Filter;
use crate::{Constraint, Error, ErrorKind, Inst, Kind, Operand, Value};
use regdef::prelude::*;

impl<F: RegisterFile> Reader<'_, '_, F> {
    pub(super) fn define_all(&mut self, node: NodeId) -> Result<(), Error<F>> {
        let insts = self.flow.nodes[node].insts.clone();
        for &param in self.function.params(self.flow.nodes[node].block) {
            self.define(&Operand::def(param), insts.start, Point { node, next: insts.start })?;
        }
        for inst in insts {
            let operands = self.function.operands(inst);
            for operand in operands {
                if operand.is_def() {
                    self.define(operand, inst, Point { node, next: Inst(inst.0 + 1) })?;
                }
                self.require_part(operand.value, operand.part, inst)?;
            }
            let kind = self.function.kind(inst);
            if kind != Kind::Plain {
                self.check_ours(kind, inst, operands)?;
            } else if let Some(operand) = operands.iter().find(|operand| operand.at.is_some()) {
                return Err(ErrorKind::BadOperands.of(inst, operand.value));
            }
        }
        Ok(())
    }

    #[inline]
    fn known(&self, value: Value, inst: Inst) -> Result<&Info<F>, Error<F>> {
        if value.position() >= self.function.value_count() {
            return Err(ErrorKind::UnknownValue.of(inst, value));
        }
        Ok(&self.values.infos[value])
    }

    #[inline]
    fn define(&mut self, def: &Operand<F>, inst: Inst, point: Point) -> Result<(), Error<F>> {
        let Info { class, pool, def: earlier, .. } = *self.known(def.value, inst)?;
        if earlier.is_some() {
            return Err(ErrorKind::Redefined.of(inst, def.value));
        }
        if self.pools[pool].regs.is_empty() {
            // With nothing to allocate, as for the flags, it stays where it is defined.
            let home = match (def.constraint, def.part) {
                (Constraint::Fixed(reg), None) if class.contains(reg) => self.pools.fixed(reg),
                _ => pool,
            };
            if self.pools[home].regs.is_empty() {
                return Err(ErrorKind::NoRegisters(class).of(inst, def.value));
            }
            self.values.infos[def.value].pool = home;
            self.values.infos[def.value].is_vector = self.pools[home].is_vector;
        } else if self.pools[pool].is_mixed {
            return Err(ErrorKind::MixedClass(class).of(inst, def.value));
        }
        self.values.infos[def.value].def = Some(point);
        Ok(())
    }

    /// Keeps `value` to the registers that have `part`.
    #[inline]
    fn require_part(
        &mut self,
        value: Value,
        part: Option<F::SubIdx>,
        inst: Inst,
    ) -> Result<(), Error<F>> {
        let Some(idx) = part else { return Ok(()) };
        let Info { class, pool, .. } = *self.known(value, inst)?;
        let narrowed = self.pools.narrowed(pool, Filter::Has(idx));
        self.values.infos[value].pool = narrowed;
        let is_lost = self.pools[narrowed].regs.is_empty() && !self.pools[pool].regs.is_empty();
        if is_lost { Err(ErrorKind::NoPart(class, idx).of(inst, value)) } else { Ok(()) }
    }

    fn check_ours(
        &mut self,
        kind: Kind,
        inst: Inst,
        operands: &[Operand<F>],
    ) -> Result<(), Error<F>> {
        let mut defs = operands.iter().filter(|operand| operand.is_def());
        let (Some(def), None) = (defs.next(), defs.next()) else {
            return Err(ErrorKind::BadOperands.at(inst));
        };
        let uses = || operands.iter().filter(|operand| !operand.is_def());
        for operand in uses() {
            self.require_part(def.value, operand.at, inst)?;
        }
        if let Some(base) = uses().next().filter(|first| (first.at, first.part) == (None, None))
            && self.known(base.value, inst)?.class == self.values.infos[def.value].class
        {
            for operand in uses() {
                self.require_part(base.value, operand.at, inst)?;
            }
        }
        let Info { class, pool, .. } = self.values.infos[def.value];
        let sample = self.pools[pool].regs[0];
        let place =
            |operand: &Operand<F>| Piece::<F>::whole(def.value).then(operand.at).within(sample);
        let overlap = |a, b| place(a).zip(place(b)).is_some_and(|(a, b)| a.overlaps(b));
        // The others replace parts of the first, if that is the whole.
        let has_base = uses().next().is_some_and(|first| first.at.is_none())
            && uses().skip(1).all(|other| other.at.is_some());
        let parts = || uses().skip(has_base.into());
        let is_bare = (def.part, def.at) == (None, None)
            && operands.iter().all(|operand| operand.constraint == Constraint::Any)
            && self.function.clobbers(inst).is_none();
        let remat = match kind {
            _ if !is_bare || kind != Kind::Copy && operands.len() > 1 => {
                Err(ErrorKind::BadOperands)
            }
            Kind::Constant(bits)
                if bits.unbounded_shr(class.bits()) != 0 || sample.is_scalable() =>
            {
                Err(ErrorKind::ConstantTooWide(class))
            }
            Kind::Constant(_) => Ok(Some(Remat::Constant(inst))),
            Kind::Rematerialisable => Ok(Some(Remat::Marked(inst))),
            _ if parts().enumerate().any(|(at, a)| parts().take(at).any(|b| overlap(a, b))) => {
                Err(ErrorKind::DoubleWrite)
            }
            _ => Ok((operands.len() == 1).then_some(Remat::Undefined)),
        };
        self.values.infos[def.value].remat = remat.map_err(|fault| fault.of(inst, def.value))?;
        Ok(())
    }

    pub(super) fn use_all(&mut self, node: NodeId) -> Result<(), Error<F>> {
        let here = &self.flow.nodes[node];
        for inst in here.insts.clone() {
            let point = Point { node, next: Inst(inst.0 + 1) };
            let operands = self.function.operands(inst);
            let uses = || operands.iter().filter(|operand| !operand.is_def());
            for operand in uses() {
                self.check_defined(operand.value, inst, Point { node, next: inst })?;
            }
            let is_copy = self.function.kind(inst) == Kind::Copy;
            if !is_copy || !self.make_alias(operands) {
                self.note_uses(operands, is_copy, point);
            }
        }
        let end = self.flow.end_of(node);
        for (nth, &to) in self.function.successors(here.block).iter().enumerate() {
            let arguments = self.function.arguments(here.block, nth);
            for (&argument, &param) in arguments.iter().zip(self.function.params(to)) {
                self.check_defined(argument, here.branch(), end)?;
                let [given, wanted] = [argument, param].map(|value| self.values.infos[value].class);
                if given.bits() != wanted.bits() {
                    return Err(ErrorKind::ArgumentWidth(param).of(here.branch(), argument));
                }
                self.note_use(argument, end);
            }
        }
        Ok(())
    }

    #[inline]
    fn check_defined(&self, value: Value, inst: Inst, point: Point) -> Result<(), Error<F>> {
        let def = self.known(value, inst)?.def;
        let dominates = |def: Point| def <= point && self.flow.dominates(def.node, point.node);
        if def.is_some_and(dominates) { Ok(()) } else { Err(ErrorKind::Undefined.of(inst, value)) }
    }

    pub(super) fn check_labels(&self) -> Result<(), Error<F>> {
        let entry = self.flow.nodes[NodeId(0)].insts.start;
        for &value in self.function.labelled() {
            self.known(value, entry)?;
        }
        Ok(())
    }
}
