//! Turns a shift, which is about values, into transfers, which are about places.

use super::Emitter;
use crate::program::Feed;
use crate::scan::{Shift, Target};
use crate::spills::Stored;
use crate::values::Piece;
use crate::{Error, ErrorKind, Inst, Kind, Value};
use alloc::vec::Vec;
use core::ops::Range;
use regdef::moves::{Place, Slot, Source, Transfer};
use regdef::prelude::*;

impl<F: RegisterFile> Emitter<'_, F> {
    pub(super) fn add_store(
        &mut self,
        value: Value,
        reg: F::Reg,
        inst: Inst,
    ) -> Result<(), Error<F>> {
        let feed = Feed { from: Piece::whole(value), to: Piece::whole(value) };
        self.add(&Shift { feed, from: Some(reg), to: Target::Slot, carries: None }, inst)
    }

    /// Adds the transfers that `shift` comes to, if any.
    pub(super) fn add(&mut self, shift: &Shift<F>, inst: Inst) -> Result<(), Error<F>> {
        if self.is_needless(shift) {
            return Ok(());
        }
        let Feed { from, to } = shift.feed;
        let origin = shift.from.map_or_else(|| self.source_of(from.root), Source::Reg);
        let (dst, room) = match shift.to {
            Target::Temporary(reg) => (Some(Place::Reg(reg)), reg.bits()),
            Target::Home(home) => (to.within(home).map(Place::Reg), self.bits_of(to)),
            Target::Slot | Target::Eviction => {
                (Some(self.slot_of(to.root).into()), self.bits_of(to))
            }
        };
        let dst = dst.ok_or_else(|| self.missing(to, inst))?;
        let bits = self.bits_of(from).min(room);
        let is_scalable = |it: Source<F>| match it {
            Source::Reg(reg) => reg.is_scalable() && reg.bits() == bits,
            _ => false,
        };
        let is_in_memory = |it: Source<F>| matches!(it, Source::Slot(_));
        let sides = [dst.into(), origin];
        if sides.into_iter().any(is_scalable) && sides.into_iter().any(is_in_memory) {
            return Err(ErrorKind::ScalableSpill.of(inst, from.root));
        }
        let src = match origin {
            Source::Reg(home) => from.within(home).ok_or_else(|| self.missing(from, inst))?.into(),
            _ if from.is_whole() => origin,
            _ => return self.push_part(dst, origin, from, bits, inst),
        };
        self.push(dst, src, bits, from.root);
        Ok(())
    }

    /// Whether its destination has the value already, or nothing will read it there.
    fn is_needless(&self, shift: &Shift<F>) -> bool {
        let Feed { from, to } = shift.feed;
        let stored = self.spills.stored[from.root];
        match shift.to {
            Target::Eviction => {
                stored != Stored::AtEvictions || !self.spills.is_dirty_eviction(shift)
            }
            // An argument may share the parameter's slot, and have been stored there.
            Target::Slot if from.root != to.root || stored == Stored::OnEdges => {
                from.is_whole()
                    && self.slots.of[from.root] == self.slots.of[to.root]
                    && (shift.from.is_none() || stored != Stored::AtEvictions)
            }
            _ => shift.carries.is_some_and(|history| !self.spills.is_real(history)),
        }
    }

    /// Where a value that is in no register comes from.
    fn source_of(&self, value: Value) -> Source<F> {
        let made_by = self.program.values.infos[value].constant;
        match made_by.map(|inst| self.program.function.kind(inst)) {
            Some(Kind::Constant(bits)) => Source::Constant(bits),
            _ => self.slot_of(value).into(),
        }
    }

    fn slot_of(&self, value: Value) -> Slot {
        self.slots.of[value].expect("a value that is stored or loaded should have a slot")
    }

    #[inline]
    fn bits_of(&self, piece: Piece<F>) -> u32 {
        let whole = self.program.values.infos[piece.root].class.bits();
        piece.path.iter().flatten().fold(whole, |bits, idx| bits.min(idx.bits()))
    }

    fn push(&mut self, dst: Place<F>, src: Source<F>, bits: u32, value: Value) {
        let is_scalable = |reg: F::Reg| reg.is_scalable() && reg.bits() == bits;
        let transfer = match (dst, src) {
            (Place::Reg(a), Source::Reg(b)) if is_scalable(a) && is_scalable(b) => {
                Transfer::new(dst, src)
            }
            (_, Source::Constant(all)) => {
                let low = all & !u128::MAX.unbounded_shl(bits);
                Transfer::new(dst, Source::Constant(low)).with_bits(bits)
            }
            _ => Transfer::new(dst, src).with_bits(bits),
        };
        self.batch.push(transfer, value);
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
        let whole = self.pools[self.program.pool_of(piece.root)].regs[0];
        let stretches = piece.within(whole).map(|part| stretches_in(whole, part));
        let sources = stretches.and_then(|stretches| fragments(origin, stretches, bits));
        let sources = sources.ok_or_else(|| self.missing(piece, inst))?;
        if let [Fragment { src, .. }] = sources[..] {
            self.push(dst, src, bits, piece.root);
            return Ok(());
        }
        let cut = |whole: Place<F>| {
            let part = |Fragment { src, bits }: &Fragment<F>| {
                let len = Some(bits.end - bits.start).filter(|len| len.is_multiple_of(8))?;
                Some(Transfer::new(whole.part(bits.start / 8, len / 8)?, *src).with_bits(len))
            };
            sources.iter().map(part).collect::<Option<Vec<_>>>()
        };
        if let Some(parts) = cut(dst) {
            parts.into_iter().for_each(|part| self.batch.push(part, piece.root));
            return Ok(());
        }
        // The register can only be loaded whole, so the part is first gathered on the stack.
        let stage = self.stage(bits.div_ceil(8));
        let stage = stage.ok_or(ErrorKind::FrameTooLarge.of(inst, piece.root))?;
        let parts = cut(stage.into()).ok_or_else(|| self.missing(piece, inst))?;
        parts.into_iter().for_each(|part| self.staged.push(part, piece.root));
        self.push(dst, stage.into(), bits, piece.root);
        Ok(())
    }

    /// A slot that is free until the next flush.
    fn stage(&mut self, bytes: u32) -> Option<Slot> {
        let offset = self.spare_stack.checked_next_multiple_of(bytes.next_power_of_two())?;
        self.spare_stack = offset.checked_add(bytes)?;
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
            Source::Constant(all) => {
                Source::Constant(all.unbounded_shr(stretch.start) & !u128::MAX.unbounded_shl(len))
            }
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

/// The positions in `whole` of the bits of `part`, in order and with neighbours joined.
fn stretches_in<R: Register>(whole: R, part: R) -> Vec<Range<u32>> {
    let mut stretches = Vec::<Range<u32>>::new();
    for mut rest in part.storage() {
        while !rest.is_empty() {
            let mut position = 0;
            let Some(outer) = whole.storage().find(|outer| {
                position += if outer.contains(&rest.start) { 0 } else { outer.end - outer.start };
                outer.contains(&rest.start)
            }) else {
                return stretches;
            };
            let start = position + rest.start - outer.start;
            let len = rest.end.min(outer.end) - rest.start;
            match stretches.last_mut() {
                Some(last) if last.end == start => last.end += len,
                _ => stretches.push(start..start + len),
            }
            rest.start += len;
        }
    }
    stretches
}
