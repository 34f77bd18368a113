//! Turns a move, which is about values, into transfers, which are about places.

use super::scalable::{is_scalable_slot, scalable_part};
use super::{Decisions, Emitter};
use crate::layout::{is_made_of_members, is_spread, must_be_extended, stretches_in};
use crate::program::OpId;
use crate::scan::{Move, Target};
use crate::values::{Feed, Piece, Remat};
use crate::{Error, ErrorKind, Inst, Value};
use alloc::vec::Vec;
use core::ops::Range;
use regdef::behaviour;
use regdef::moves::{Place, Slot, Source, Transfer, fields};
use regdef::prelude::*;

impl<F: RegisterFile> Emitter<'_, F> {
    pub(super) fn add_store(
        &mut self,
        value: Value,
        reg: F::Reg,
        inst: Inst,
    ) -> Result<(), Error<F>> {
        self.add(&Move { feed: Feed::of(value), from: Some(reg), to: Target::Slot }, inst)
    }

    /// Adds the transfers that `step` comes to, if any.
    pub(super) fn add(&mut self, step: &Move<F>, inst: Inst) -> Result<(), Error<F>> {
        let Feed { from, to } = step.feed;
        match (self.made.program.values.infos[from.root].remat, step.from, step.to) {
            (_, _, Target::Eviction) | (Some(Remat::Undefined), ..) => return Ok(()),
            (Some(Remat::Marked(made_by)), None, Target::Home(reg) | Target::Temporary(reg)) => {
                self.remats.push((made_by, reg));
                return Ok(());
            }
            _ => {}
        }
        if let Some(deferred) =
            self.deferred.as_mut().filter(|_| self.made.program.is_vector(to.root))
        {
            debug_assert!(step.to == Target::Slot, "nothing should move while lanes wait");
            deferred.push(*step);
            return Ok(());
        }
        self.turn_to(to.root);
        let is_in_place = step.from.is_some_and(|reg| step.to == Target::Home(reg))
            && from.is_whole()
            && to.is_whole();
        let origin = step
            .from
            .filter(|_| is_in_place)
            .map_or_else(|| self.source_of(from.root, step.from), Source::Reg);
        let (home, is_temporary) = match step.to {
            Target::Temporary(reg) => (Place::Reg(reg), true),
            Target::Home(home) => (Place::Reg(home), false),
            Target::Slot | Target::Eviction => (self.slot_of(to.root), false),
        };
        let [class, its_class] =
            [from, to].map(|piece| self.made.program.values.infos[piece.root].class);
        if from.is_whole() && to.is_whole() && class == its_class {
            self.pending().batch.push(Transfer::new(home, origin).with_class(class), from.root);
            return Ok(());
        }
        if is_spread(class) || is_spread(its_class) {
            return self.add_by_field(step.feed, origin, home, is_temporary, inst);
        }
        let (dst, room) = match home {
            Place::Reg(reg) if is_temporary => (home, reg.bits()),
            Place::Reg(reg) => (
                to.within(reg).ok_or_else(|| self.missing(to, inst))?.into(),
                self.made.program.values.bits_of(to),
            ),
            Place::Slot(_) => (home, self.made.program.values.bits_of(to)),
        };
        let bits = self.made.program.values.bits_of(from).min(room);
        if is_scalable_slot(origin) || is_scalable_slot(dst.into()) {
            return self.add_by_grain(step.feed, origin, dst, bits, inst);
        }
        let src = match origin {
            Source::Reg(home) => from.within(home).ok_or_else(|| self.missing(from, inst))?.into(),
            _ if from.is_whole() => origin,
            _ => return self.push_part(dst, origin, from, bits, inst),
        };
        if self.is_scalable(from)
            && let (Some(dst), Some(src)) =
                (scalable_part(dst.into(), bits), scalable_part(src, bits))
        {
            self.pending().batch.push(Transfer::new(dst, src), from.root);
        } else if is_temporary && !self.is_extended(from) {
            // The instruction asked for just those bits.
            self.pending()
                .batch
                .push(Transfer::new(dst, src).with_bits(bits).unextended(), from.root);
        } else {
            self.push(
                dst,
                src,
                bits,
                self.is_extended(from) && self.made.program.values.bits_of(from) == room,
                from.root,
            );
        }
        Ok(())
    }

    /// Has the next transfers go to the mover for `value`.
    #[inline]
    fn turn_to(&mut self, value: Value) {
        self.is_scalar = self.scalar_mover.is_some() && !self.made.program.is_vector(value);
    }

    /// Extends what the copy `op` has built in `home` of parts whose own writes do not.
    pub(super) fn extend_built(&mut self, op: OpId, value: Value, home: F::Reg) {
        self.turn_to(value);
        let feeds = self.made.program.feeds[op]
            .iter()
            .filter(|feed| feed.to.root == value && !feed.to.is_whole());
        let parts = feeds.filter_map(|feed| feed.to.within(home));
        for reg in fields(home, home.bits()).into_iter().map(|field| field.reg) {
            let extends = |part: F::Reg| {
                is_made_of_members(part, reg)
                    || part.overlaps(reg) && behaviour::write(part) == behaviour::write(reg)
            };
            if must_be_extended(reg)
                && parts.clone().any(|part| part.overlaps(reg))
                && !parts.clone().any(extends)
            {
                self.push(reg.into(), reg.into(), reg.bits(), false, value);
            }
        }
    }

    /// Where a move finds `value`, whose register is `home`.
    fn source_of(&self, value: Value, home: Option<F::Reg>) -> Source<F> {
        let Decisions { program, pools, .. } = self.made;
        match (program.values.constant(value, program.function), home) {
            // On a GPU it is made as readily as moved, and its register may be of the other kind.
            (Some(bits), _) if home.is_none() || pools.machine.wave.is_some() => {
                Source::Constant(bits)
            }
            (_, Some(reg)) => reg.into(),
            _ => self.slot_of(value).into(),
        }
    }

    pub(super) fn slot_of(&self, value: Value) -> Place<F> {
        match self.made.slots.place(self.made.stores, value) {
            Place::Slot(slot) if slot.is_scalable => self.in_area(slot).into(),
            place => place,
        }
    }

    /// A register that `value` can be in.
    #[inline]
    pub(super) fn sample(&self, value: Value) -> F::Reg {
        self.made.pools[self.made.program.pool_of(value)].regs[0]
    }

    /// Whether the bits above `piece` are as a write of its register leaves them.
    pub(super) fn is_extended(&self, piece: Piece<F>) -> bool {
        let whole = self.sample(piece.root);
        piece.within(whole).is_some_and(|part| is_made_of_members(whole, part))
    }

    /// Adds a transfer of `bits` bits of `value`. Unless they are `is_whole`, a value that is
    /// extended and fills `dst`, they are extended there only if they must be.
    pub(super) fn push(
        &mut self,
        dst: Place<F>,
        src: Source<F>,
        bits: u32,
        is_whole: bool,
        value: Value,
    ) {
        let src =
            if let Source::Constant(all) = src { bits_of_constant(all, 0, bits) } else { src };
        let transfer = Transfer::new(dst, src).with_bits(bits);
        if is_whole {
            self.pending().batch.push(transfer, value);
        } else if dst.reg().is_some_and(must_be_extended) {
            self.pending().batch.push(transfer.truncating(), value);
            self.pending().batch.has_work = true;
        } else {
            self.pending().batch.push(transfer.unextended(), value);
        }
    }

    /// Adds the transfers of `piece` of a value that is in a slot or a constant. The part may be
    /// scattered there, as every second member of a tuple is.
    fn push_part(
        &mut self,
        dst: Place<F>,
        origin: Source<F>,
        piece: Piece<F>,
        bits: u32,
        inst: Inst,
    ) -> Result<(), Error<F>> {
        let whole = self.sample(piece.root);
        let is_whole = self.is_extended(piece) && dst.reg().is_some_and(|reg| reg.bits() == bits);
        let stretches = piece.within(whole).map(|part| stretches_in(whole, part));
        let sources = stretches.and_then(|stretches| fragments(origin, stretches, bits));
        let sources = sources.ok_or_else(|| self.missing(piece, inst))?;
        if let [Fragment { src, .. }] = sources[..] {
            self.push(dst, src, bits, is_whole, piece.root);
            return Ok(());
        }
        let cut = |whole: Place<F>| {
            let part = |Fragment { src, bits }: &Fragment<F>| {
                let len = Some(bits.end - bits.start).filter(|len| len.is_multiple_of(8))?;
                Some(Transfer::new(whole.part(bits.start / 8, len / 8)?, *src).with_bits(len))
            };
            sources.iter().map(part).collect::<Option<Vec<_>>>()
        };
        // A register that is written in parts is extended only if they are its members.
        let is_cut = dst.reg().is_none_or(|reg| behaviour::above(reg).is_none());
        if let Some(parts) = cut(dst).filter(|_| is_cut) {
            for part in parts {
                self.pending().batch.push(part, piece.root);
            }
            return Ok(());
        }
        // The register can only be loaded whole, so the part is first gathered on the stack.
        let stage = self.stage(bits.div_ceil(8));
        let stage = stage.ok_or(ErrorKind::FrameTooLarge.of(inst, piece.root))?;
        let parts = cut(stage.into()).ok_or_else(|| self.missing(piece, inst))?;
        for part in parts {
            self.pending().staged.push(part, piece.root);
        }
        self.push(dst, stage.into(), bits, is_whole, piece.root);
        Ok(())
    }

    /// A slot that is free until the next flush.
    pub(super) fn stage(&mut self, bytes: u32) -> Option<Slot> {
        let end = self.scalable_stack.offset;
        let spare = &mut self.pending().spare_stack;
        let offset = spare.checked_next_multiple_of(bytes.next_power_of_two())?;
        *spare = offset.checked_add(bytes).filter(|next| *next <= end)?;
        Some(Slot::new(offset, bytes))
    }
}

