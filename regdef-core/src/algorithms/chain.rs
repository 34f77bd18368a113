//! The cheapest way to fill a stretch with spans laid end to end, for splits and copies.

use core::cmp::Reverse;
use core::iter;

/// The cost of a span that no chain may go through.
pub(crate) const UNREACHABLE: u64 = u64::MAX;

/// Something that fills `start..end`, which is not empty.
#[derive(Clone, Copy)]
pub(crate) struct Span<T> {
    pub start: u32,
    pub end: u32,
    pub cost: u64,
    pub what: T,
}

impl<T> Span<T> {
    pub fn blank(what: T) -> Self {
        Self { start: 0, end: 0, cost: 0, what }
    }
}

/// Puts `spans` in order of their starts, the longest first, and then in the order of `T`.
#[inline]
pub(crate) fn sort<T: Copy + Ord>(spans: &mut [Span<T>]) {
    spans.sort_unstable_by_key(|span| (span.start, Reverse(span.end), span.what));
}

/// Those of the sorted `spans` that start at `start`.
#[inline]
pub(crate) fn starting_at<T>(spans: &[Span<T>], start: u32) -> impl Iterator<Item = &Span<T>> {
    let is_before = |span: &Span<T>| span.start < start;
    let first = match spans.len() {
        ..=16 => spans.iter().take_while(|span| is_before(span)).count(),
        _ => spans.partition_point(is_before),
    };
    spans[first..].iter().take_while(move |span| span.start == start)
}

/// The cheapest chain of the sorted `spans` that leads from `start` to `end`. Of equally cheap
/// ones, that whose spans come first.
///
/// Each span's cost is replaced by that of the cheapest chain that starts with it.
#[inline]
pub(crate) fn cheapest<T: Copy>(
    spans: &mut [Span<T>],
    start: u32,
    end: u32,
) -> Option<impl Iterator<Item = T>> {
    #[inline(always)]
    fn best_at<T>(spans: &[Span<T>], start: u32) -> Option<&Span<T>> {
        starting_at(spans, start)
            .min_by_key(|span| span.cost)
            .filter(|span| span.cost != UNREACHABLE)
    }
    for at in (0..spans.len()).rev() {
        let rest = match spans[at].end {
            reached if reached == end => 0,
            reached => best_at(&spans[at + 1..], reached).map_or(UNREACHABLE, |next| next.cost),
        };
        spans[at].cost = spans[at].cost.saturating_add(rest);
    }
    let spans = &*spans;
    let chain = iter::successors(Some(best_at(spans, start)?), |span| best_at(spans, span.end));
    Some(chain.map(|span| span.what))
}
