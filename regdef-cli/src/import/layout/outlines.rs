//! Decides each register's outline, from the outlines of its parts and the evidence of its width.
//!
//! A register is either *covered*, and then as wide as its parts together, or it is as wide as the
//! evidence says and owns the bits that its parts leave.

use super::widths::Evidence;
use super::{Layout, Outline, Place, PlaceId, places};
use crate::ids::IdVec;
use crate::import::target::{Reg, RegId, Target, joined_name};
use std::collections::HashMap;

/// The width of a register of which nothing tells.
pub const GUESSED_BITS: u64 = 32;

pub struct Outliner<'a> {
    target: &'a Target,
    /// The registers that have no outline yet have a width of 0.
    pub layout: Layout,
    place_ids: HashMap<Place, PlaceId>,
    may_have_gaps: IdVec<RegId, bool>,
}

impl<'a> Outliner<'a> {
    pub fn new(target: &'a Target) -> Self {
        // Only a tuple has gaps, and then it is no part. A tuple has no `aliases` or `constant`.
        let mut may_have_gaps = target.regs.map(|reg| reg.aliases.is_empty() && !reg.is_constant);
        for part in target.regs.iter().flat_map(Reg::part_regs) {
            may_have_gaps[part] = false;
        }
        let outlines = target.regs.map(|_| Outline::default());
        let layout = Layout { outlines, places: IdVec::default() };
        Self { target, layout, place_ids: HashMap::new(), may_have_gaps }
    }

    /// Outlines a register whose parts have their outlines.
    pub fn outline(&mut self, id: RegId, evidence: Evidence) -> &Outline {
        let reg = &self.target.regs[id];
        let mut places = places::of_parts(&reg.parts, self.target, &self.layout);
        let part_bits = places::total_bits(&places);
        let wanted_bits = wanted_bits(reg, evidence);
        let is_covered = self.is_covered(reg, wanted_bits, part_bits);
        let bits = match is_covered {
            true => fit_covered(&mut places, self.may_have_gaps[id]),
            false => fit_uncovered(&mut places, wanted_bits),
        };

        let has_scalable_part = places.iter().any(|place| place.is_scalable);
        // An artificial part for which there is no room stands for bits past the minimum size.
        let hides_a_part =
            reg.hints.artificial_end.is_some() && places.len() == 1 && bits == part_bits;
        let scales_by_itself = evidence.is_scalable && !is_covered && !has_scalable_part;
        // So does an alias that its parts lack, if it does not claim to be only those.
        let hides_an_alias = reg.hints.must_stay_apart && !is_covered && bits == part_bits;
        let has_hidden_bits = hides_a_part || hides_an_alias || scales_by_itself;
        self.layout.outlines[id] = Outline {
            bits,
            places: places.iter().map(|place| self.id_of(*place)).collect(),
            has_own_storage: bits > part_bits || has_hidden_bits,
            has_hidden_bits,
            is_scalable: has_hidden_bits || has_scalable_part,
            has_gaps: places::end(&places) > bits,
        };
        &self.layout.outlines[id]
    }

    fn is_covered(&self, reg: &Reg, wanted_bits: u64, part_bits: u64) -> bool {
        // One part covers a register only if it is as wide, whatever the register claims.
        if reg.parts.len() < 2 || reg.hints.artificial_end.is_some() {
            return false;
        }
        // A list of registers is no wider than they are, though it may not say that it is covered.
        let is_list = || reg.name == joined_name(&self.target.regs, &reg.parts);
        reg.hints.is_covered || wanted_bits <= part_bits && is_list()
    }

    fn id_of(&mut self, place: Place) -> PlaceId {
        *self.place_ids.entry(place).or_insert_with(|| self.layout.places.push(place))
    }
}

/// The least width that `reg` should have if it is not covered.
fn wanted_bits(reg: &Reg, evidence: Evidence) -> u64 {
    let unknown = if reg.parts.is_empty() { GUESSED_BITS } else { 0 };
    evidence.bits.unwrap_or(unknown).max(reg.hints.artificial_end.unwrap_or(0))
}

/// Gives the width. Gaps stay only between the parts of a tuple that starts at bit 0.
fn fit_covered(places: &mut [Place], may_have_gaps: bool) -> u64 {
    if !may_have_gaps || places.iter().all(|place| place.offset > 0) {
        places::pack(places);
    }
    places::total_bits(places)
}

/// Gives the width. Parts that reach past it are packed if that helps, and else it grows.
fn fit_uncovered(places: &mut [Place], wanted_bits: u64) -> u64 {
    if (places::total_bits(places)..places::end(places)).contains(&wanted_bits) {
        places::pack(places);
    }
    wanted_bits.max(places::end(places))
}