/// Bits of a part that lie together in a slot or a constant.
struct Fragment<F: RegisterFile> {
    src: Source<F>,
    /// Their positions in the part.
    bits: Range<u32>,
}

/// The first `bits` bits of the `stretches` of `origin`, unless one starts within a byte of a slot.
fn fragments<F: RegisterFile>(
    origin: Source<F>,
    stretches: Vec<Range<u32>>,
    bits: u32,
) -> Option<Vec<Fragment<F>>> {
    let mut fragments = Vec::new();
    let mut done = 0;
    for stretch in stretches {
        let len = (stretch.end - stretch.start).min(bits - done);
        let src = match origin {
            _ if len == 0 => break,
            Source::Constant(all) => bits_of_constant(all, stretch.start, len),
            Source::Slot(slot) if stretch.start.is_multiple_of(8) => {
                let offset = stretch.start / 8;
                Slot::new(slot.offset + offset, slot.bytes.checked_sub(offset)?).into()
            }
            _ => return None,
        };
        fragments.push(Fragment { src, bits: done..done + len });
        done += len;
    }
    Some(fragments)
}

pub(super) fn bits_of_constant<F: RegisterFile>(all: u128, start: u32, len: u32) -> Source<F> {
    Source::Constant(all.unbounded_shr(start) & !u128::MAX.unbounded_shl(len))
}
