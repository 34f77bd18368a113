//! The usual request: a few transfers that each take their two sides as they are.
//!
//! Each is one instruction, or two through a scratch register. Whatever could be planned better in
//! another way is left to the general planner.

use super::catalogue::Catalogue;
use super::{Spare, Transfer, Width};
use crate::moves::{Instruction, Place, Side, Source, Step};
use crate::{Register, RegisterClass, RegisterFile};
use alloc::vec::Vec;

/// A set of positions among the transfers.
type Mask = u64;

/// Adds the plan to `steps` if the request is such a one, and tells whether it was.
#[inline]
pub(super) fn plan<F: RegisterFile>(
    catalogue: &Catalogue<F>,
    transfers: &[Transfer<F>],
    spare: &Spare<F>,
    steps: &mut Vec<Step<F>>,
) -> bool {
    let start = steps.len();
    let mut planner = Planner { catalogue, transfers, spare, steps };
    let planned = match transfers {
        [only] if !planner.changes(only.dst, only.src) => planner.make(only, None),
        _ => planner.run(),
    };
    if planned.is_none() {
        steps.truncate(start);
    }
    planned.is_some()
}

struct Planner<'a, F: RegisterFile> {
    catalogue: &'a Catalogue<F>,
    transfers: &'a [Transfer<F>],
    spare: &'a Spare<F>,
    steps: &'a mut Vec<Step<F>>,
}

