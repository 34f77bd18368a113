//! Adds the units of alias pairs, and finds what each register overlaps.

use super::{Layout, SubRegs};
use crate::collections::Run;
use crate::diagnostics::{Result, Span};
use crate::ids::{IdVec, RegId};
use crate::limits;
use crate::session::Session;

/// A union of two lists of runs, and each run in it.
const UNION_STEPS: usize = 20;
const RUN_STEPS: usize = 5;
/// Each run in a union that is kept as a list of its own.
const KEPT_RUN_STEPS: usize = 8;
/// Noting that one register has one unit.
const HOLDING_STEPS: usize = 2;

pub(crate) struct Overlap {
    /// The declared alias pairs. Their units follow those of the layout, in this order.
    pub pairs: Vec<[RegId; 2]>,
    /// All of each register's units.
    pub units: IdVec<RegId, Vec<Run>>,
    /// The ids of the registers that each one overlaps, itself included.
    pub overlapping: IdVec<RegId, Vec<Run>>,
}

type Spend<'a> = &'a dyn Fn(usize) -> Result<()>;

pub(super) fn find(
    pairs: Vec<[RegId; 2]>,
    layout: &Layout,
    sub_regs: &SubRegs,
    whole: Span,
    session: &Session,
) -> Result<Overlap> {
    let spend = |steps| session.spend(steps, whole);
    let unit_count = layout.unit_count as usize + pairs.len();
    limits::UNITS.check(unit_count, whole)?;
    let mut units = layout.units.clone();
    if !pairs.is_empty() {
        add_alias_units(&mut units, &pairs, layout, sub_regs, &spend)?;
    }
    let mut holders = Holders::new(&units, unit_count, &spend)?;
    let overlapping = units.iter().map(|runs| holders.of_any(runs)).collect::<Result<_>>()?;
    Ok(Overlap { pairs, units, overlapping })
}

/// Gives the unit of each pair to its two registers, and to those that hold them.
fn add_alias_units(
    units: &mut IdVec<RegId, Vec<Run>>,
    pairs: &[[RegId; 2]],
    layout: &Layout,
    sub_regs: &SubRegs,
    spend: Spend<'_>,
) -> Result<()> {
    let mut own = units.map(|_| Vec::new());
    for (unit, pair) in (layout.unit_count..).zip(pairs) {
        pair.iter().for_each(|reg| Run::of(unit).append_to(&mut own[*reg]));
    }
    for reg in units.ids() {
        for &aliased in sub_regs.of(reg).iter().chain([&reg]).filter(|it| !own[**it].is_empty()) {
            spend(UNION_STEPS + RUN_STEPS * units[reg].len())?;
            units[reg] = Run::union(&units[reg], &own[aliased]);
        }
    }
    Ok(())
}

/// Tells which registers have any unit of a run, by the union of just two lists.
struct Holders<'a> {
    /// `levels[k][u]` lists who has any of the 2^k units from `u` on. A level is made when needed.
    levels: Vec<Vec<Vec<Run>>>,
    spend: Spend<'a>,
}

impl<'a> Holders<'a> {
    fn new(units: &IdVec<RegId, Vec<Run>>, unit_count: usize, spend: Spend<'a>) -> Result<Self> {
        let mut of_unit = vec![Vec::new(); unit_count];
        for (reg, runs) in units.entries() {
            for run in runs {
                spend(HOLDING_STEPS * run.len() as usize)?;
                let mut lists = &mut of_unit[run.positions()];
                while let [list, rest @ ..] = lists {
                    Run::of(reg.0).append_to(list);
                    lists = rest;
                }
            }
        }
        Ok(Self { levels: vec![of_unit], spend })
    }

    /// The registers that have any unit of `runs`.
    fn of_any(&mut self, runs: &[Run]) -> Result<Vec<Run>> {
        let mut found = Vec::new();
        for run in runs {
            let level = run.len().ilog2() as usize;
            while self.levels.len() <= level {
                self.add_level()?;
            }
            let from_start = &self.levels[level][run.start as usize];
            let up_to_end = &self.levels[level][run.end as usize - (1 << level)];
            (self.spend)(RUN_STEPS * (found.len() + from_start.len() + up_to_end.len()))?;
            let is_one_list = run.len() == 1 << level;
            let more =
                if is_one_list { from_start.clone() } else { Run::union(from_start, up_to_end) };
            found = if found.is_empty() { more } else { Run::union(&found, &more) };
        }
        Ok(found)
    }

    fn add_level(&mut self) -> Result<()> {
        let top = self.levels.len() - 1;
        let below = &self.levels[top];
        (self.spend)(below.iter().map(|list| UNION_STEPS + KEPT_RUN_STEPS * list.len()).sum())?;
        let halves = below.iter().zip(&below[1 << top..]);
        self.levels.push(halves.map(|(low, high)| Run::union(low, high)).collect());
        Ok(())
    }
}
