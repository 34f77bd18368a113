//! Finds the name that a misspelled one was meant to be.

/// Longer names are not typed by hand, and comparing them costs their length squared.
const MAX_LEN: usize = 64;

/// The candidate nearest to `name`, if it is near enough for a slip. Of several, the first in
/// alphabetical order, so that the order of `candidates` does not matter.
pub(super) fn closest<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let allowed = name.len() / 3;
    candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len() <= MAX_LEN)
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= allowed)
        .map(|candidate| (distance(name.as_bytes(), candidate.as_bytes()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

/// The insertions, deletions, changes and swaps of neighbours between the two, ignoring case.
fn distance(one: &[u8], other: &[u8]) -> usize {
    let same = |i: usize, j: usize| one[i].eq_ignore_ascii_case(&other[j]);
    let mut rows = [[0u8; MAX_LEN + 1]; 3];
    for i in 0..=one.len() {
        let (row, above, two_above) = (i % 3, (i + 2) % 3, (i + 1) % 3);
        for j in 0..=other.len() {
            let mut best = (i + j) as u8;
            if i > 0 && j > 0 {
                let changed = rows[above][j - 1] + u8::from(!same(i - 1, j - 1));
                best = changed.min(rows[above][j] + 1).min(rows[row][j - 1] + 1);
            }
            if i > 1 && j > 1 && same(i - 1, j - 2) && same(i - 2, j - 1) {
                best = best.min(rows[two_above][j - 2] + 1);
            }
            rows[row][j] = best;
        }
    }
    rows[one.len() % 3][other.len()].into()
}
