//! The tables of each register's units, and of the registers that it overlaps.

use super::{Cells, Model, cells, id_distance, lists, only, wide};
use crate::collections::{Interner, Run};
use crate::ids::RegId;
use regdef_tables::{AliasTable, Lists, NONE, UnitTable};

/// Aliases are listed if a register has more than this many on average, and a run has no more.
const SHORT_RUN: usize = 4;
const MOST_LISTED: usize = 1 << 16;

impl Model<'_> {
    pub(super) fn unit_table(&self) -> UnitTable<Cells> {
        let overlap = &self.registers.overlap;
        let bit_holding_count = self.registers.layout.unit_count;
        // A mask may decide what is a sub-register, which a view never is, and which the unit of an
        // alias pair must not.
        let is_plain = |reg: RegId| {
            let end = overlap.units[reg].last().map_or(0, |run| run.end);
            self.registers.list[reg].view.is_none() && end <= bit_holding_count
        };
        let (plain, others): (Vec<_>, Vec<_>) = overlap.units.ids().partition(|reg| is_plain(*reg));
        // While patterns are interned, a last cell keeps the two sorts apart.
        let mut patterns = Interner::new();
        let mut pattern = Vec::new();
        let mut masks = Vec::new();
        let mut pattern_of = vec![0; overlap.units.len()];
        let mut add = |regs: Vec<RegId>, sort: u32| {
            for reg in regs {
                let runs = &overlap.units[reg];
                pattern.clear();
                runs.iter().for_each(|run| pattern.extend([run.start - runs[0].start, run.len()]));
                pattern.push(sort);
                let id = patterns.intern(&pattern);
                if id == masks.len() {
                    masks.push(wide(mask(runs)));
                }
                pattern_of[reg.0 as usize] = id as u32;
            }
            masks.len()
        };
        let plain_count = add(plain, 0);
        add(others, 1);
        UnitTable {
            count: only(self.registers.unit_count()),
            bit_holding_count: vec![bit_holding_count],
            firsts: overlap.units.iter().map(|runs| runs[0].start).collect(),
            pattern_of,
            plain_count: only(plain_count),
            low_masks: masks.iter().map(|[low, _]| *low).collect(),
            high_masks: masks.iter().map(|[_, high]| *high).collect(),
            patterns: lists::shared(patterns.lists().map(|pattern| &pattern[..pattern.len() - 1])),
        }
    }

    pub(super) fn alias_table(&self) -> AliasTable<Cells> {
        self.listed_aliases().unwrap_or_else(|| self.alias_runs())
    }

    fn listed_aliases(&self) -> Option<AliasTable<Cells>> {
        let mut table = AliasTable::EMPTY.map(&mut |_| Cells::new());
        let mut run_count = 0;
        for (RegId(reg), runs) in self.registers.overlap.overlapping.entries() {
            table.row_of.push(table.listed.len() as u32);
            table
                .listed
                .extend(runs.iter().flat_map(|run| run.start..run.end).filter(|id| *id != reg));
            table.listed.push(NONE.into());
            run_count += runs.len();
            if table.listed.len() > MOST_LISTED {
                return None;
            }
        }
        let count = table.listed.len() - table.row_of.len();
        let is_worthwhile =
            count > SHORT_RUN * table.row_of.len() && count <= SHORT_RUN * run_count;
        table.listed.extend([u32::from(NONE); <AliasTable>::STRIDE]);
        is_worthwhile.then_some(table)
    }

    fn alias_runs(&self) -> AliasTable<Cells> {
        // A row is its origin, and then a `PackedRun` for each run.
        let mut rows = Interner::new();
        let mut row = Vec::new();
        let row_of = cells(self.registers.overlap.overlapping.entries().map(|(reg, runs)| {
            write_alias_row(reg, runs, &mut row);
            rows.intern(&row)
        }));
        let runs = lists::shared(rows.lists().map(|row| &row[1..]));
        let packed = runs.cells.iter().map(|cell| PackedRun(*cell));
        AliasTable {
            row_of,
            origins: rows.lists().map(|row| row[0]).collect(),
            lens: cells(packed.clone().map(|run| run.len() - 1)),
            starts: Lists { cells: packed.map(PackedRun::start).collect(), ..runs },
            listed: Cells::new(),
        }
    }
}

/// `runs` as the bits of one word, from the start of the first on, or 0 if they do not fit.
fn mask(runs: &[Run]) -> u64 {
    let first = runs[0].start;
    let with = |mask: u64, run: &Run| {
        (run.end - first <= 64).then(|| mask | u64::MAX >> (64 - run.len()) << (run.start - first))
    };
    runs.iter().try_fold(0, with).unwrap_or(0)
}

/// A run of ids in one cell: its length less one, above its start.
#[derive(Clone, Copy)]
struct PackedRun(u32);

impl PackedRun {
    #[inline(always)]
    fn new(start: u32, len: u32) -> Self {
        Self((len - 1) << 16 | start)
    }

    fn start(self) -> u32 {
        self.0 & 0xffff
    }

    fn len(self) -> usize {
        1 + (self.0 >> 16) as usize
    }
}

/// Writes the row of `reg`, which overlaps the ids in `runs`.
fn write_alias_row(RegId(reg): RegId, mut runs: &[Run], row: &mut Cells) {
    let origin = runs[0].start;
    row.clear();
    row.push(id_distance(reg, origin));
    let mut push = |start: u32, end: u32| {
        if start < end {
            row.push(PackedRun::new(start - origin, end - start).0);
        }
    };
    while let [Run { start, end }, rest @ ..] = runs {
        // The register itself cuts its run in two.
        if *start <= reg && reg < *end {
            push(*start, reg);
            push(reg + 1, *end);
        } else {
            push(*start, *end);
        }
        runs = rest;
    }
}
