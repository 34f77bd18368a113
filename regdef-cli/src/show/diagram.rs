//! Draws where parts and views lie: a line for each, with a bar over the bits of the whole.

use super::{name, runs};
use crate::phrases::bit_ranges;
use crate::sheet::Sheet;
use crate::source::Opened;
use regdef_compiler::runtime::Reg;
use regdef_core::prelude::*;
use regdef_core::views::View;
use std::collections::BTreeSet;
use std::ops::Range;

const BAR_CELLS: u64 = 32;
/// The most lines for declared parts, and for views. Those that do not fit are only listed.
const MAX_PART_LINES: usize = 100;
/// The other sub-registers get lines too, if there are no more of them than this.
const MAX_SPANNING_LINES: usize = 32;

const TITLES: [&str; 4] = ["register", "index", "bits", "lowest bit first"];

/// `views` are those of `whole` and of its sub-registers.
pub(super) fn of_register(file: &Opened, whole: Reg, views: &[Reg], sheet: &mut Sheet) {
    let parts: Vec<_> = whole.parts().flat_map(|(idx, _)| idx.ranges()).collect();
    // A tuple's indices may leave gaps, so that its parts end past its width.
    let extent = parts.iter().map(|range| range.end).fold(whole.bits(), u32::max);
    let sub_line = |branch: &str, sub: Reg| {
        let idx = whole.sub_reg_index(sub)?;
        let label = format!("{branch}{}", runs::shortened(&name(sub)));
        Some(line(label, runs::shortened(&name(idx)), &idx.ranges().collect::<Vec<_>>(), extent))
    };

    let own = if file.compiled.has_own_storage(whole) { gaps(&parts, extent) } else { Vec::new() };
    let all = merged([&parts[..], &own].concat());
    let mut lines = vec![line(runs::shortened(&name(whole)), String::new(), &all, extent)];
    let mut left: BTreeSet<_> = whole.sub_regs().map(|(_, sub)| sub).collect();
    for (branch, part) in tree(whole) {
        lines.extend(sub_line(&branch, part));
        left.remove(&part);
    }
    if !own.is_empty() && !parts.is_empty() {
        lines.push(line("(its own bits)".into(), String::new(), &own, extent));
    }
    if left.len() <= MAX_SPANNING_LINES {
        lines.extend(std::mem::take(&mut left).into_iter().filter_map(|sub| sub_line("", sub)));
    }
    lines.extend(views.iter().take(MAX_PART_LINES).filter_map(|it| view_line(*it, whole, extent)));
    sheet.list("also holds", runs::of(&Vec::from_iter(left)));
    sheet.blank();
    sheet.table(TITLES, &lines);
}

pub(super) fn of_view(view: Reg, owner: Reg, sheet: &mut Sheet) {
    let extent = owner.bits();
    let all = 0..extent;
    let mut lines = vec![line(runs::shortened(&name(owner)), String::new(), &[all], extent)];
    lines.extend(view_line(view, owner, extent));
    sheet.blank();
    sheet.table(TITLES, &lines);
}

fn line(label: String, index: String, ranges: &[Range<u32>], extent: u32) -> [String; 4] {
    [label, index, bit_ranges(ranges), bar(ranges, extent)]
}

/// The line of a view of `whole`, or of one of its sub-registers.
fn view_line(reg: Reg, whole: Reg, extent: u32) -> Option<[String; 4]> {
    let view = View::of(reg)?;
    let mut ranges: Vec<_> = view.slices().map(|slice| slice.in_owner).collect();
    if view.owner() != whole {
        let places: Vec<_> = whole.sub_reg_index(view.owner())?.ranges().collect();
        ranges = ranges.iter().flat_map(|range| placed(range, &places)).collect();
    }
    Some(line(name(reg), "(view)".into(), &ranges, extent))
}

/// Where `range` of a sub-register lies in the whole, if its bits lie at `places` in turn.
fn placed(range: &Range<u32>, places: &[Range<u32>]) -> Vec<Range<u32>> {
    let mut found = Vec::new();
    let mut before = 0;
    for place in places {
        let len = place.end - place.start;
        let moved = |bit: u32| place.start + bit.saturating_sub(before).min(len);
        found.push(moved(range.start)..moved(range.end));
        before += len;
    }
    found.retain(|piece| !piece.is_empty());
    found
}

/// The parts of `whole` and their parts, depth first, each after the branch that leads to it.
fn tree(whole: Reg) -> Vec<(String, Reg)> {
    let mut lines = Vec::new();
    let mut open = vec![(String::new(), whole.parts())];
    while let Some((indent, parts)) = open.last_mut().filter(|_| lines.len() < MAX_PART_LINES) {
        let Some((_, part)) = parts.next() else {
            open.pop();
            continue;
        };
        let is_last = parts.len() == 0;
        let branch = if is_last { "└─" } else { "├─" };
        let below = if is_last { "  " } else { "│ " };
        lines.push((format!("{indent}{branch}"), part));
        let indent = format!("{indent}{below}");
        open.push((indent, part.parts()));
    }
    lines
}

/// A cell is full if `ranges` cover all of its share of `0..extent`, and shaded if they cover some.
fn bar(ranges: &[Range<u32>], extent: u32) -> String {
    // In units of a bit divided by the number of cells, every cell is `extent` wide.
    let extent = u64::from(extent);
    let scaled = |bit: u32| u64::from(bit) * BAR_CELLS;
    let cell = |at: u64| {
        let start = at * extent;
        let end = (at + 1) * extent;
        let shared = |range: &Range<u32>| {
            scaled(range.end).min(end).saturating_sub(scaled(range.start).max(start))
        };
        match ranges.iter().map(shared).sum::<u64>() {
            0 => '·',
            covered if covered == extent => '█',
            _ => '▒',
        }
    };
    (0..BAR_CELLS).map(cell).collect()
}

/// Sorts disjoint ranges, and joins those that touch.
fn merged(mut ranges: Vec<Range<u32>>) -> Vec<Range<u32>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, range| {
        let touch = range.end == next.start;
        if touch {
            range.end = next.end;
        }
        touch
    });
    ranges
}

/// What disjoint ranges leave of `0..extent`.
fn gaps(ranges: &[Range<u32>], extent: u32) -> Vec<Range<u32>> {
    let ranges = merged(ranges.to_vec());
    let starts = [0].into_iter().chain(ranges.iter().map(|range| range.end));
    let ends = ranges.iter().map(|range| range.start).chain([extent]);
    starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty()).collect()
}
