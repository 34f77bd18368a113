//! The tables that say what each register is, and where.

use super::{Cells, Model, cells, structures, wide};
use crate::collections::{Interner, Run};
use crate::declarations::{Modal, ModeMask};
use crate::registers::{RegId, Values};
use regdef_core::tables::{
    AliasTable, Lists, Numbers, Paged, RegisterTable, StorageTable, UnitTable,
};
use std::cmp::Reverse;

/// Runs of aliases that average no more than this are listed singly. A loop for each would spend
/// its time on mispredicted exits.
const SHORT_RUN: usize = 4;

/// One of a register's numbers.
type NumberKey = fn(&Values) -> &Modal<Option<u32>>;

/// Pairs of a start and a length as one mask, or 0 if they do not fit.
fn mask(pattern: &[u32]) -> u64 {
    let with = |mask: u64, &[start, len]: &[u32; 2]| {
        (start + len <= 64).then(|| mask | u64::MAX >> (64 - len) << start)
    };
    pattern.as_chunks().0.iter().try_fold(0, with).unwrap_or(0)
}

impl Model<'_> {
    pub(super) fn register_table(&self) -> RegisterTable<Cells> {
        let mut profiles = Interner::default();
        let regs = self.registers.list.iter().zip(&self.registers.values);
        let profile_of = regs.map(|(reg, values)| {
            let [low, high] = wide(values.flags);
            profiles.intern(&[
                reg.bits,
                values.is_constant.into(),
                reg.is_scalable.into(),
                reg.has_hidden_bits.into(),
                low,
                high,
            ]) as u32
        });
        let profile_of = structures::paged(profile_of);
        let field = |range: std::ops::Range<usize>| {
            profiles.lists().flat_map(|profile| profile[range.clone()].to_vec()).collect()
        };
        let (mut costs, mask) = self.columns(|values| &values.cost);
        costs.iter_mut().flatten().for_each(|cost| *cost = cost.or(Some(0)));
        RegisterTable {
            profiles: profile_of,
            bits: field(0..1),
            constant: field(1..2),
            scalable: field(2..3),
            hidden: field(3..4),
            flags: field(4..6),
            costs: structures::paged_by_mode(&costs, mask, &self.declarations.modes),
        }
    }

    /// Each register's number in each choice of the modes that matter, and those modes.
    fn columns(&self, key: NumberKey) -> (Vec<Vec<Option<u32>>>, ModeMask) {
        let modes = &self.declarations.modes;
        let numbers: Vec<_> = self.registers.values.iter().map(key).collect();
        let mask = numbers.iter().fold(0, |mask, number| mask | number.mask());
        let column = |choice| numbers.iter().map(|number| *number.get(choice, modes)).collect();
        (modes.choices(mask).into_iter().map(column).collect(), mask)
    }

    pub(super) fn encodings(&self) -> Numbers<Cells> {
        self.numbers(|values| &values.encoding, 0..self.registers.list.len())
    }

    pub(super) fn dwarf_numbers(&self) -> Numbers<Cells> {
        let (regs, values) = (&self.registers.list, &self.registers.values);
        let mut widest_first: Vec<RegId> = (0..regs.len())
            .filter(|reg| !matches!(values[*reg].dwarf, Modal::Fixed(None)))
            .collect();
        widest_first.sort_by_key(|reg| Reverse((regs[*reg].bits, regs[*reg].is_scalable)));
        let numbers = self.numbers(|values| &values.dwarf, widest_first);
        Numbers { only_read: self.dwarf_numbers_only_read(), ..numbers }
    }

    /// For each mode, the pairs of an `also_dwarf` and its register, the widest first.
    fn dwarf_numbers_only_read(&self) -> Lists<Cells> {
        let modes = &self.declarations.modes;
        let regs = &self.registers.list;
        let values = &self.registers.values;
        let mut numbered: Vec<RegId> = (0..regs.len())
            .filter(|reg| !matches!(values[*reg].also_dwarf, Modal::Fixed(None)))
            .collect();
        numbered.sort_by_key(|reg| Reverse((regs[*reg].bits, regs[*reg].is_scalable)));
        structures::lists((0..modes.choice_count()).map(|choice| {
            let pair =
                |reg: &RegId| Some([(*values[*reg].also_dwarf.get(choice, modes))?, *reg as u32]);
            numbered.iter().filter_map(pair).flatten().collect::<Cells>()
        }))
    }

    fn numbers(
        &self,
        key: NumberKey,
        preferred_first: impl IntoIterator<Item = RegId>,
    ) -> Numbers<Cells> {
        let mut entries = Vec::new();
        for reg in preferred_first {
            let first = entries.len();
            for number in key(&self.registers.values[reg]).values() {
                if let Some(number) = number
                    && !entries[first..].contains(&(u64::from(*number), reg as u32))
                {
                    entries.push((u64::from(*number), reg as u32));
                }
            }
        }
        let (columns, mask) = self.columns(key);
        let values: Paged<Cells> =
            structures::paged_by_mode(&columns, mask, &self.declarations.modes);
        Numbers {
            values,
            by_value: structures::buckets(&entries),
            only_read: structures::lists([[]; 0]),
        }
    }

    pub(super) fn unit_table(&self) -> UnitTable<Cells> {
        let (units, bit_holding) =
            (&self.registers.overlap.units, self.registers.layout.unit_count);
        let (mut patterns, mut pattern) = (Interner::default(), Vec::new());
        let mut masks = Vec::new();
        let pattern_of = cells(units.iter().map(|runs| {
            pattern.clear();
            runs.iter()
                .for_each(|run| pattern.extend([run.start - runs[0].start, run.end - run.start]));
            // A mask also decides what is a sub-register, which the unit of an alias pair must not.
            let is_aliased = runs[runs.len() - 1].end > bit_holding;
            pattern.push(is_aliased.into());
            let id = patterns.intern(&pattern);
            if id == masks.len() {
                masks.push(wide(if is_aliased { 0 } else { mask(&pattern) }));
            }
            id
        }));
        UnitTable {
            counts: vec![bit_holding + self.registers.overlap.pairs.len() as u32, bit_holding],
            firsts: units.iter().map(|runs| runs[0].start).collect(),
            pattern_of,
            low_masks: masks.iter().map(|[low, _]| *low).collect(),
            high_masks: masks.iter().map(|[_, high]| *high).collect(),
            patterns: structures::lists(
                patterns.lists().map(|pattern| &pattern[..pattern.len() - 1]),
            ),
        }
    }

    pub(super) fn alias_table(&self) -> AliasTable<Cells> {
        // A row is its origin, and then for each run its length less one above its start.
        let (mut rows, mut row) = (Interner::default(), Vec::new());
        let mut row_of = Vec::new();
        for (reg, runs) in (0..).zip(&self.registers.overlap.overlapping) {
            let (origin, mut rest) = (runs[0].start, runs.as_slice());
            row.clear();
            row.push((origin + 0x1_0000 - reg) & 0xffff);
            let mut push = |start: u32, end: u32| {
                if start < end {
                    row.push((end - start - 1) << 16 | (start - origin));
                }
            };
            while let [Run { start, end }, tail @ ..] = rest {
                // The register itself cuts its run in two.
                if *start <= reg && reg < *end {
                    push(*start, reg);
                    push(reg + 1, *end);
                } else {
                    push(*start, *end);
                }
                rest = tail;
            }
            row_of.push(rows.intern(&row) as u32);
        }
        let entries: usize = rows.cells.iter().map(|cell| 1 + (cell >> 16) as usize).sum();
        let runs = if entries <= SHORT_RUN * rows.cells.len() {
            let singly = |cell: &u32| (cell & 0xffff..).take(1 + (cell >> 16) as usize);
            structures::lists(
                rows.lists().map(|row| row[1..].iter().flat_map(singly).collect::<Cells>()),
            )
        } else {
            structures::lists(rows.lists().map(|row| &row[1..]))
        };
        let (lens, cells) = runs.cells.iter().map(|cell| (cell >> 16, cell & 0xffff)).unzip();
        AliasTable {
            row_of,
            origins: rows.lists().map(|row| row[0]).collect(),
            starts: Lists { cells, ..runs },
            lens,
        }
    }

    pub(super) fn storage_table(&self) -> StorageTable<Cells> {
        let layout = &self.registers.layout;
        let (mut layouts, mut pairs, mut addresses) =
            (Interner::default(), Vec::<u32>::new(), Vec::new());
        let layout_of = structures::paged(layout.segments.iter().map(|segments| {
            let lowest = segments.iter().map(|segment| segment.address).min().unwrap_or(0);
            addresses.push(lowest);
            pairs.clear();
            for segment in segments {
                match &mut pairs[..] {
                    [.., start, len] if *start + *len == segment.address - lowest => {
                        *len += segment.len
                    }
                    _ => pairs.extend([segment.address - lowest, segment.len]),
                }
            }
            layouts.intern(&pairs) as u32
        }));
        StorageTable {
            bits: vec![layout.state_bits],
            addresses: structures::paged(addresses),
            layout_of,
            layouts: structures::interned(layouts),
        }
    }
}
