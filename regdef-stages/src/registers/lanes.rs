//! Cuts the bit positions into lanes.
//!
//! The hidden bits of a scalable register have a lane for each place where such a register lies.
//! A scalable register or declared index has the hidden lanes of all places within it, so a tuple
//! of scalable registers has exactly the lanes of its members. An inferred index has only those of
//! the scalable registers that it reaches, since it may take just the fixed part of another.

use super::{Index, Layout, Register, SubRegs};
use crate::collections::{Arrange, Map, Run, bits};
use crate::diagnostics::{Result, Span};
use crate::ids::{FormId, IdVec, IndexId, RegId};
use crate::limits;

pub(crate) struct Lanes {
    /// The lanes that are ranges of bits. They come first.
    pub visible_count: usize,
    pub count: usize,
    pub of_form: IdVec<FormId, Vec<u32>>,
    pub of_index: IdVec<IndexId, Vec<u32>>,
}

/// Some ascending ranges of positions for each index.
type Ranges = IdVec<IndexId, Vec<Run>>;

/// Where the lanes lie.
struct Cutter {
    /// Where each visible lane starts, and where the last ends.
    cuts: Vec<u32>,
    /// The place of each hidden lane.
    hidden: Vec<Run>,
}

pub(super) fn find(
    regs: &IdVec<RegId, Register>,
    layout: &Layout,
    sub_regs: &SubRegs,
    whole: Span,
) -> Result<Lanes> {
    let index_ranges = sub_regs.indices.map(ranges_of);
    let cutter = Cutter {
        cuts: cuts(regs, &index_ranges),
        hidden: hidden_places(regs, sub_regs, &index_ranges),
    };
    limits::LANES.check(cutter.count(), whole)?;

    let of_form = sub_regs.forms.iter().map(|form| {
        let example = &regs[form.example];
        // A view also has the lanes of its bits that read as zero.
        let mut ranges =
            Vec::from_iter(example.view.as_ref().map(|_| Run { start: 0, end: example.bits }));
        for segment in &layout.segments[form.example] {
            segment.positions().append_to(&mut ranges);
        }
        cutter.mask(&ranges, if example.is_scalable { &ranges } else { &[] })
    });
    let scalable_ranges = scalable_ranges(regs, sub_regs, &index_ranges);
    let of_index = index_ranges.iter().zip(&scalable_ranges);
    Ok(Lanes {
        visible_count: cutter.visible_count(),
        count: cutter.count(),
        of_form: of_form.collect(),
        of_index: of_index.map(|(ranges, scalable)| cutter.mask(ranges, scalable)).collect(),
    })
}

/// The positions that `index` takes in the whole, ascending.
fn ranges_of(index: &Index) -> Vec<Run> {
    Run::merged(index.map.iter().map(|segment| segment.addresses()).collect())
}

fn cuts(regs: &IdVec<RegId, Register>, index_ranges: &Ranges) -> Vec<u32> {
    let widest = regs.iter().map(|reg| reg.extent).max().unwrap_or(0);
    let edges = index_ranges.iter().flatten().flat_map(|range| [range.start, range.end]);
    let mut cuts: Vec<u32> = edges.filter(|cut| *cut < widest).chain([0, widest]).collect();
    cuts.arrange_by(|it| *it);
    cuts.dedup();
    cuts
}

/// Each place where a register with hidden bits lies, or could lie at an index that is unused.
fn hidden_places(
    regs: &IdVec<RegId, Register>,
    sub_regs: &SubRegs,
    index_ranges: &Ranges,
) -> Vec<Run> {
    let mut places = Vec::new();
    let mut is_used = index_ranges.map(|_| false);
    for form in &sub_regs.forms {
        let example = &regs[form.example];
        places.extend(example.has_hidden_bits.then_some(Run { start: 0, end: example.bits }));
        for (sub, index) in sub_regs.of(form.example).iter().zip(&form.indices) {
            is_used[*index] = true;
            if regs[*sub].has_hidden_bits {
                places.extend(&index_ranges[*index]);
            }
        }
    }
    for (index, ranges) in index_ranges.entries() {
        if sub_regs.indices[index].is_scalable && !is_used[index] {
            places.extend(ranges);
        }
    }
    places.arrange_by(|it| *it);
    places.dedup();
    places
}

/// For each index, those of its ranges that have hidden lanes.
fn scalable_ranges(
    regs: &IdVec<RegId, Register>,
    sub_regs: &SubRegs,
    index_ranges: &Ranges,
) -> Ranges {
    let mut found = index_ranges.map(|_| Vec::new());
    for (id, index) in sub_regs.indices.entries() {
        if index.is_scalable && !index.is_inferred {
            found[id] = index_ranges[id].clone();
        }
    }
    for form in sub_regs.forms.iter().filter(|form| regs[form.example].is_scalable) {
        let subs = sub_regs.of(form.example).iter().copied();
        let index_of: Map<_, _> = subs.zip(form.indices.iter().copied()).collect();
        for (&sub, &index) in index_of.iter().filter(|(sub, _)| regs[**sub].is_scalable) {
            let inside = sub_regs.of(sub).iter().copied().chain([sub]);
            for reached in inside.filter(|inner| regs[*inner].has_hidden_bits) {
                found[index] = Run::union(&found[index], &index_ranges[index_of[&reached]]);
            }
        }
    }
    found
}

impl Cutter {
    fn visible_count(&self) -> usize {
        self.cuts.len() - 1
    }

    fn count(&self) -> usize {
        self.visible_count() + self.hidden.len()
    }

    /// The visible lanes of `ranges`, and the hidden lanes within `scalable`.
    fn mask(&self, ranges: &[Run], scalable: &[Run]) -> Vec<u32> {
        let mut words = bits::empty(self.count());
        for range in ranges {
            let first = self.cuts.partition_point(|cut| *cut <= range.start) - 1;
            let end = self.cuts.partition_point(|cut| *cut < range.end).min(self.visible_count());
            (first..end).for_each(|lane| bits::set(&mut words, lane));
        }
        for range in scalable {
            for (lane, place) in (self.visible_count()..).zip(&self.hidden) {
                if range.start <= place.start && place.end <= range.end {
                    bits::set(&mut words, lane);
                }
            }
        }
        words
    }
}
