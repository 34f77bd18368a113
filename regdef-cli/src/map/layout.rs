//! Places each register as a bar over its storage.
//!
//! A *bank* is a set of registers that are joined through their parts and views. Its storage is cut
//! into *columns* wherever a register starts or ends. A *row* holds its views, or its registers of
//! one width, on as many *tracks* as it takes for no two bars to touch.

use crate::ids::IdVec;
use regdef_compiler::runtime::Reg;
use regdef_core::prelude::*;
use regdef_core::views::View;
use serde::{Serialize, Serializer};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

#[derive(Serialize)]
pub struct Bank {
    /// The width of each column, in bits.
    columns: Vec<u32>,
    /// The views first, and then the narrowest registers.
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    /// `None` for views, whose widths say little about the bits that they have.
    bits: Option<u32>,
    /// Whether its registers skip columns.
    scattered: bool,
    tracks: Vec<Vec<Bar>>,
}

struct Bar {
    reg: Reg,
    /// The columns that it covers, from left to right. There is at least one.
    stretches: Vec<Range<usize>>,
}

/// As `[id, [[start, end], ..]]`, since names would make up most of the page.
impl Serialize for Bar {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stretches: Vec<_> = self.stretches.iter().map(|it| [it.start, it.end]).collect();
        (self.reg.id(), stretches).serialize(serializer)
    }
}

/// The banks of the loaded file, in the order of their first registers.
pub fn banks() -> Vec<Bank> {
    // Each register points to an earlier one of its bank, and the first to itself.
    let mut leaders: IdVec<Reg, Reg> = Reg::all().iter().copied().collect();
    for reg in Reg::all() {
        let owner = View::of(*reg).map(|view| view.owner());
        for relative in reg.parts().map(|(_, part)| part).chain(owner) {
            let one = first_of(*reg, &mut leaders);
            let other = first_of(relative, &mut leaders);
            leaders[one.max(other)] = one.min(other);
        }
    }
    let mut banks = BTreeMap::<_, Vec<_>>::new();
    for reg in Reg::all() {
        banks.entry(first_of(*reg, &mut leaders)).or_default().push(*reg);
    }
    banks.values().map(|regs| bank(regs)).collect()
}

fn first_of(mut reg: Reg, leaders: &mut IdVec<Reg, Reg>) -> Reg {
    while leaders[reg] != reg {
        leaders[reg] = leaders[leaders[reg]];
        reg = leaders[reg];
    }
    reg
}

fn bank(regs: &[Reg]) -> Bank {
    let columns = Columns::under(regs);
    let mut rows = BTreeMap::<_, Vec<_>>::new();
    for reg in regs {
        let bar = columns.bar(*reg);
        let scattered = bar.stretches.len() > 1;
        let bits = View::of(*reg).is_none().then(|| reg.bits());
        rows.entry((bits, scattered)).or_default().push(bar);
    }
    let row = |((bits, scattered), bars)| Row { bits, scattered, tracks: tracks(bars) };
    Bank { columns: columns.widths, rows: rows.into_iter().map(row).collect() }
}

#[derive(Default)]
struct Columns {
    widths: Vec<u32>,
    /// How many columns lie before each address at which a register starts or ends.
    before: BTreeMap<u32, usize>,
}

impl Columns {
    fn under(regs: &[Reg]) -> Self {
        // How many more stretches start than end, at each address where any does.
        let mut changes = BTreeMap::<u32, i32>::new();
        for range in regs.iter().flat_map(|reg| reg.storage()) {
            *changes.entry(range.start).or_default() += 1;
            *changes.entry(range.end).or_default() -= 1;
        }
        let mut columns = Self::default();
        let mut open = 0;
        let mut previous = 0;
        for (address, change) in changes {
            // Addresses that belong to other banks get no column.
            if open > 0 {
                columns.widths.push(address - previous);
            }
            columns.before.insert(address, columns.widths.len());
            open += change;
            previous = address;
        }
        columns
    }

    fn bar(&self, reg: Reg) -> Bar {
        let covered = |range: Range<u32>| self.before[&range.start]..self.before[&range.end];
        let mut pieces: Vec<_> = reg.storage().map(covered).collect();
        pieces.sort_by_key(|piece| piece.start);
        let touching = pieces.chunk_by(|left, right| left.end == right.start);
        Bar { reg, stretches: touching.map(extent).collect() }
    }
}

/// From the start of the first stretch to the end of the last.
fn extent(stretches: &[Range<usize>]) -> Range<usize> {
    stretches[0].start..stretches[stretches.len() - 1].end
}

/// Where the last bar on a track ends.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TrackEnd {
    column: usize,
    track: usize,
}

/// Deals bars to the fewest tracks. A scattered bar also takes up its gaps, which a line crosses.
fn tracks(mut bars: Vec<Bar>) -> Vec<Vec<Bar>> {
    bars.sort_by_key(|bar| (bar.stretches[0].start, bar.stretches[0].end));
    let mut tracks = Vec::<Vec<Bar>>::new();
    let mut ends = BinaryHeap::new();
    for bar in bars {
        let extent = extent(&bar.stretches);
        let track = match ends.peek() {
            Some(&Reverse(TrackEnd { column, track })) if column <= extent.start => {
                ends.pop();
                track
            }
            _ => {
                tracks.push(Vec::new());
                tracks.len() - 1
            }
        };
        ends.push(Reverse(TrackEnd { column: extent.end, track }));
        tracks[track].push(bar);
    }
    tracks
}
