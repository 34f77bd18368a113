//! Channels and halves. A channel is one 32-bit register of a tuple.

use super::{Class, Reg, SubIdx};
use core::iter::FusedIterator;
use core::ops::Range;

impl SubIdx {
    /// The index of `count` channels that start at `channel`.
    #[inline]
    pub const fn from_channels(channel: u32, count: u32) -> Option<Self> {
        match (channel.checked_mul(32), count.checked_mul(32)) {
            (Some(offset), Some(bits)) => Self::at(offset, bits),
            _ => None,
        }
    }

    /// The channels that the part lies in, or `None` if it is scattered.
    #[inline]
    pub const fn channels(self) -> Option<Range<u32>> {
        let Some(offset) = self.offset() else { return None };
        Some(offset / 32..(offset + self.bits()).div_ceil(32))
    }
}

impl Reg {
    /// The 32-bit register at `channel`. That of a 32-bit register, at 0, is itself.
    #[inline]
    pub const fn channel(self, channel: u32) -> Option<Self> {
        match SubIdx::from_channels(channel, 1) {
            Some(SubIdx::sub0) if self.bits() == 32 => Some(self),
            Some(idx) => self.sub_reg(idx),
            None => None,
        }
    }

    /// The 32-bit register of which this is a half, or `None` if it is no half.
    #[inline]
    pub fn whole_of_half(self) -> Option<Self> {
        let class = self.base_class()?.kind().and_then(|kind| Class::of(kind, 32))?;
        let whole = |idx| self.matching_super_reg(idx, class);
        whole(SubIdx::lo16).or_else(|| whole(SubIdx::hi16))
    }

    /// Whether this is the high half of a VGPR.
    #[inline]
    pub const fn is_high_half(self) -> bool {
        self.matching_super_reg(SubIdx::hi16, Class::VGPR_32).is_some()
    }
}

impl Class {
    /// The indices that cut every member into two or more parts of `bits` bits, the lowest first.
    ///
    /// It is `None` if `bits` does not divide the class's width, or if some member lacks such a
    /// part: `s[3:5]` is no register, so `SGPR_192` has no parts of 96 bits.
    #[inline]
    pub fn equal_parts(self, bits: u32) -> Option<EqualParts> {
        let count = self.bits().checked_div(bits)?;
        let is_in_all = |part| {
            let having = SubIdx::at(part * bits, bits).and_then(|idx| self.sub_class_with(idx));
            having.is_some_and(|having| having.members().len() == self.members().len())
        };
        (count >= 2 && count * bits == self.bits() && (0..count).all(is_in_all))
            .then_some(EqualParts { bits, parts: 0..count })
    }
}

/// The indices of [`Class::equal_parts`].
#[derive(Clone, Debug)]
pub struct EqualParts {
    bits: u32,
    parts: Range<u32>,
}

impl Iterator for EqualParts {
    type Item = SubIdx;

    #[inline]
    fn next(&mut self) -> Option<SubIdx> {
        SubIdx::at(self.parts.next()? * self.bits, self.bits)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.parts.size_hint()
    }
}

impl DoubleEndedIterator for EqualParts {
    #[inline]
    fn next_back(&mut self) -> Option<SubIdx> {
        SubIdx::at(self.parts.next_back()? * self.bits, self.bits)
    }
}

impl ExactSizeIterator for EqualParts {}
impl FusedIterator for EqualParts {}
