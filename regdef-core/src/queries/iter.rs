//! The iterators that queries return.

use super::nesting::is_a_whole_of;
use crate::tables::{AliasIds, Row, Runs};
use crate::{Enumerated, Register, RegisterClass, RegisterFile, Unit};
use core::iter::FusedIterator;
use core::marker::PhantomData;
use core::ops::Range;

/// Sub-registers with their indices: see [`Register::sub_regs`] and [`Register::parts`].
#[derive(Clone, Debug)]
#[must_use]
pub struct SubRegs<R> {
    reg: R,
    indices: Row,
}

impl<R> SubRegs<R> {
    #[doc(hidden)]
    #[inline]
    pub const fn new(reg: R, indices: Row) -> Self {
        Self { reg, indices }
    }
}

impl<R: Register> SubRegs<R> {
    #[inline]
    fn at(&self, index: u32) -> Option<<Self as Iterator>::Item> {
        let index = Enumerated::from_id(index as u16)?;
        Some((index, self.reg.sub_reg(index)?))
    }
}

impl<R: Register> Iterator for SubRegs<R> {
    type Item = (<R::File as RegisterFile>::SubIdx, R);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let [index] = self.indices.take()?;
        self.at(index)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.indices.len, Some(self.indices.len))
    }
}

impl<R: Register> DoubleEndedIterator for SubRegs<R> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.indices.len = self.indices.len.checked_sub(1)?;
        self.at(self.indices.get(self.indices.len))
    }
}

impl<R: Register> ExactSizeIterator for SubRegs<R> {}
impl<R: Register> FusedIterator for SubRegs<R> {}

/// The registers that overlap one: see [`Register::aliases`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Aliases<R> {
    ids: AliasIds,
    reg: PhantomData<R>,
}

impl<R> Aliases<R> {
    #[doc(hidden)]
    #[inline]
    pub const fn new(ids: AliasIds) -> Self {
        Self { ids, reg: PhantomData }
    }
}

impl<R: Register> Iterator for Aliases<R> {
    type Item = R;

    #[inline]
    fn next(&mut self) -> Option<R> {
        R::from_id(self.ids.take_below(R::count() as u16)?)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.ids.size_hint()
    }

    #[inline(always)]
    fn fold<B, G: FnMut(B, R) -> B>(self, folded: B, mut fold: G) -> B {
        self.ids.fold_below(R::count() as u16, folded, |folded, id| match R::from_id(id) {
            Some(reg) => fold(folded, reg),
            None => folded,
        })
    }
}

impl<R: Register> ExactSizeIterator for Aliases<R> {}
impl<R: Register> FusedIterator for Aliases<R> {}

/// The registers that hold one: see [`Register::super_regs`].
#[derive(Clone, Debug)]
#[must_use]
pub struct SuperRegs<R> {
    part: R,
    aliases: Aliases<R>,
}

impl<R> SuperRegs<R> {
    #[doc(hidden)]
    #[inline]
    pub const fn new(part: R, aliases: Aliases<R>) -> Self {
        Self { part, aliases }
    }
}

impl<R: Register> Iterator for SuperRegs<R> {
    type Item = R;

    #[inline]
    fn next(&mut self) -> Option<R> {
        self.aliases.find(|reg| reg.has_sub_reg(self.part))
    }
}

impl<R: Register> FusedIterator for SuperRegs<R> {}

/// The whole registers that have a register's bits: see [`Register::wholes`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Wholes<R> {
    reg: R,
    only: Option<R>,
    /// Those that are left to try, if `reg` has several.
    aliases: Option<Aliases<R>>,
}

impl<R> Wholes<R> {
    #[doc(hidden)]
    #[inline]
    pub const fn new(reg: R, only: Option<R>, aliases: Aliases<R>) -> Self {
        let aliases = if only.is_none() { Some(aliases) } else { None };
        Self { reg, only, aliases }
    }
}

impl<R: Register> Iterator for Wholes<R> {
    type Item = R;

    #[inline]
    fn next(&mut self) -> Option<R> {
        match &mut self.aliases {
            Some(aliases) => aliases.find(|other| is_a_whole_of(*other, self.reg)),
            None => self.only.take(),
        }
    }
}

impl<R: Register> FusedIterator for Wholes<R> {}

/// Ranges of bits: see [`SubRegIndex::ranges`](crate::SubRegIndex::ranges) and
/// [`Register::storage`].
#[derive(Clone, Debug)]
#[must_use]
pub struct BitRanges {
    runs: Runs,
}

impl BitRanges {
    #[doc(hidden)]
    #[inline]
    pub const fn new(runs: Runs) -> Self {
        Self { runs }
    }
}

impl Iterator for BitRanges {
    type Item = Range<u32>;

    #[inline]
    fn next(&mut self) -> Option<Range<u32>> {
        self.runs.take()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.runs.pairs.len / 2, Some(self.runs.pairs.len / 2))
    }
}

impl ExactSizeIterator for BitRanges {}
impl FusedIterator for BitRanges {}

/// A register's units: see [`Register::units`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Units {
    run: Range<u32>,
    rest: BitRanges,
}

impl Units {
    #[doc(hidden)]
    #[inline]
    pub const fn new(runs: Runs) -> Self {
        Self { run: 0..0, rest: BitRanges::new(runs) }
    }
}

impl Iterator for Units {
    type Item = Unit;

    #[inline]
    fn next(&mut self) -> Option<Unit> {
        if self.run.is_empty() {
            self.run = self.rest.next()?;
        }
        self.run.next().map(Unit)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.run.len() + self.rest.clone().map(|run| run.len()).sum::<usize>();
        (len, Some(len))
    }
}

impl ExactSizeIterator for Units {}
impl FusedIterator for Units {}

/// A class's relatives: see [`RegisterClass::sub_classes`] and [`RegisterClass::super_classes`].
#[derive(Clone, Debug)]
#[must_use]
pub struct RelatedClasses<C> {
    class: C,
    below: bool,
    next_id: u16,
}

impl<C> RelatedClasses<C> {
    #[doc(hidden)]
    pub const fn below(class: C) -> Self {
        Self { class, below: true, next_id: 0 }
    }

    #[doc(hidden)]
    pub const fn above(class: C) -> Self {
        Self { class, below: false, next_id: 0 }
    }
}

impl<C: RegisterClass> Iterator for RelatedClasses<C> {
    type Item = C;

    fn next(&mut self) -> Option<C> {
        loop {
            let other = C::from_id(self.next_id)?;
            self.next_id = self.next_id.checked_add(1)?;
            let is_related = match self.below {
                true => self.class.has_sub_class(other),
                false => other.has_sub_class(self.class),
            };
            if is_related {
                return Some(other);
            }
        }
    }
}

impl<C: RegisterClass> FusedIterator for RelatedClasses<C> {}
