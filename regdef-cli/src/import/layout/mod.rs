//! Gives every register a width and every part a position.
//!
//! TableGen does not check an index against its use, and regdef derives everything from it. So an
//! index keeps its size and offset where they can be true, and is laid out anew where they cannot.
//! One `sub_hi` may thus become two *places*: bits 32..64 of a 64-bit pair, and bits 64..128 of a
//! 128-bit one.

mod guesses;
mod outlines;
mod places;
mod widths;

use super::error::Result;
use super::target::{IndexId, RegId, Target};
use crate::ids::{IdVec, id};
use crate::notes::Notes;
use outlines::Outliner;
use regdef_compiler::limits::REGISTER_BITS;

id! {
    /// One of [`Layout::places`].
    pub struct PlaceId;
}

pub struct Layout {
    pub outlines: IdVec<RegId, Outline>,
    /// No two are equal.
    pub places: IdVec<PlaceId, Place>,
}

/// One of TableGen's indices, at one size and offset. Each is an index of the block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub index: IndexId,
    pub bits: u64,
    pub offset: u64,
    pub is_scalable: bool,
}

/// Where the bits of a register lie.
#[derive(Default)]
pub struct Outline {
    pub bits: u64,
    /// The place of each part.
    pub places: Vec<PlaceId>,
    /// Whether it has bits, visible or hidden, that no part covers.
    pub has_own_storage: bool,
    /// Whether it must be declared `scalable`.
    pub has_hidden_bits: bool,
    /// Whether it or any part has hidden bits.
    pub is_scalable: bool,
    /// Whether there are gaps between its parts that are no storage, which only a tuple can have.
    pub has_gaps: bool,
}

pub fn lay_out(target: &Target, notes: &mut Notes) -> Result<Layout> {
    let evidence = widths::find(target);
    let mut outliner = Outliner::new(target);
    for &id in &target.parts_first {
        let reg = &target.regs[id];
        if outliner.outline(id, evidence[id]).bits > REGISTER_BITS.max as u64 {
            return Err(format!("`{}` is past the limit of {REGISTER_BITS}", reg.name));
        }
    }
    assert_parts_fit(target, &outliner.layout);
    guesses::note(target, &outliner.layout, &evidence, notes);
    Ok(outliner.layout)
}

impl Place {
    pub fn end(&self) -> u64 {
        self.offset + self.bits
    }

    /// Whether TableGen gives its index this size and offset.
    pub fn is_as_declared(&self, target: &Target) -> bool {
        let index = &target.indices[self.index];
        index.size == Some(self.bits) && index.offset == Some(self.offset)
    }
}

impl Layout {
    /// The place of each part of `reg`.
    pub fn places_in(&self, reg: RegId) -> impl Iterator<Item = Place> {
        self.outlines[reg].places.iter().map(|place| self.places[*place])
    }
}

fn assert_parts_fit(target: &Target, layout: &Layout) {
    for (id, reg) in target.regs.entries() {
        let name = &reg.name;
        let outline = &layout.outlines[id];
        assert!(outline.bits > 0, "{name} has no width");
        assert!(
            !(outline.has_gaps && outline.has_own_storage),
            "{name} is neither `reg` nor tuple"
        );
        let mut places: Vec<Place> = layout.places_in(id).collect();
        assert_eq!(places.len(), reg.parts.len(), "places of {name}");
        for (place, part) in places.iter().zip(reg.part_regs()) {
            let part = &layout.outlines[part];
            assert!(part.bits == place.bits && !part.has_gaps, "a part of {name} does not fit");
        }
        places.sort_by_key(|place| place.offset);
        assert!(places.is_sorted_by(|a, b| a.end() <= b.offset), "parts of {name} share bits");
    }
}
