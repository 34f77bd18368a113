//! Adds the units of alias pairs, and finds what each register overlaps.

use super::{Layout, RegId, SubRegs};
use crate::collections::Run;
use crate::diagnostics::{Result, Session, Span};
use crate::limits;

pub(crate) struct Overlap {
    /// The declared alias pairs. Their units follow those of the layout, in this order.
    pub pairs: Vec<[RegId; 2]>,
    /// All of each register's units.
    pub units: Vec<Vec<Run>>,
    /// The ids of the registers that each one overlaps, itself included.
    pub overlapping: Vec<Vec<Run>>,
}

pub(super) fn find(
    pairs: Vec<[RegId; 2]>,
    layout: &Layout,
    sub_regs: &SubRegs,
    whole: Span,
    session: &Session,
) -> Result<Overlap> {
    let unit_count = layout.unit_count as usize + pairs.len();
    limits::UNITS.check(unit_count, whole)?;
    let mut units = layout.units.clone();
    if !pairs.is_empty() {
        let mut own = vec![Vec::new(); units.len()];
        for (unit, pair) in (layout.unit_count..).zip(&pairs) {
            pair.iter()
                .for_each(|reg| Run { start: unit, end: unit + 1 }.append_to(&mut own[*reg]));
        }
        for (reg, units) in units.iter_mut().enumerate() {
            for holder in sub_regs
                .of(reg)
                .iter()
                .map(|sub| *sub as usize)
                .chain([reg])
                .filter(|holder| !own[*holder].is_empty())
            {
                session.spend(20 + 5 * units.len(), whole)?;
                *units = Run::union(units, &own[holder]);
            }
        }
    }

    let mut holders = vec![Vec::new(); unit_count];
    for (reg, runs) in (0..).zip(&units) {
        for run in runs {
            session.spend(2 * (run.end - run.start) as usize, whole)?;
            let mut lists = &mut holders[run.start as usize..run.end as usize];
            while let [list, rest @ ..] = lists {
                Run { start: reg, end: reg + 1 }.append_to(list);
                lists = rest;
            }
        }
    }

    // `levels[k][u]` lists who holds any of the 2^k units from `u`, so any run of units is the
    // union of two entries.
    let mut levels = vec![holders];
    let mut overlapping = Vec::with_capacity(units.len());
    for runs in &units {
        let mut found = Vec::new();
        for run in runs {
            let level = (run.end - run.start).ilog2() as usize;
            while levels.len() <= level {
                let (below, half) = (&levels[levels.len() - 1], 1 << (levels.len() - 1));
                session.spend(below.iter().map(|list| 20 + 8 * list.len()).sum(), whole)?;
                levels.push(
                    below
                        .iter()
                        .zip(&below[half..])
                        .map(|(low, high)| Run::union(low, high))
                        .collect(),
                );
            }
            let (low, high) = (
                &levels[level][run.start as usize],
                &levels[level][run.end as usize - (1 << level)],
            );
            session.spend(5 * (found.len() + low.len() + high.len()), whole)?;
            let more = Run::union(low, high);
            found = if found.is_empty() { more } else { Run::union(&found, &more) };
        }
        overlapping.push(found);
    }
    Ok(Overlap { pairs, units, overlapping })
}
