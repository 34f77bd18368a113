//! Cuts units where views begin and end, so that two registers still overlap exactly when they
//! share a unit.
//!
//! The bits of a unit that lie in the very same views stay together, as a *piece*. The piece that
//! is in no view comes last, and has any hidden bits.
//!
//! ```text
//! bit of FCSR   0 1 2 3 4   5 6 7   8 ... 31
//! views         FFLAGS      FRM     none
//! unit          0           1       2
//! ```

use super::{Layout, Register};
use crate::collections::{Map, Run};
use crate::diagnostics::{Result, Span};
use crate::ids::{IdVec, RegId};
use crate::limits;
use crate::session::Session;

/// Looking at one stretch for one view.
const STRETCH_STEPS: usize = 60;

/// Addresses of one unit, within which no view begins or ends.
struct Stretch {
    start: u32,
    /// The register whose own storage they are.
    owner: RegId,
    /// Equal for two stretches if they are in the same views.
    views: usize,
}

/// [`Stretch::views`] of one that is in none.
const NO_VIEWS: usize = 0;

/// Gives the views their units, and renumbers all others.
pub(super) fn cut_units(
    regs: &IdVec<RegId, Register>,
    layout: &mut Layout,
    whole: Span,
    session: &Session,
) -> Result<()> {
    if layout.views.is_empty() {
        return Ok(());
    }
    let mut stretches = stretches(layout);
    let mut label_count = NO_VIEWS;
    for &view in &layout.views {
        let mut relabelled = Map::default();
        for at in positions_in(view, layout, &stretches) {
            session.spend(STRETCH_STEPS, whole)?;
            let views = &mut stretches[at].views;
            *views = *relabelled.entry(*views).or_insert_with(|| {
                label_count += 1;
                label_count
            });
        }
    }
    let pieces = Pieces::of(&stretches, regs);
    let firsts = pieces.first_units(layout);
    limits::UNITS.check(firsts[firsts.len() - 1] as usize, whole)?;

    let units_of = |view: &RegId| {
        let units = positions_in(*view, layout, &stretches).into_iter().map(|at| {
            let Stretch { owner, views, .. } = stretches[at];
            Run::of(firsts[layout.own_unit(owner)] + pieces.numbers[&(owner, views)])
        });
        Run::merged(units.collect())
    };
    let view_units: Vec<_> = layout.views.iter().map(units_of).collect();
    for run in layout.units.iter_mut().flatten() {
        *run = Run { start: firsts[run.start as usize], end: firsts[run.end as usize] };
    }
    for (view, units) in layout.views.iter().zip(view_units) {
        layout.units[*view] = units;
    }
    layout.unit_count = firsts[firsts.len() - 1];
    layout.piece_counts = pieces.counts;
    Ok(())
}

/// All storage, by ascending address.
fn stretches(layout: &Layout) -> Vec<Stretch> {
    let segments = layout.views.iter().flat_map(|view| &layout.segments[*view]);
    let mut edges: Vec<u32> = segments.flat_map(|it| [it.address, it.addresses().end]).collect();
    edges.sort_unstable();
    edges.dedup();
    let mut stretches = Vec::new();
    for owned in &layout.owned {
        let Run { start, end } = owned.addresses;
        let later = edges[edges.partition_point(|edge| *edge <= start)..].iter();
        let starts = [start].into_iter().chain(later.copied().take_while(|edge| *edge < end));
        stretches.extend(starts.map(|start| Stretch { start, owner: owned.reg, views: NO_VIEWS }));
    }
    stretches
}

/// The positions in `stretches` of those that make up `view`.
fn positions_in(view: RegId, layout: &Layout, stretches: &[Stretch]) -> Vec<usize> {
    let position = |address| stretches.partition_point(|stretch| stretch.start < address);
    let runs = layout.segments[view].iter().map(|segment| segment.addresses());
    runs.flat_map(|run| position(run.start)..position(run.end)).collect()
}

/// The pieces of each register whose own storage is in some view.
#[derive(Default)]
struct Pieces {
    counts: Map<RegId, u32>,
    /// By owner and [`Stretch::views`], a piece's number within its owner.
    numbers: Map<(RegId, usize), u32>,
}

impl Pieces {
    fn of(stretches: &[Stretch], regs: &IdVec<RegId, Register>) -> Self {
        let mut pieces = Self::default();
        for stretch in stretches.iter().filter(|stretch| stretch.views != NO_VIEWS) {
            pieces.add(stretch.owner, stretch.views);
        }
        for &Stretch { owner, views, .. } in stretches {
            let has_rest = views == NO_VIEWS || regs[owner].has_hidden_bits;
            if has_rest && pieces.counts.contains_key(&owner) {
                pieces.add(owner, NO_VIEWS);
            }
        }
        pieces
    }

    fn add(&mut self, owner: RegId, views: usize) {
        let count = self.counts.entry(owner).or_default();
        self.numbers.entry((owner, views)).or_insert_with(|| {
            *count += 1;
            *count - 1
        });
    }

    /// For each unit so far, the first that it is cut into; and then how many there are in all.
    fn first_units(&self, layout: &Layout) -> Vec<u32> {
        let mut counts = vec![1; layout.unit_count as usize];
        for (owner, count) in &self.counts {
            counts[layout.own_unit(*owner)] = *count;
        }
        let mut firsts = vec![0];
        for count in counts {
            firsts.push(firsts[firsts.len() - 1] + count);
        }
        firsts
    }
}
