//! Finds a place for each direct part of one register, so that no two share a bit.

use super::{Layout, Place};
use crate::import::target::{Index, Part, Target};

/// Puts each part where its index says, or if it cannot lie there, in the first free place.
pub fn of_parts(parts: &[Part], target: &Target, layout: &Layout) -> Vec<Place> {
    let place_at = |part: &Part, offset| {
        let outline = &layout.outlines[part.reg];
        Place { index: part.index, bits: outline.bits, offset, is_scalable: outline.is_scalable }
    };
    // First those that can have their wish, so that no other takes their place.
    let mut settled = Vec::new();
    let mut granted = Vec::new();
    for part in parts {
        let offset = wanted_offset(&target.indices[part.index], layout.outlines[part.reg].bits);
        let place = offset.map(|offset| place_at(part, offset)).filter(|it| is_free(it, &settled));
        settled.extend(place);
        granted.push(place);
    }
    let places = parts.iter().zip(granted).map(|(part, granted)| {
        granted.unwrap_or_else(|| settle_in_first_gap(place_at(part, 0), &mut settled))
    });
    places.collect()
}

/// Where `index` puts a part of this width.
fn wanted_offset(index: &Index, bits: u64) -> Option<u64> {
    let offset = index.offset?;
    Some(match index.size {
        // The second half is the second half at any width.
        Some(size) if offset.is_multiple_of(size) => offset / size * bits,
        _ => offset,
    })
}

fn is_free(place: &Place, settled: &[Place]) -> bool {
    settled.iter().all(|other| other.end() <= place.offset || place.end() <= other.offset)
}

/// Moves `place` up from bit 0, past each settled one that it runs into.
fn settle_in_first_gap(mut place: Place, settled: &mut Vec<Place>) -> Place {
    settled.sort_by_key(|other| other.offset);
    for other in settled.iter() {
        if other.offset < place.end() {
            place.offset = other.end();
        }
    }
    settled.push(place);
    place
}

/// Closes the gaps between `places`.
pub fn pack(places: &mut [Place]) {
    let mut ascending: Vec<&mut Place> = places.iter_mut().collect();
    ascending.sort_by_key(|place| place.offset);
    let mut end = 0;
    for place in ascending {
        place.offset = end;
        end = place.end();
    }
}

/// Where the highest of `places` ends.
pub fn end(places: &[Place]) -> u64 {
    places.iter().map(Place::end).max().unwrap_or(0)
}

pub fn total_bits(places: &[Place]) -> u64 {
    places.iter().map(|place| place.bits).sum()
}
