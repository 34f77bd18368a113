//! Copies any register's value out of the bytes of a `State` or a `Machine`, and into them.

use super::Scale;
use super::spans::{self, Span, SpanKind};
use super::values::Bits;
use crate::Register;
use crate::collections::bytes::copy_bits;
use crate::queries::internals::Tables;
use crate::tables::fill_bits;
use crate::tables::{HasTables, StandIn};
use core::ops::Range;

/// Which bits a write leaves alone.
#[derive(Clone, Copy)]
pub(super) enum Spared {
    Nothing,
    Constant,
    /// Those that the register cannot write, which the constant ones are among.
    ReadOnly,
}

/// Fills `bytes` from the value of `reg` in `storage`, from its byte `first` on.
#[inline]
pub(super) fn read<R: Register>(
    storage: &[u8],
    reg: R,
    scale: Scale,
    first: usize,
    bytes: &mut [u8],
) {
    bytes.fill(0);
    let wanted = 8 * first..bytes.len().saturating_add(first).saturating_mul(8);
    spans::for_each(reg, scale, &mut |span| {
        let mut rest = span.within(wanted.clone());
        while let Some((piece, selected)) = take_piece::<R>(storage, &mut rest) {
            for_each_real(piece, selected, &mut |real, _| {
                copy_bits(bytes, real.position - wanted.start, storage, real.address, real.len);
            });
        }
    });
}

/// Sets those `positions` of `reg` that are not `spared`. The first gets bit 0 of `value`.
#[inline]
pub(super) fn write<R: Register>(
    storage: &mut [u8],
    reg: R,
    scale: Scale,
    positions: Range<usize>,
    value: Bits<'_>,
    spared: Spared,
) {
    spans::for_each(reg, scale, &mut |span| {
        let mut rest = span.within(positions.clone());
        while let Some((piece, selected)) = take_piece::<R>(storage, &mut rest) {
            for_each_open_run(piece, reg, spared, |open| {
                for_each_real(open, selected, &mut |real, candidate| match candidate {
                    Some(reg) => for_each_open_run(real, reg, spared, |it| {
                        put(storage, it, positions.start, value)
                    }),
                    None => put(storage, real, positions.start, value),
                });
            });
        }
    });
}

/// Gives `span` its bits of `value`, whose bit 0 is for the position `first`.
#[inline]
pub(super) fn put(storage: &mut [u8], span: Span, first: usize, value: Bits<'_>) {
    let from = span.position - first;
    let given = value.bytes.len().saturating_mul(8).saturating_sub(from).min(span.len);
    if given > 0 {
        copy_bits(storage, span.address, value.bytes, from, given);
    }
    fill_bits(storage, span.address + given, span.addresses().end, value.rest);
}

/// Where the bits of a piece of a stand-in are.
#[derive(Clone, Copy)]
struct Selected<R> {
    /// With none, they read as zero and take no write.
    reg: Option<R>,
    /// The position there of the bit at `address`.
    position: usize,
    address: usize,
}

/// Takes off `rest` as much as lies in one piece of a stand-in, or in none.
#[inline]
fn take_piece<R: Register>(
    storage: &[u8],
    rest: &mut Option<Span>,
) -> Option<(Span, Option<Selected<R>>)> {
    let (table, span) = (Tables::<R::File>::selections(), rest.take()?);
    let next = if table.is_empty() { None } else { table.stand_in_from(span.address) };
    let Some(StandIn { addresses, row, position }) = next else { return Some((span, None)) };
    let is_inside = addresses.start <= span.address;
    let end =
        span.position + (if is_inside { addresses.end } else { addresses.start } - span.address);
    *rest = span.within(end..usize::MAX);
    let selected = || Selected {
        reg: R::from_id(table.selected(row, storage)),
        position,
        address: addresses.start,
    };
    Some((span.within(0..end)?, is_inside.then(selected)))
}

/// Visits where the bits of `span` really are, with the register that was selected for them.
#[inline]
fn for_each_real<R: Register>(
    span: Span,
    selected: Option<Selected<R>>,
    visit: &mut impl FnMut(Span, Option<R>),
) {
    let Some(Selected { reg, position, address }) = selected else { return visit(span, None) };
    let Some(reg) = reg else { return };
    let start = position + (span.address - address);
    for real in spans::visible(reg).filter_map(|real| real.within(start..start + span.len)) {
        visit(Span { position: span.position + (real.position - start), ..real }, Some(reg));
    }
}

/// Visits the runs of `span`, a span of `reg`, that are not `spared`.
#[inline]
fn for_each_open_run<R: Register>(span: Span, reg: R, spared: Spared, mut visit: impl FnMut(Span)) {
    let mut visit = |Range { start, end }| {
        visit(Span {
            position: span.position + (start - span.address),
            address: start,
            len: end - start,
            ..span
        })
    };
    let table = Tables::<R::File>::behaviour();
    let addresses = span.address as u32..span.addresses().end as u32;
    let widened = |run: Range<u32>| run.start as usize..run.end as usize;
    match (span.kind, spared) {
        (_, Spared::Nothing) => visit(span.addresses()),
        (SpanKind::Hidden { is_constant: true }, _) => {}
        (SpanKind::Hidden { is_constant: false }, _) => visit(span.addresses()),
        (SpanKind::Visible, Spared::Constant) => {
            table.constant().outside(addresses).map(widened).for_each(visit)
        }
        (SpanKind::Visible, Spared::ReadOnly) => {
            let read_only = table.read_only(reg.id());
            for unlocked in table.locked().outside(addresses) {
                read_only.outside(unlocked).map(widened).for_each(&mut visit);
            }
        }
    }
}
