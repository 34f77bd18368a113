//! Turns the operands of a plain instruction into needs.

use super::lower::Lowering;
use super::{Need, Report, Storage};
use crate::layout::is_spread;
use crate::pools::{Filter, PoolId};
use crate::slots::Shape;
use crate::values::{Feed, Piece, Point, Remat};
use crate::{Access, Constraint, Error, ErrorKind, Inst, Kind, Operand, Value};
use regdef::prelude::*;
use regdef::{behaviour, existence};

/// A need, and the part of it that the operand names.
type Named<F> = (Need<F>, Option<<F as RegisterFile>::SubIdx>);

impl<F: RegisterFile> Lowering<'_, '_, '_, F> {
    pub fn read_plain(&mut self, inst: Inst, point: Point) -> Result<(), Error<F>> {
        let operands = self.program.function.operands(inst);
        let has_ties = operands.iter().any(|def| matches!(def.constraint, Constraint::Tied(_)));
        if has_ties {
            check_ties(operands, inst)?;
        }
        for (position, operand) in operands.iter().enumerate() {
            let is_partner = |def: &&Operand<F>| def.constraint == Constraint::Tied(position);
            let tied = if has_ties { operands.iter().find(is_partner) } else { None };
            let (need, part) = match operand.constraint {
                // It shares the need of its use, which may be still to come.
                Constraint::Tied(_) => {
                    self.reports.push(Report::Need { position: 0, part: operand.part });
                    continue;
                }
                Constraint::Several => {
                    return Err(ErrorKind::TwoConstraints.of(inst, operand.value));
                }
                Constraint::Slot if self.pools[self.program.pool_of(operand.value)].is_scalable => {
                    return Err(ErrorKind::ScalableSpill.of(inst, operand.value));
                }
                Constraint::Slot if tied.is_some() || self.storage(operand) == Storage::Reg => {
                    return Err(ErrorKind::Unfit(self.class_of(operand.value), Constraint::Slot)
                        .of(inst, operand.value));
                }
                _ if operand.is_def() => self.def_need(operand, inst, point),
                _ => {
                    let piece = self.program.values.piece(operand.value, point);
                    if tied.is_none()
                        && let Some(reg) = self.always(operand, piece, operands)
                    {
                        self.reports.push(Report::Always(reg));
                        continue;
                    }
                    self.use_need(operand, piece, tied, inst, point)
                }
            };
            if self.pools[need.pool].regs.is_empty() {
                let class = self.class_of(operand.value);
                return Err(ErrorKind::Unfit(class, operand.constraint).of(inst, operand.value));
            }
            self.reports.push(Report::Need { position: self.needs.len() as u32, part });
            self.needs.push(need);
        }
        for (at, def) in operands.iter().enumerate().filter(|_| has_ties) {
            if let Constraint::Tied(used) = def.constraint
                && let Report::Need { position, .. } = self.reports[used]
            {
                self.reports[at] = Report::Need { position, part: def.part };
            }
        }
        Ok(())
    }

    fn class_of(&self, value: Value) -> F::Class {
        self.program.values.infos[value].class
    }

    /// A register that serves a use whatever the allocator does: a zero register for a zero, and
    /// any for an undefined value.
    #[inline]
    fn always(
        &mut self,
        operand: &Operand<F>,
        piece: Piece<F>,
        all: &[Operand<F>],
    ) -> Option<F::Reg> {
        let remat = self.program.values.infos[piece.root].remat?;
        let class = self.class_of(operand.value);
        if operand.part.is_some() || !piece.is_whole() {
            return None;
        }
        let kind = match remat {
            Remat::Constant(inst) => self.program.function.kind(inst),
            Remat::Undefined => Kind::Copy,
            Remat::Marked(_) => return None,
        };
        let zero = self.pools.machine.zero.into_iter();
        let mut zeros = zero.flat_map(|reg| reg.sub_regs().map(|(_, part)| part).chain([reg]));
        match (kind, operand.constraint) {
            (Kind::Constant(bits), Constraint::Fixed(reg)) => {
                let has_them = reg.is_constant() && behaviour::reset(reg).to_u128() == Some(bits)
                    || bits == 0 && zeros.any(|zero| zero == reg);
                let exists = existence::exists_in(reg, self.pools.machine.mode());
                (has_them && exists && class.contains(reg)).then_some(reg)
            }
            (Kind::Constant(0), Constraint::Any | Constraint::RegOrSlot) => {
                zeros.find(|zero| class.contains(*zero))
            }
            (Kind::Constant(0), Constraint::Class(other)) => {
                zeros.find(|zero| class.contains(*zero) && other.contains(*zero))
            }
            (Kind::Copy, Constraint::Any | Constraint::RegOrSlot) => {
                let is_apart = operand.access == Access::LateUse
                    || all.iter().any(|other| other.access == Access::EarlyDef);
                (!is_apart).then(|| self.pools[self.program.pool_of(operand.value)].regs[0])
            }
            _ => None,
        }
    }

    #[inline]
    fn def_need(&mut self, def: &Operand<F>, inst: Inst, point: Point) -> Named<F> {
        let mut need = Need {
            is_early_def: def.access == Access::EarlyDef,
            storage: self.storage(def),
            ..Need::def(def.value, self.whole_pool(def))
        };
        if let Constraint::Fixed(_) = def.constraint
            && let [reg] = self.pools[need.pool].regs[..]
            && self.program.values.is_used(def.value)
        {
            let is_last = self.program.flow.nodes[point.node].branch() == inst;
            if !self.pools.admits(self.program.pool_of(def.value), reg) {
                // It lacks a part that is named later, so the value is copied to one that has it.
                let pool = self.pools.of_class(self.class_of(def.value));
                let first = self.program.values.stand_in(def.value, pool);
                need.writes = Some(first);
                need.pool = if is_last { self.pools.none() } else { need.pool };
                self.afterwards
                    .push(Feed { from: Piece::whole(first), to: Piece::whole(def.value) });
            }
        }
        (need, def.part)
    }

    /// The need of a use, and of the definition that is `tied` to it.
    #[inline]
    fn use_need(
        &mut self,
        operand: &Operand<F>,
        mut whole: Piece<F>,
        tied: Option<&Operand<F>>,
        inst: Inst,
        point: Point,
    ) -> Named<F> {
        let named = operand.value;
        let (mut operand, named_part) = (*operand, operand.part);
        let is_scalable = || self.pools[self.program.pool_of(named)].is_scalable;
        if operand.part.is_some()
            && operand.constraint == Constraint::Any
            && tied.is_none()
            && is_scalable()
        {
            operand = self.program.values.renamed(&operand);
            whole = self.program.values.piece(operand.value, point);
        }
        // Where only a part must be somewhere else, or a tuple may be cut, only that part is read.
        let alone = operand.part.filter(|_| match tied {
            Some(def) => def.part.is_none(),
            None => {
                matches!(operand.constraint, Constraint::Class(_) | Constraint::Fixed(_))
                    || self.is_divisible(whole.root)
            }
        });
        let mut pool = match alone {
            Some(idx) => self.part_pool(&operand, idx, tied),
            None => self.whole_pool(&operand),
        };
        // A part that lives on by itself may have left the registers of its value's class.
        if let (Some(idx), None) = (named_part, operand.part) {
            let parts = self.pools.parts_of(self.program.pool_of(named), idx);
            pool = self.pools.common(pool, parts);
        }
        if let Some(def) = tied {
            pool = self.pools.common(pool, self.program.pool_of(def.value));
        }

        let root = self.program.values.infos[whole.root];
        let has_own_slot = whole.is_whole()
            && root.remat.is_none()
            && (root.class == self.class_of(operand.value)
                || self.has_same_slot(whole.root, operand.value));
        let mut storage = if tied.is_some() { Storage::Reg } else { self.storage(&operand) };
        if storage == Storage::Either && !has_own_slot {
            storage = Storage::Reg;
        }
        if storage == Storage::Slot && !has_own_slot {
            whole = self.copy_first(whole, operand.value, inst);
        } else if let Some(Remat::Marked(_)) = root.remat {
            let can_be_made_there = whole.then(alone).is_whole()
                && self.pools.narrowed(pool, Filter::In(root.class)) == pool;
            whole = if can_be_made_there { whole } else { self.movable(whole, inst) };
        }
        let need = Need {
            reads: Some(whole.then(alone)),
            gathers: [0; 2],
            writes: tied.map(|def| def.value),
            is_early_def: tied.is_some_and(|def| def.access == Access::EarlyDef),
            is_late_use: operand.access == Access::LateUse && tied.is_none(),
            storage,
            pool,
            named,
        };
        (need, operand.part.filter(|_| alone.is_none()))
    }

    /// Only a whole value whose bits lie together, and have a fixed size, can be named in its slot. A wave's
    /// scalars have none that an instruction could name.
    #[inline]
    fn storage(&self, operand: &Operand<F>) -> Storage {
        let has_slot = || {
            operand.part.is_none()
                && !is_spread(self.class_of(operand.value))
                && !self.pools[self.program.pool_of(operand.value)].is_scalable
                && (self.pools.machine.wave.is_none() || self.program.is_vector(operand.value))
        };
        match operand.constraint {
            Constraint::Slot if has_slot() => Storage::Slot,
            Constraint::RegOrSlot if has_slot() => Storage::Either,
            _ => Storage::Reg,
        }
    }

    fn has_same_slot(&self, one: Value, other: Value) -> bool {
        Shape::of(self.class_of(one)) == Shape::of(self.class_of(other))
    }

    /// The registers for all of the operand's value that meet its constraint.
    #[inline]
    fn whole_pool(&mut self, operand: &Operand<F>) -> PoolId {
        let pool = self.program.pool_of(operand.value);
        match (operand.constraint, operand.part) {
            (Constraint::Class(class), None) => self.pools.narrowed(pool, Filter::In(class)),
            (Constraint::Class(class), Some(idx)) => {
                self.pools.narrowed(pool, Filter::PartIn(idx, class))
            }
            (Constraint::Fixed(reg), part) => {
                let class = self.class_of(operand.value);
                let whole = part.map_or(Some(reg), |idx| reg.matching_super_reg(idx, class));
                match whole.filter(|whole| class.contains(*whole)) {
                    Some(whole) => self.pools.fixed(whole),
                    None => self.pools.none(),
                }
            }
            _ => pool,
        }
    }

    /// The registers for just the part at `idx` that meet the operand's constraint.
    fn part_pool(
        &mut self,
        operand: &Operand<F>,
        idx: F::SubIdx,
        tied: Option<&Operand<F>>,
    ) -> PoolId {
        let pool = match (operand.constraint, tied) {
            (Constraint::Fixed(reg), _) => self.pools.fixed(reg),
            (Constraint::Class(class), _) => self.pools.of_class(class),
            (_, Some(def)) => self.program.pool_of(def.value),
            (_, None) => return self.pools.parts_of(self.program.pool_of(operand.value), idx),
        };
        self.pools.narrowed(pool, Filter::Bits(idx.bits()))
    }
}

fn check_ties<F: RegisterFile>(operands: &[Operand<F>], inst: Inst) -> Result<(), Error<F>> {
    for (at, operand) in operands.iter().enumerate() {
        if let Constraint::Tied(used) = operand.constraint {
            let is_right = operand.is_def()
                && operands.get(used).is_some_and(|used| used.access == Access::Use)
                && operands[..at].iter().all(|other| other.constraint != operand.constraint);
            if !is_right {
                return Err(ErrorKind::BadTie.of(inst, operand.value));
            }
        }
    }
    Ok(())
}
