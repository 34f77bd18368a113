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
        .map(|candidate| (distance(name, candidate), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

/// The insertions, deletions, changes and swaps of neighbours between the two, ignoring case.
fn distance(one: &str, other: &str) -> usize {
    strsim::osa_distance(&one.to_ascii_lowercase(), &other.to_ascii_lowercase())
}
