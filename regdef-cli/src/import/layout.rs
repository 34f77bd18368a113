//! Gives every register a width and every part a position.
//!
//! TableGen does not check an index against its use, and regdef derives everything from it. So an
//! index keeps its size and offset where they can be true, and is laid out anew where they cannot.

use super::notes::Notes;
use super::target::{RegId, Target};
use super::widths::{self, Evidence};
use regdef_compiler::limits::REGISTER_BITS;
use std::collections::HashMap;

/// The width of a register of which nothing tells.
const GUESSED_BITS: u64 = 32;

/// One of TableGen's indices, at one size and offset. Each is an index of the block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub index: usize,
    pub bits: u64,
    pub offset: u64,
    pub is_scalable: bool,
}

#[derive(Clone, Default)]
pub struct Shape {
    pub bits: u64,
    /// For each part, a position in [`Layout::places`].
    pub places: Vec<usize>,
    pub has_own_storage: bool,
    /// Whether it must be declared `scalable`.
    pub has_hidden_bits: bool,
    pub is_scalable: bool,
    /// Whether there are gaps between its parts that are no storage, which only a tuple can have.
    pub has_gaps: bool,
}

pub struct Layout {
    pub shapes: Vec<Shape>,
    pub places: Vec<Place>,
}

pub fn lay_out(target: &Target, notes: &mut Notes) -> Result<Layout, String> {
    let regs = &target.regs;
    let evidence = widths::find(target);
    let mut may_have_gaps: Vec<bool> =
        regs.iter().map(|reg| reg.aliases.is_empty() && !reg.is_constant).collect();
    regs.iter().flat_map(|reg| &reg.parts).for_each(|part| may_have_gaps[part.reg] = false);

    let mut layout = Layout { shapes: vec![Shape::default(); regs.len()], places: Vec::new() };
    let mut place_ids = HashMap::new();
    for &id in &target.parts_first {
        if regs[id].parts.is_empty() && evidence[id].bits.is_none() {
            let cause =
                format!("no class or index gives a width, so {GUESSED_BITS} bits is a guess for");
            notes.add(&cause, &regs[id].name);
        }
        let (mut shape, places) = layout.shape(target, id, evidence[id], may_have_gaps[id]);
        if shape.bits > REGISTER_BITS.max as u64 {
            return Err(format!("`{}` is past the limit of {REGISTER_BITS}", regs[id].name));
        }
        for place in places {
            shape.places.push(*place_ids.entry(place).or_insert_with(|| {
                layout.places.push(place);
                layout.places.len() - 1
            }));
        }
        layout.shapes[id] = shape;
    }
    Ok(layout)
}

impl Place {
    fn end(&self) -> u64 {
        self.offset + self.bits
    }
}

impl Layout {
    /// The shape of a register whose parts have theirs, and the places of those.
    fn shape(
        &self,
        target: &Target,
        id: RegId,
        evidence: Evidence,
        may_have_gaps: bool,
    ) -> (Shape, Vec<Place>) {
        let reg = &target.regs[id];
        let mut places = self.place_parts(target, id);
        let sum: u64 = places.iter().map(|place| place.bits).sum();
        let end = |places: &[Place]| places.iter().map(Place::end).max().unwrap_or(0);
        let wanted = match evidence.bits {
            None if places.is_empty() => GUESSED_BITS,
            bits => bits.unwrap_or(0),
        };
        let wanted = wanted.max(reg.artificial_end.unwrap_or(0));

        // One part covers a register only if it is as wide, whatever the register claims.
        let may_be_covered = reg.artificial_end.is_none() && places.len() > 1;
        // A list of registers is no wider than they are, though it may not say that it is covered.
        let is_list = || wanted <= sum && reg.name == target.joined_name(&reg.parts);
        let is_covered = may_be_covered && (reg.is_covered || is_list());
        let must_pack = match is_covered {
            true => !may_have_gaps || places.iter().all(|place| place.offset > 0),
            false => sum <= wanted && wanted < end(&places),
        };
        if must_pack {
            pack(&mut places);
        }
        let bits = if is_covered { sum } else { wanted.max(end(&places)) };

        let has_scalable_part = places.iter().any(|place| place.is_scalable);
        // An artificial part for which there is no room stands for bits past the minimum size.
        let hides_a_part = reg.artificial_end.is_some() && places.len() == 1 && bits == sum;
        let has_hidden_bits =
            hides_a_part || evidence.is_scalable && !is_covered && !has_scalable_part;
        let shape = Shape {
            bits,
            places: Vec::new(),
            has_own_storage: bits > sum || has_hidden_bits,
            has_hidden_bits,
            is_scalable: has_hidden_bits || has_scalable_part,
            has_gaps: end(&places) > bits,
        };
        (shape, places)
    }

    /// Puts each part where its index says, or if it cannot lie there, in the first free place.
    fn place_parts(&self, target: &Target, id: RegId) -> Vec<Place> {
        let (mut places, mut settled, mut homeless) = (Vec::new(), Vec::<Place>::new(), Vec::new());
        for (at, part) in target.regs[id].parts.iter().enumerate() {
            let Shape { bits, is_scalable, .. } = self.shapes[part.reg];
            let index = &target.indices[part.index];
            // The second half is the second half at any width.
            let offset = index.offset.map(|offset| match index.size {
                Some(size) if offset.is_multiple_of(size) => offset / size * bits,
                _ => offset,
            });
            let place = Place { index: part.index, bits, offset: offset.unwrap_or(0), is_scalable };
            let is_clear =
                |other: &Place| other.end() <= place.offset || place.end() <= other.offset;
            if offset.is_some() && settled.iter().all(is_clear) {
                settled.push(place);
            } else {
                homeless.push(at);
            }
            places.push(place);
        }
        for at in homeless {
            let place = &mut places[at];
            place.offset = 0;
            settled.sort_by_key(|other| other.offset);
            for other in &settled {
                if other.offset < place.end() {
                    place.offset = other.end();
                }
            }
            settled.push(*place);
        }
        places
    }
}

/// Closes the gaps between `places`.
fn pack(places: &mut [Place]) {
    let mut ascending: Vec<&mut Place> = places.iter_mut().collect();
    ascending.sort_by_key(|place| place.offset);
    let mut end = 0;
    for place in ascending {
        place.offset = end;
        end = place.end();
    }
}
