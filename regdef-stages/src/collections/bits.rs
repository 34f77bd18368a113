//! Bit sets in words of 32, so that an `Interner` or a table can hold them.

use super::Run;

/// An empty set with room for `count` bits.
pub(crate) fn empty(count: usize) -> Vec<u32> {
    vec![0; count.div_ceil(32)]
}

#[inline(always)]
pub(crate) fn set(words: &mut [u32], bit: usize) {
    words[bit / 32] |= 1 << (bit % 32);
}

#[inline(always)]
pub(crate) fn has(words: &[u32], bit: usize) -> bool {
    words[bit / 32] >> (bit % 32) & 1 != 0
}

/// Writes what `a` and `b` have in common to `shared`, and tells whether that is anything.
#[inline(always)]
pub(crate) fn intersect(a: &[u32], b: &[u32], shared: &mut [u32]) -> bool {
    let mut any = 0;
    let mut at = 0;
    while at < a.len() {
        shared[at] = a[at] & b[at];
        any |= shared[at];
        at += 1;
    }
    any != 0
}

/// Visits the bits that are set, lowest first.
pub(crate) fn for_each(words: &[u32], mut visit: impl FnMut(usize)) {
    let mut at = 0;
    while at < words.len() {
        let mut word = words[at];
        while word != 0 {
            visit(32 * at + word.trailing_zeros() as usize);
            word &= word - 1;
        }
        at += 1;
    }
}

/// The bits of `run` in the word `at`, which it reaches.
#[inline(always)]
fn mask(run: Run, at: u32) -> u32 {
    let from_start = if run.start > 32 * at { u32::MAX << (run.start % 32) } else { u32::MAX };
    if run.end < 32 * (at + 1) { from_start & !(u32::MAX << (run.end % 32)) } else { from_start }
}

pub(crate) fn set_run(words: &mut [u32], run: Run) {
    let mut at = run.start / 32;
    while 32 * at < run.end {
        words[at as usize] |= mask(run, at);
        at += 1;
    }
}

pub(crate) fn has_run(words: &[u32], run: Run) -> bool {
    let mut at = run.start / 32;
    while 32 * at < run.end && mask(run, at) & !words[at as usize] == 0 {
        at += 1;
    }
    32 * at >= run.end
}
