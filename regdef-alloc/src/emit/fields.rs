//! Moves the values of a class that is narrower than its tuples, and has bits in each member.
//!
//! Between two tuples with as many members, each member gets the low bits of its counterpart. To or
//! from anything else, the members' bits lie end to end.

use super::Emitter;
use super::transfers::bits_of_constant;
use crate::layout::stretches_in;
use crate::values::{Feed, Piece};
use crate::{Error, ErrorKind, Inst};
use alloc::vec::Vec;
use regdef::moves::{Place, Slot, Source, Transfer, fields};
use regdef::prelude::*;

/// Where one member of a piece has its bits, and how many those are.
type Member<F> = (Source<F>, u32);

impl<F: RegisterFile> Emitter<'_, F> {
    /// Adds the transfers of `feed`, whose roots lie in `src` and `dst`. With `is_temporary`, `dst`
    /// is a register for just the piece.
    pub(super) fn add_by_field(
        &mut self,
        Feed { from, to }: Feed<F>,
        src: Source<F>,
        dst: Place<F>,
        is_temporary: bool,
        inst: Inst,
    ) -> Result<(), Error<F>> {
        let srcs = self.members(from, src).ok_or_else(|| self.unplaced(from, inst))?;
        let dsts = match dst {
            Place::Reg(reg) if is_temporary => Vec::from_iter(
                fields(reg, reg.bits()).iter().map(|field| (field.reg.into(), field.bits)),
            ),
            _ => self.members(to, dst.into()).ok_or_else(|| self.unplaced(to, inst))?,
        };
        if srcs.len() == dsts.len() {
            for ((dst, room), (src, bits)) in dsts.into_iter().zip(srcs) {
                let is_extended = self.is_extended(from) && room == bits;
                if let Some(dst) = dst.place() {
                    self.push(dst, src, bits.min(room), is_extended, from.root);
                }
            }
            return Ok(());
        }
        if !srcs.iter().chain(&dsts).all(|(_, bits)| bits.is_multiple_of(8)) {
            return Err(self.unplaced(from, inst));
        }
        let bytes = srcs.iter().map(|(_, bits)| bits / 8).sum();
        let stage = self.stage(bytes).ok_or(ErrorKind::FrameTooLarge.of(inst, from.root))?;
        let mut offset = stage.offset;
        for (src, bits) in srcs {
            self.pending()
                .staged
                .push(Transfer::new(Slot::new(offset, bits / 8), src).with_bits(bits), from.root);
            offset += bits / 8;
        }
        let mut left = stage;
        for (dst, room) in dsts {
            let bytes = left.bytes.min(room / 8);
            if let Some(dst) = dst.place() {
                self.push(dst, left.into(), 8 * bytes, 8 * bytes == room, from.root);
            }
            left = Slot::new(left.offset + bytes, left.bytes - bytes);
        }
        Ok(())
    }

    /// The members of `piece`, whose root lies in `origin`.
    fn members(&self, piece: Piece<F>, origin: Source<F>) -> Option<Vec<Member<F>>> {
        let whole = origin.reg().unwrap_or_else(|| self.sample(piece.root));
        let of_root = fields(whole, self.made.program.values.infos[piece.root].class.bits());
        let part = piece.within(whole)?;
        let member = |reg: F::Reg| {
            let nth =
                of_root.iter().position(|field| field.reg == reg || field.reg.has_sub_reg(reg))?;
            let [stretch] = &stretches_in(of_root[nth].reg, reg)[..] else { return None };
            let bits = reg.bits().min(of_root[nth].bits.saturating_sub(stretch.start));
            let place = match origin {
                Source::Reg(_) => reg.into(),
                Source::Slot(slot) if stretch.start.is_multiple_of(8) => Slot::new(
                    slot.offset + of_root[nth].offset + stretch.start / 8,
                    bits.div_ceil(8),
                )
                .into(),
                Source::Slot(_) => return None,
                Source::Constant(all) => {
                    let below = of_root[..nth].iter().map(|field| field.bits).sum::<u32>();
                    bits_of_constant(all, below + stretch.start, bits)
                }
            };
            Some((place, bits))
        };
        fields(part, part.bits()).iter().map(|field| member(field.reg)).collect()
    }

    /// The error for bits of `piece` that do not lie together in whole bytes.
    fn unplaced(&self, piece: Piece<F>, inst: Inst) -> Error<F> {
        ErrorKind::Unpackable(self.made.program.values.infos[piece.root].class).of(inst, piece.root)
    }
}
