//! The table of the ranges that each `prefix` lets the parser read.

use super::{Cells, Model, structures};
use crate::collections::{Map, Set};
use crate::declarations::ItemKind;
use regdef_core::tables::RangeTable;

/// `first, first_step, count, last - first, reg, reg_step`
type Run = [u32; 6];

impl Model<'_> {
    pub(super) fn range_table(&self) -> RangeTable<Cells> {
        let regs = &self.registers.list;
        let (mut prefixes, mut runs) = (Vec::<Cells>::new(), Vec::<Vec<Run>>::new());
        let (mut ids, mut seen_sources) = (Map::default(), Set::default());
        for (declaration, tuple) in self.declarations.tuples.iter().zip(&self.registers.tuples) {
            let Some((prefix, _)) = declaration.def.as_ref().and_then(|def| def.prefix.as_ref())
            else {
                continue;
            };
            let id = *ids.entry(prefix).or_insert(prefixes.len());
            if id == prefixes.len() {
                prefixes.push(prefix.bytes().map(u32::from).collect());
                runs.push(Vec::new());
            }
            for source in tuple.sources.iter().filter(|source| seen_sources.insert((id, *source))) {
                let members =
                    source.iter().filter(|member| regs[**member].owner.kind == ItemKind::Reg);
                members.for_each(|member| add(&mut runs[id], regs[*member].numbers, *member));
            }
            for entry in &tuple.entries {
                add(
                    &mut runs[id],
                    [regs[entry.ends[0]].numbers[0], regs[entry.ends[1]].numbers[1]],
                    entry.reg,
                );
            }
        }
        RangeTable {
            count: vec![prefixes.len() as u32],
            prefixes: structures::lists(prefixes),
            runs: structures::lists(runs.iter().map(|runs| runs.as_flattened())),
        }
    }
}

/// Adds the range from `first` to `last`, continuing the last run if it can.
fn add(runs: &mut Vec<Run>, numbers: [Option<i64>; 2], reg: usize) {
    let [Some(first), Some(last)] = numbers else { return };
    let (first, reach, reg) = (first as u32, (last - first) as u32, reg as u32);
    if let Some([start, step, count, run_reach, first_reg, reg_step]) = runs.last_mut()
        && *run_reach == reach
        && first > *start
    {
        if *count == 1 {
            (*step, *reg_step) = (first - *start, reg.wrapping_sub(*first_reg) & 0xffff);
        }
        let expected_reg = first_reg.wrapping_add(count.wrapping_mul(*reg_step)) & 0xffff;
        if u64::from(first - *start) == u64::from(*count) * u64::from(*step) && reg == expected_reg
        {
            *count += 1;
            return;
        }
    }
    runs.push([first, 1, 1, reach, reg, 0]);
}
