//! Copies any register's value out of the bytes of a `State` or a `Machine`, and into them.

use super::Scale;
use super::spans::{self, Span, SpanKind};
use super::values::Bits;
use crate::Register;
use crate::collections::bytes::{copy_bits, fill_bits};
use crate::queries::internals::Tables;
use crate::tables::HasTables;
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
        if let Some(span) = span.within(wanted.clone()) {
            let to = span.position - wanted.start;
            copy_bits(bytes, to, storage, span.address, span.len);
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
        let Some(span) = span.within(positions.clone()) else { return };
        for_each_open_run(span, reg, spared, |Range { start, end }| {
            let from = span.position - positions.start + (start - span.address);
            let given = value.bytes.len().saturating_mul(8).saturating_sub(from).min(end - start);
            if given > 0 {
                copy_bits(storage, start, value.bytes, from, given);
            }
            fill_bits(storage, start + given, end, value.rest);
        });
    });
}

/// Visits the runs of the addresses of `span`, a span of `reg`, that are not `spared`.
#[inline]
fn for_each_open_run<R: Register>(
    span: Span,
    reg: R,
    spared: Spared,
    mut visit: impl FnMut(Range<usize>),
) {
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