impl<F: RegisterFile> Planner<'_, F> {
    fn run(&mut self) -> Option<()> {
        let transfers = self.transfers;
        (transfers.len() < Mask::BITS as usize).then_some(())?;
        // For each transfer, those that read what it changes.
        let mut readers = [0; Mask::BITS as usize];
        let mut pending: Mask = 0;
        for (at, one) in transfers.iter().enumerate() {
            (!self.could_merge(one)).then_some(())?;
            if one.src == one.dst.into() {
                self.bits_of(one)?;
            } else {
                pending |= 1 << at;
            }
            for (its_at, other) in transfers.iter().enumerate() {
                (its_at == at || !self.changes(one.dst, other.dst.into())).then_some(())?;
                readers[at] |= Mask::from(self.changes(one.dst, other.src)) << its_at;
            }
        }
        // The transfer that breaks a cycle, and the register that has its source.
        let mut parked = None::<(usize, F::Reg)>;
        while pending != 0 {
            let reading = parked.map_or(pending, |(at, _)| pending & !(1 << at));
            let Some(at) = positions(pending).find(|at| readers[*at] & reading == 0) else {
                let at = pending.trailing_zeros() as usize;
                parked.is_none().then_some(())?;
                parked = Some((at, self.park(&transfers[at])?));
                continue;
            };
            match parked.take_if(|(parked, _)| *parked == at) {
                Some((_, reg)) => self.push(&Transfer { src: reg.into(), ..transfers[at] })?,
                None => self.make(&transfers[at], parked.map(|(_, reg)| reg))?,
            }
            pending &= !(1 << at);
        }
        Some(())
    }

    /// Makes `transfer`, without the help of the register that is `busy`.
    #[inline]
    fn make(&mut self, transfer: &Transfer<F>, busy: Option<F::Reg>) -> Option<()> {
        if let (Place::Slot(_), Source::Slot(_)) = (transfer.dst, transfer.src) {
            let reg = self.go_half_way(transfer, busy)?;
            return self.push(&Transfer { src: reg.into(), ..*transfer });
        }
        self.push(transfer)
    }

    /// Moves the source of `transfer` to a scratch register, unless a swap or a finished copy might
    /// break its cycle.
    fn park(&mut self, transfer: &Transfer<F>) -> Option<F::Reg> {
        let all = self.transfers;
        let is_read_twice =
            (1..all.len()).any(|at| all[..at].iter().any(|it| it.src == all[at].src));
        (!is_read_twice && !self.catalogue.has_swaps).then(|| self.go_half_way(transfer, None))?
    }

    fn go_half_way(&mut self, transfer: &Transfer<F>, busy: Option<F::Reg>) -> Option<F::Reg> {
        let bits = self.bits_of(transfer)?;
        let is_free = |reg: &F::Reg| {
            let traits = self.catalogue.traits(*reg);
            let is_named = |operand| self.changes(Place::Reg(*reg), operand);
            self.spare.scratch.covers(traits.extent.unwrap_or(*reg))
                && traits.is_faithful
                && !busy.is_some_and(|busy| is_named(busy.into()))
                && !self.transfers.iter().any(|it| is_named(it.src) || is_named(it.dst.into()))
        };
        let classes = self.catalogue.temporaries.iter().filter(|class| class.bits() == bits);
        let mut firsts = classes.filter_map(|class| class.members().iter().copied().find(is_free));
        let (reg, step) = firsts.find_map(|reg| {
            let there = self.find(&Transfer::new(reg, transfer.src).with_bits(bits))?;
            self.find(&Transfer { src: reg.into(), ..*transfer })?;
            (!there.is_lossy)
                .then_some((reg, Step { dst: reg.into(), src: transfer.src, by: *there }))
        })?;
        self.steps.push(step);
        Some(reg)
    }

    #[inline]
    fn push(&mut self, transfer: &Transfer<F>) -> Option<()> {
        let step = Step { dst: transfer.dst, src: transfer.src, by: *self.find(transfer)? };
        self.steps.push(step);
        Some(())
    }

    /// The width of the value, if both sides are plain and fit it.
    #[inline]
    fn bits_of(&self, transfer: &Transfer<F>) -> Option<u32> {
        let Transfer { dst, src, width } = *transfer;
        let room = |operand| match operand {
            Source::<F>::Reg(reg) => self.catalogue.traits(reg).extent.map(|_| reg.bits()),
            Source::Slot(slot) => {
                (slot.bytes <= 1024 && slot.end() >> 32 == 0).then(|| 8 * slot.bytes)
            }
            Source::Constant(_) => None,
        };
        let of_dst = room(dst.into())?;
        let bits = if let Width::Low(bits) = width { bits } else { of_dst };
        let fits = match (src, width) {
            (Source::Constant(constant), _) => constant.unbounded_shr(bits) == 0,
            (_, Width::Low(_)) => room(src)? >= bits,
            _ => room(src)? == bits,
        };
        (fits && (1..=of_dst).contains(&bits)).then_some(bits)
    }

    /// The narrowest instruction that takes both sides of `transfer`, and carries its bits.
    #[inline]
    fn find(&self, transfer: &Transfer<F>) -> Option<&Instruction<F>> {
        let Transfer { dst, src, width } = *transfer;
        let bits = self.bits_of(transfer)?;
        let is_fixed = matches!(dst, Place::Reg(reg) if !self.catalogue.traits(reg).is_variable);
        let entries = self.catalogue.serving(dst, src).iter().filter(|_| !is_fixed);
        let mut serving = entries.filter(|entry| {
            let takes = |operand, given| match given {
                Source::<F>::Reg(reg) => entry.by.takes(operand, reg) && reg.bits() >= entry.bits,
                Source::Slot(slot) => entry.by.reaches(slot.offset) && 8 * slot.bytes == entry.bits,
                Source::Constant(_) => operand == Side::Constant,
            };
            entry.bits >= bits && takes(entry.by.dst(), dst.into()) && takes(entry.by.src(), src)
        });
        let entry = serving.next()?;
        let spoils_too_much =
            entry.by.spoils().is_some() && (width == Width::Exact || !entry.spoils_only_dead_bits);
        (!spoils_too_much).then_some(&entry.by)
    }

    /// Whether a wider instruction might make this transfer and another at once.
    #[inline]
    fn could_merge(&self, transfer: &Transfer<F>) -> bool {
        let has_neighbour = |operand| match operand {
            Source::<F>::Reg(reg) => self.catalogue.traits(reg).has_neighbour,
            _ => true,
        };
        let names_a_register =
            transfer.dst.reg().is_some() || matches!(transfer.src, Source::Reg(_));
        names_a_register && has_neighbour(transfer.dst.into()) && has_neighbour(transfer.src)
    }

    /// Whether a write of `written` changes `other`.
    #[inline]
    fn changes(&self, written: Place<F>, other: Source<F>) -> bool {
        match (written, other) {
            (Place::Reg(reg), Source::Reg(other)) => {
                self.catalogue.traits(reg).extent.unwrap_or(reg).overlaps(other)
            }
            (Place::Slot(slot), Source::Slot(other)) => slot.overlaps(other),
            _ => false,
        }
    }
}

fn positions(mut mask: Mask) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let at = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(at)
    })
}
