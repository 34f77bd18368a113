//! Lays out the members of a struct or a union, to the bit.

use super::{BitFields, Layout, Type};

/// A struct or a union, as far as it has been laid out.
pub(super) struct Record {
    bit_fields: BitFields,
    is_packed: bool,
    is_union: bool,
    /// The first bit after the last member.
    next: u64,
    /// The first bit after all that the members take, with the storage of Microsoft's bit-fields.
    end: u64,
    align: u32,
    /// The size of that storage, if the last member is such a bit-field.
    unit: Option<u32>,
}

impl Record {
    #[inline]
    pub(super) fn new(ty: &Type<'_>, bit_fields: BitFields) -> Self {
        let (is_packed, is_union) = (matches!(ty, Type::Packed(_)), matches!(ty, Type::Union(_)));
        Self { bit_fields, is_packed, is_union, next: 0, end: 0, align: 1, unit: None }
    }

    /// Adds a member of type `ty`, and gives its offset in bits. `layout` is that of the type as it is
    /// declared, without a width or an alignment of the member's own.
    #[inline]
    pub(super) fn push(&mut self, ty: &Type<'_>, layout: Layout) -> u64 {
        if self.is_union {
            self.next = 0;
        }
        let usual = if self.is_packed { 1 } else { layout.align };
        match *ty {
            Type::Bits(_, width) if self.bit_fields == BitFields::Microsoft => {
                self.push_in_unit(width.into(), layout)
            }
            Type::Bits(_, 0) => {
                let own = if self.bit_fields == BitFields::Arm { layout.align } else { 1 };
                self.align = self.align.max(own);
                self.take(self.next.next_multiple_of(bits(layout.align)), 0)
            }
            Type::Bits(_, width) => {
                let fits = self.next % bits(layout.align) + u64::from(width) <= bits(layout.bytes);
                let step = if fits || self.is_packed { 1 } else { bits(layout.align) };
                self.align = self.align.max(usual);
                self.take(self.next.next_multiple_of(step), width.into())
            }
            Type::Aligned(inner, own) if !inner.is_record() => {
                self.push_whole(Layout { align: usual.max(own), ..layout })
            }
            _ => self.push_whole(Layout { align: usual, ..layout }),
        }
    }

    /// Its size so far, without padding at the end, unless that is too large for a `Layout`.
    #[inline]
    pub(super) fn layout(&self) -> Option<Layout> {
        Some(Layout { bytes: self.end.div_ceil(8).try_into().ok()?, align: self.align })
    }

    #[inline]
    fn push_whole(&mut self, layout: Layout) -> u64 {
        let start = if self.unit.take().is_some() { self.end } else { self.next };
        self.align = self.align.max(layout.align);
        self.take(round_up(start, bits(layout.align)), bits(layout.bytes))
    }

    fn push_in_unit(&mut self, width: u64, layout: Layout) -> u64 {
        if width == 0 {
            let align = if self.unit.is_some() { layout.align } else { 1 };
            return self.push_whole(Layout { bytes: 0, align });
        }
        if self.unit != Some(layout.bytes) || self.next + width > self.end {
            self.next = self.push_whole(layout);
            self.unit = Some(layout.bytes);
        }
        self.take(self.next, width)
    }

    #[inline]
    fn take(&mut self, start: u64, bits: u64) -> u64 {
        self.next = start + bits;
        self.end = self.end.max(self.next);
        start
    }
}

/// Rounds `bit` up to a multiple of `step`. It avoids a division, which would be the slowest step
/// of laying out a member.
#[inline]
fn round_up(bit: u64, step: u64) -> u64 {
    if step.is_power_of_two() { (bit + step - 1) & !(step - 1) } else { bit.next_multiple_of(step) }
}

#[inline]
fn bits(bytes: u32) -> u64 {
    u64::from(bytes) * 8
}
