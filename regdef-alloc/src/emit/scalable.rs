//! Moves to and from the slots of scalable values.
//!
//! Those lie in an area of their own, above the fixed slots. A value there is a row of *grains*, such
//! as the vectors of a tuple. Only the first bytes of a grain are at a fixed distance from its start,
//! so any part of the value is moved grain by grain.

use super::Emitter;
use super::transfers::bits_of_constant;
use crate::layout::stretches_in;
use crate::values::{Feed, Piece};
use crate::{Error, ErrorKind, Inst};
use alloc::vec::Vec;
use core::ops::Range;
use regdef::behaviour;
use regdef::moves::{MoveError, Place, Slot, Source, Transfer};
use regdef::prelude::*;

impl<F: RegisterFile> Emitter<'_, F> {
    /// `slot`, whose offset counts from the start of the area.
    pub(super) fn in_area(&self, slot: Slot) -> Slot {
        let part = self.scalable_stack.part(slot.offset, slot.bytes);
        part.expect("the area should have room for the slots")
    }

    /// Whether `piece` fills a scalable register.
    pub(super) fn is_scalable(&self, piece: Piece<F>) -> bool {
        let bits = self.made.program.values.bits_of(piece);
        piece
            .within(self.sample(piece.root))
            .is_some_and(|reg| reg.is_scalable() && reg.bits() == bits)
    }

    /// Adds the transfers of `bits` bits of a feed. `dst` is the register of its part, or a whole slot.
    pub(super) fn add_by_grain(
        &mut self,
        Feed { from, to }: Feed<F>,
        origin: Source<F>,
        dst: Place<F>,
        bits: u32,
        inst: Inst,
    ) -> Result<(), Error<F>> {
        let src = match origin {
            Source::Reg(home) => from.within(home).ok_or_else(|| self.missing(from, inst))?.into(),
            _ => origin,
        };
        let is_scalable = self.is_scalable(from)
            && dst.reg().map_or(self.is_scalable(to), |reg| reg.is_scalable());
        let (mut spans, mut start) = (Vec::new(), 0);
        while start < bits {
            let sides = [(from, src), (to, dst.into())];
            let runs =
                sides.into_iter().filter_map(|(piece, side)| self.run_at(piece, side, start));
            let len = runs.map(|run| run.end - run.start).fold(bits - start, u32::min);
            spans.push(Span { start, bits: len, is_scalable });
            start += len;
        }
        let cut = |piece, operand: Source<F>| match operand {
            Source::Reg(_) if spans.len() == 1 && !is_scalable => Some(Vec::from([operand])),
            _ => spans.iter().map(|span| self.cut(piece, operand, *span)).collect(),
        };
        let no_route = ErrorKind::Move(MoveError::NoRoute { dst, src }).of(inst, from.root);
        let (srcs, dsts) = (cut(from, src).ok_or(no_route)?, cut(to, dst.into()));
        let is_extended = self.is_extended(from);
        let is_whole =
            |dst: Place<F>, bits| is_extended && dst.reg().is_some_and(|reg| reg.bits() == bits);
        // A register that is written in parts is extended only if they are its members.
        let may_cut = spans.len() == 1 || dst.reg().and_then(behaviour::above).is_none();
        let Some(dsts) = dsts.filter(|_| may_cut) else {
            let stage = self.stage(bits.div_ceil(8)).filter(|_| !is_scalable).ok_or(no_route)?;
            for (span, src) in spans.into_iter().zip(srcs) {
                let part = stage.part(span.start / 8, span.bits.div_ceil(8)).ok_or(no_route)?;
                self.pending()
                    .staged
                    .push(Transfer::new(part, src).with_bits(span.bits), from.root);
            }
            self.push(dst, stage.into(), bits, is_whole(dst, bits), from.root);
            return Ok(());
        };
        for ((span, src), dst) in
            spans.into_iter().zip(srcs).zip(dsts.into_iter().filter_map(Source::place))
        {
            match is_scalable {
                true => self.pending().batch.push(Transfer::new(dst, src), from.root),
                false => self.push(dst, src, span.bits, is_whole(dst, span.bits), from.root),
            }
        }
        Ok(())
    }

    /// The positions in its root of the bits of `piece` from `start` on, as far as they lie together
    /// in `operand`. That is a slot or a constant, which has all of the root.
    fn run_at(&self, piece: Piece<F>, operand: Source<F>, mut start: u32) -> Option<Range<u32>> {
        let whole = Some(self.sample(piece.root)).filter(|_| operand.reg().is_none())?;
        for stretch in stretches_in(whole, piece.within(whole)?) {
            let first = stretch.start + start;
            if first < stretch.end {
                let grain = if is_scalable_slot(operand) { grain_of(whole) } else { whole.bits() };
                return Some(first..stretch.end.min((first + 1).next_multiple_of(grain)));
            }
            start -= stretch.end - stretch.start;
        }
        None
    }

    /// Where `piece` is in the scalable `slot` of its root, if it is within one grain.
    pub(super) fn part_in_scalable(&self, piece: Piece<F>, slot: Slot) -> Option<Source<F>> {
        let whole = self.sample(piece.root);
        let part = piece.within(whole)?;
        let span = Span { start: 0, bits: part.bits(), is_scalable: part.is_scalable() };
        self.cut(piece, slot.into(), span)
    }

    /// Where `span` of `piece` is. `operand` is the register of the piece, or else has all of its root.
    fn cut(&self, piece: Piece<F>, operand: Source<F>, span: Span) -> Option<Source<F>> {
        let Span { start, bits, is_scalable } = span;
        if let Source::Reg(reg) = operand {
            let is_there = |part: &F::Reg| {
                let is_alike = (part.bits(), part.is_scalable()) == (bits, is_scalable);
                is_alike
                    && stretches_in(reg, *part)
                        .first()
                        .is_some_and(|stretch| *stretch == (start..start + bits))
            };
            let mut parts = [reg].into_iter().chain(reg.sub_regs().map(|(_, part)| part));
            return parts.find(is_there).map(Source::Reg);
        }
        let whole = self.sample(piece.root);
        let run = self.run_at(piece, operand, start).filter(|run| run.end - run.start >= bits)?;
        let position = run.start;
        let slot = match operand {
            Source::Constant(all) => return Some(bits_of_constant(all, position, bits)),
            _ if !position.is_multiple_of(8) => return None,
            Source::Slot(slot) if slot.is_scalable && !is_scalable => {
                let grain = grain_of(whole) / 8;
                let within = position / 8 % grain;
                slot.part(position / 8 - within, grain)?.unscaled().part(within, bits.div_ceil(8))
            }
            Source::Slot(slot) => slot.part(position / 8, bits.div_ceil(8)),
            Source::Reg(_) => None,
        };
        slot.map(Source::Slot)
    }
}

/// Some bits of a piece, which count the least size of a scalable register.
#[derive(Clone, Copy)]
struct Span {
    start: u32,
    bits: u32,
    /// Whether their hidden bits go with them.
    is_scalable: bool,
}

/// The width of the narrowest scalable part of `whole`, in whole bytes.
fn grain_of<R: Register>(whole: R) -> u32 {
    let parts = whole.sub_regs().map(|(_, part)| part).filter(|part| part.is_scalable());
    parts.map(Register::bits).fold(whole.bits(), u32::min).next_multiple_of(8)
}

#[inline]
pub(super) fn is_scalable_slot<F: RegisterFile>(operand: Source<F>) -> bool {
    matches!(operand, Source::Slot(slot) if slot.is_scalable)
}

/// The scalable register that is the low `bits` bits of `operand`.
pub(super) fn scalable_part<F: RegisterFile>(operand: Source<F>, bits: u32) -> Option<F::Reg> {
    let whole = operand.reg()?;
    let lowest = whole.sub_regs().filter(|(idx, _)| idx.offset() == Some(0)).map(|(_, sub)| sub);
    [whole].into_iter().chain(lowest).find(|reg| reg.is_scalable() && reg.bits() == bits)
}
