//! Places each register as a bar over its storage.
//!
//! A *bank* is a set of registers that are joined through their parts. Its storage is cut into
//! *columns* wherever a register starts or ends. A *row* holds its registers of one width, on as
//! many *tracks* as it takes for no two bars to touch.

use regdef_compiler::runtime::Reg;
use regdef_core::prelude::*;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

#[derive(Serialize)]
pub struct Bank {
    /// The width of each column, in bits.
    columns: Vec<u32>,
    /// The narrowest registers first.
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    bits: u32,
    /// Whether its registers skip columns.
    scattered: bool,
    tracks: Vec<Vec<Bar>>,
}

/// A register's id, and where each stretch of its columns starts and ends, from left to right.
#[derive(Serialize)]
struct Bar(u16, Vec<[usize; 2]>);

/// The banks of the loaded file, in the order of their first registers.
pub fn banks() -> Vec<Bank> {
    // Each register points to an earlier one of its bank, and the first to itself.
    let mut leaders: Vec<usize> = (0..Reg::count()).collect();
    for whole in Reg::all() {
        for (_, part) in whole.parts() {
            let (one, other) = (first_of(*whole, &mut leaders), first_of(part, &mut leaders));
            leaders[one.max(other)] = one.min(other);
        }
    }
    let mut banks = BTreeMap::<_, Vec<_>>::new();
    for reg in Reg::all() {
        banks.entry(first_of(*reg, &mut leaders)).or_default().push(*reg);
    }
    banks.values().map(|regs| bank(regs)).collect()
}

fn first_of(reg: Reg, leaders: &mut [usize]) -> usize {
    let mut at = usize::from(reg.id());
    while leaders[at] != at {
        leaders[at] = leaders[leaders[at]];
        at = leaders[at];
    }
    at
}

fn bank(regs: &[Reg]) -> Bank {
    // How many more stretches start than end, at each address where any does.
    let mut changes = BTreeMap::<u32, i32>::new();
    for range in regs.iter().flat_map(|reg| reg.storage()) {
        *changes.entry(range.start).or_default() += 1;
        *changes.entry(range.end).or_default() -= 1;
    }
    // Addresses that belong to other banks get no column.
    let (mut columns, mut column_at, mut open, mut previous) = (Vec::new(), BTreeMap::new(), 0, 0);
    for (address, change) in changes {
        if open > 0 {
            columns.push(address - previous);
        }
        column_at.insert(address, columns.len());
        (open, previous) = (open + change, address);
    }

    let mut rows = BTreeMap::<_, Vec<_>>::new();
    for reg in regs {
        let mut stretches: Vec<_> =
            reg.storage().map(|range| [column_at[&range.start], column_at[&range.end]]).collect();
        stretches.sort();
        let touching = stretches.chunk_by(|left, right| left[1] == right[0]);
        let joined: Vec<_> = touching.map(|run| [run[0][0], run[run.len() - 1][1]]).collect();
        rows.entry((reg.bits(), joined.len() > 1)).or_default().push(Bar(reg.id(), joined));
    }
    let row = |((bits, scattered), bars)| Row { bits, scattered, tracks: tracks(bars) };
    Bank { columns, rows: rows.into_iter().map(row).collect() }
}

/// Deals bars to the fewest tracks. A scattered bar also takes up its gaps, which a line crosses.
fn tracks(mut bars: Vec<Bar>) -> Vec<Vec<Bar>> {
    bars.sort_by_key(|Bar(_, stretches)| stretches.first().copied());
    let (mut tracks, mut ends) = (Vec::<Vec<Bar>>::new(), BinaryHeap::new());
    for bar in bars {
        let (Some(&[start, _]), Some(&[_, end])) = (bar.1.first(), bar.1.last()) else { continue };
        let track = match ends.peek() {
            Some(&Reverse((free_from, track))) if free_from <= start => {
                ends.pop();
                track
            }
            _ => {
                tracks.push(Vec::new());
                tracks.len() - 1
            }
        };
        ends.push(Reverse((end, track)));
        tracks[track].push(bar);
    }
    tracks
}
