//! Where the bits of a register's value lie, at any scale.
//!
//! Hidden bits are kept apart from the flat state, so that no other place depends on the scale. In
//! a value, they follow the visible bits of the register whose own they are:
//!
//! ```text
//! value of Z0_Z1   Q0   hidden bits of Z0   Q1   hidden bits of Z1
//! ```

use super::Scale;
use super::storage::{first_hidden, first_squared};
use crate::Register;
use crate::queries::internals::Tables;
use crate::tables::HasTables;
use crate::views::Stretches;
use core::ops::Range;

/// Bits that are neighbours both in a value and in a machine's bytes.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub position: usize,
    pub address: usize,
    pub len: usize,
    pub kind: SpanKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SpanKind {
    Visible,
    Hidden { is_constant: bool },
}

impl Span {
    pub fn addresses(self) -> Range<usize> {
        self.address..self.address + self.len
    }

    /// Those of its bits that have one of `positions`, if any do.
    #[inline]
    pub fn within(self, positions: Range<usize>) -> Option<Self> {
        let position = self.position.max(positions.start);
        let end = (self.position + self.len).min(positions.end);
        let address = self.address + (position - self.position);
        (position < end).then(|| Self { position, address, len: end - position, ..self })
    }
}

/// Visits the spans of `reg`, lowest position first, and gives its width.
#[inline]
pub(super) fn for_each<R: Register>(reg: R, scale: Scale, visit: &mut impl FnMut(Span)) -> usize {
    if scale == Scale::ONE || !reg.is_scalable() {
        visible(reg).for_each(visit);
        return reg.bits() as usize;
    }
    Walk { scale, visit, position: 0 }.add(reg)
}

/// The position in the value of `whole` after the last bit of its `part`.
pub(super) fn end_of<R: Register>(part: R, whole: R, scale: Scale) -> usize {
    let mut last = 0;
    for_each(part, scale, &mut |span| last = span.addresses().end - 1);
    let mut end = 0;
    for_each(whole, scale, &mut |span| {
        if span.addresses().contains(&last) {
            end = span.position + (last - span.address) + 1;
        }
    });
    end
}

/// The spans of `reg` at its least size.
#[inline]
pub(super) fn visible<R: Register>(reg: R) -> impl Iterator<Item = Span> {
    Stretches::of(reg).map(|stretch| Span {
        position: stretch.position as usize,
        address: stretch.address as usize,
        len: stretch.len as usize,
        kind: SpanKind::Visible,
    })
}

struct Walk<'a> {
    scale: Scale,
    visit: &'a mut dyn FnMut(Span),
    /// That of the next bit.
    position: usize,
}

impl Walk<'_> {
    /// Visits the scalable `reg`, and gives the position after it.
    fn add<R: Register>(&mut self, reg: R) -> usize {
        let parts = reg.parts().map(|(_, part)| part).filter(|part| part.is_scalable());
        let placed = parts.map(|part| (end_of(part, reg, Scale::ONE) - part.bits() as usize, part));
        // Parts are listed as they were written, and there is no room to sort them.
        let mut done = 0;
        while let Some((start, part)) = placed.clone().filter(|(start, _)| *start >= done).min() {
            self.add_visible(reg, done..start);
            self.add(part);
            done = start + part.bits() as usize;
        }
        self.add_visible(reg, done..reg.bits() as usize);

        let table = Tables::<R::File>::storage();
        let (first, steps) = match table.is_squared(reg.id()) {
            true => (first_squared::<R::File>(self.scale), self.scale.squared_steps()),
            false => (first_hidden::<R::File>(), self.scale.steps()),
        };
        let address =
            first.saturating_add((table.hidden_starts.of(reg.id()) as usize).saturating_mul(steps));
        let len = (table.hidden_lens.of(reg.id()) as usize).saturating_mul(steps);
        let kind = SpanKind::Hidden { is_constant: reg.is_constant() };
        self.push(Span { position: 0, address, len, kind });
        self.position
    }

    /// Visits those bits of `reg` that have `positions` at its least size.
    fn add_visible<R: Register>(&mut self, reg: R, positions: Range<usize>) {
        visible(reg).filter_map(|span| span.within(positions.clone())).for_each(|it| self.push(it));
    }

    /// Visits `span` as the next, unless it is empty.
    fn push(&mut self, span: Span) {
        if span.len > 0 {
            (self.visit)(Span { position: self.position, ..span });
            self.position = self.position.saturating_add(span.len);
        }
    }
}
