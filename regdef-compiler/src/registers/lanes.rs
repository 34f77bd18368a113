//! Cuts the bit positions into lanes.
//!
//! The hidden bits of a scalable register have a lane for each place where such a register lies.
//! Anything scalable has the hidden lanes of all places within it, so a tuple of scalable
//! registers has exactly the lanes of its members.

use super::{Layout, Register, SubRegs};
use crate::collections::{Run, bits};
use crate::diagnostics::{Result, Span};
use crate::limits;

pub(crate) struct Lanes {
    /// The lanes that are ranges of bits, and all lanes.
    pub counts: [usize; 2],
    pub of_form: Vec<Vec<u32>>,
    pub of_index: Vec<Vec<u32>>,
}

pub(super) fn find(
    regs: &[Register],
    layout: &Layout,
    sub_regs: &SubRegs,
    whole: Span,
) -> Result<Lanes> {
    let ranges_of = |index: &super::Index| -> Vec<Run> {
        let mut ranges: Vec<_> = index
            .map
            .iter()
            .map(|segment| Run { start: segment.address, end: segment.address + segment.len })
            .collect();
        ranges.sort_unstable();
        Run::union(&ranges, &[])
    };
    let index_ranges: Vec<_> = sub_regs.indices.iter().map(ranges_of).collect();
    let widest = regs.iter().map(|reg| reg.extent).max().unwrap_or(0);
    let edges = index_ranges.iter().flatten().flat_map(|range| [range.start, range.end]);
    let mut cuts: Vec<u32> = edges.filter(|cut| *cut < widest).chain([0, widest]).collect();
    cuts.sort_unstable();
    cuts.dedup();

    let (mut hidden, mut is_used) = (Vec::new(), vec![false; index_ranges.len()]);
    for form in &sub_regs.forms {
        let example = &regs[form.example];
        hidden.extend(example.has_hidden_bits.then_some(Run { start: 0, end: example.bits }));
        for (sub, index) in sub_regs.of(form.example).iter().zip(&form.indices) {
            is_used[*index as usize] = true;
            if regs[*sub as usize].has_hidden_bits {
                hidden.extend(&index_ranges[*index as usize]);
            }
        }
    }
    for (index, ranges) in index_ranges.iter().enumerate() {
        if sub_regs.indices[index].is_scalable && !is_used[index] {
            hidden.extend(ranges);
        }
    }
    hidden.sort_unstable();
    hidden.dedup();

    let visible = cuts.len() - 1;
    limits::LANES.check(visible + hidden.len(), whole)?;
    let mask = |ranges: &[Run], is_scalable: bool| {
        let mut words = vec![0; (visible + hidden.len()).div_ceil(32)];
        for range in ranges {
            let first = cuts.partition_point(|cut| *cut <= range.start) - 1;
            let end = cuts.partition_point(|cut| *cut < range.end).min(visible);
            (first..end).for_each(|lane| bits::set(&mut words, lane));
            for (lane, place) in hidden.iter().enumerate().take_while(|_| is_scalable) {
                if range.start <= place.start && place.end <= range.end {
                    bits::set(&mut words, visible + lane);
                }
            }
        }
        words
    };
    let of_form = sub_regs.forms.iter().map(|form| {
        let mut ranges = Vec::new();
        for segment in &layout.segments[form.example] {
            Run { start: segment.position, end: segment.position + segment.len }
                .append_to(&mut ranges);
        }
        mask(&ranges, regs[form.example].is_scalable)
    });
    let of_index = index_ranges
        .iter()
        .zip(&sub_regs.indices)
        .map(|(ranges, index)| mask(ranges, index.is_scalable));
    Ok(Lanes {
        counts: [visible, visible + hidden.len()],
        of_form: of_form.collect(),
        of_index: of_index.collect(),
    })
}
