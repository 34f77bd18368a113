//! The table of the ranges that each `prefix` lets the parser read.

use super::{Cells, Model, id_distance, lists, only};
use crate::collections::{Distinct, Set};
use crate::declarations::Ends;
use crate::ids::{IdVec, RegId};
use regdef_tables::{RangeRun, RangeTable};

impl Model<'_> {
    pub(super) fn range_table(&self) -> RangeTable<Cells> {
        let regs = &self.registers.list;
        let mut prefixes = Distinct::<&str>::default();
        let mut runs_of_prefix = IdVec::<usize, Vec<RangeRun>>::default();
        let mut seen_sources = Set::default();
        let tuples = self.declarations.tuples.iter().zip(&self.registers.tuples);
        let prefixed = tuples.flat_map(|(declaration, tuple)| {
            declaration.def.iter().flat_map(|def| &def.prefixes).map(move |prefix| (prefix, tuple))
        });
        for (prefix, tuple) in prefixed {
            let prefix = prefixes.id(&prefix.value);
            let runs = runs_of_prefix.grown_to(prefix);
            // Each member is a range of one.
            let sources =
                tuple.sources.iter().filter(|source| seen_sources.insert((prefix, *source)));
            for &member in sources.flatten().filter(|member| !regs[**member].owner.is_tuple()) {
                add(runs, regs[member].numbers, member);
            }
            for entry in &tuple.entries {
                let first = regs[entry.ends.first].numbers.first;
                let last = regs[entry.ends.last].numbers.last;
                add(runs, Ends { first, last }, entry.reg);
            }
        }
        let bytes = |prefix: &&str| prefix.bytes().map(u32::from).collect::<Cells>();
        let cells = |runs: &Vec<RangeRun>| runs.iter().flat_map(RangeRun::cells).collect::<Cells>();
        RangeTable {
            count: only(prefixes.list.len()),
            prefixes: lists::shared(prefixes.list.iter().map(bytes)),
            runs: lists::shared(runs_of_prefix.iter().map(cells)),
        }
    }
}

/// Adds the range that `reg` has between these `numbers`, to the last run if it can.
fn add(runs: &mut Vec<RangeRun>, numbers: Ends<Option<i64>>, RegId(reg): RegId) {
    let Ends { first: Some(first), last: Some(last) } = numbers else { return };
    let reach = (last - first) as u32;
    let first = first as u32;
    if let Some(run) = runs.last_mut()
        && run.reach == reach
        && first > run.first
    {
        if run.count == 1 {
            run.first_step = first - run.first;
            run.reg_step = id_distance(run.reg, reg);
        }
        let next_first = u64::from(run.first) + u64::from(run.count) * u64::from(run.first_step);
        let next_reg = run.reg.wrapping_add(run.count.wrapping_mul(run.reg_step)) & 0xffff;
        if u64::from(first) == next_first && reg == next_reg {
            run.count += 1;
            return;
        }
    }
    runs.push(RangeRun { first, first_step: 1, count: 1, reach, reg, reg_step: 0 });
}
