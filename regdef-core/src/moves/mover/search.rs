//! The last resort: tries every order of every step that writes only what a plan may write.
//!
//! A state says which value each cell holds. The one with the fewest wrong cells is taken further
//! first, and no state twice. That finds any plan of a small request, and gives up on a large one.

use super::cells::Cell;
use super::offers::Offer;
use super::request::{Request, Role};
use crate::moves::{Place, Source, Step};
use crate::{RegisterFile, UnitSet};
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap};
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

const MOST_CELLS: usize = 256;
const MOST_ACTIONS: usize = 4096;
/// A bound on the states that are looked at, times their cells.
const MOST_WORK: usize = 1 << 22;

/// What a cell holds: the position of the cell that had it at the start, or one of these.
type Label = u16;
const JUNK: Label = u16::MAX;
/// What the cell is to have, written in a way that cannot be read back.
const SEALED: Label = u16::MAX - 1;

/// A step, on the positions of cells.
struct Action<F: RegisterFile> {
    step: Step<F>,
    carries: Vec<Carry>,
    spoils: Vec<usize>,
    is_faithful: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Carry {
    dst: usize,
    src: usize,
}

struct Node {
    labels: Vec<Label>,
    origin: Option<Origin>,
}

/// The node before, and the action that led on from it.
#[derive(Clone, Copy)]
struct Origin {
    node: usize,
    action: usize,
}

/// The least is taken further first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    wrong: usize,
    depth: usize,
    node: usize,
}

struct Space<'a, F: RegisterFile> {
    request: &'a Request<'a, F>,
    positions: BTreeMap<Cell, usize>,
    actions: Vec<Action<F>>,
}

pub(super) fn run<F: RegisterFile>(request: &Request<'_, F>) -> Option<Vec<Step<F>>> {
    let mut space = Space { request, positions: BTreeMap::new(), actions: Vec::new() };
    let mut goals = BTreeMap::new();
    for want in &request.wants {
        goals.insert(space.position(want.dst)?, space.position(request.value(want.value).at)?);
    }
    space.list_actions()?;
    for (&cell, &at) in &space.positions {
        if request.states.get(cell).role == Role::Done {
            goals.insert(at, at);
        }
    }
    let goals = Vec::from_iter((0..space.positions.len()).map(|at| goals.get(&at).copied()));
    space.has_paths(&goals).then(|| space.explore(&goals))?
}

impl<F: RegisterFile> Space<'_, F> {
    fn position(&mut self, cell: Cell) -> Option<usize> {
        let next = self.positions.len();
        Some(*self.positions.entry(cell).or_insert(next)).filter(|at| *at < MOST_CELLS)
    }

    fn list_actions(&mut self) -> Option<()> {
        let request = self.request;
        let mut free = request.scratch;
        let mut named = UnitSet::<F>::EMPTY;
        // Each row starts an operand that is no register.
        let mut rows = Vec::new();
        for transfer in request.transfers {
            for operand in [transfer.dst.into(), transfer.src] {
                match operand {
                    Source::Reg(reg) => named.insert(reg),
                    Source::Slot(slot) => rows.extend(request.grain.of_slot(slot)),
                    Source::Constant(_) => {}
                }
            }
            if let Place::Reg(reg) = transfer.dst {
                free.insert(reg);
            }
        }
        let step = request.grain.bits().div_ceil(8);
        let spare = request.spare.stack.clone().filter(|offset| offset.is_multiple_of(step));
        // Room to park every value, and as much again to align it.
        let spare = spare.take(2 * request.wants.len());
        rows.extend(spare.map(|offset| Cell::Stack { offset, bit: 0 }));
        rows.sort_unstable();
        rows.dedup();
        let srcs = request.srcs(0..request.wants.len());
        let constants = (0..srcs.len()).filter(|at| srcs[*at].is_constant()).map(|at| &srcs[at..]);
        let rows = Vec::from_iter(rows.chunks(1).chain(constants));
        named |= free;
        let regs = Vec::from_iter(request.catalogue.regs().filter(|reg| named.overlaps(*reg)));
        if regs.len() + rows.len() > MOST_CELLS {
            return None;
        }

        for entry in &request.catalogue.entries {
            let operands = |operand| {
                let others = rows.iter().flat_map(|row| request.operands(entry, operand, row, &[]));
                Vec::from_iter(others.chain(request.operands(entry, operand, &NO_ROW, &regs)))
            };
            let sources = operands(entry.by.src());
            for dst in operands(entry.by.dst()) {
                for offer in sources.iter().filter_map(|src| request.offer(entry, dst, *src)) {
                    self.add(&offer, &free)?;
                }
            }
        }
        Some(())
    }

    /// Adds `offer` if a plan may have it. Gives `None` if the search has grown too large.
    fn add(&mut self, offer: &Offer<F>, free: &UnitSet<F>) -> Option<()> {
        let request = self.request;
        let Offer { step, dsts, srcs } = offer;
        let mut written = vec![(step.dst, dsts.clone())];
        if let (true, Source::Reg(reg)) = (step.by.is_swap(), step.src) {
            written.push((Place::Reg(reg), request.grain.of_reg(reg)));
        }
        for (place, cells) in &mut written {
            cells.extend(request.spoiled_by(step, *place));
        }
        let is_legal = !dsts.iter().any(|cell| srcs.contains(cell))
            && srcs.iter().all(|cell| request.may_read(*cell))
            && written.iter().all(|(place, cells)| self.may_write(step, *place, cells, free));
        if !is_legal {
            return Some(());
        }
        let mut action = Action {
            step: *step,
            carries: Vec::new(),
            spoils: Vec::new(),
            is_faithful: !step.by.is_lossy && written.iter().all(|it| request.is_faithful(it.0)),
        };
        for cell in
            written.into_iter().flat_map(|(place, cells)| request.aliased_by(place).chain(cells))
        {
            action.spoils.push(self.position(cell)?);
        }
        for (&dst, &src) in dsts.iter().zip(srcs) {
            let dst = self.position(dst)?;
            let src = self.position(src)?;
            action.carries.push(Carry { dst, src });
            action.carries.extend(step.by.is_swap().then_some(Carry { dst: src, src: dst }));
        }
        self.actions.push(action);
        (self.actions.len() <= MOST_ACTIONS).then_some(())
    }

    fn may_write(
        &self,
        step: &Step<F>,
        place: Place<F>,
        cells: &[Cell],
        free: &UnitSet<F>,
    ) -> bool {
        let request = self.request;
        let is_ours = |cell: &Cell| {
            let role = request.states.get(*cell).role;
            matches!(role, Role::Dead | Role::Pending | Role::Done) || request.is_spare_stack(*cell)
        };
        let Place::Reg(reg) = place else { return cells.iter().all(is_ours) };
        let owners = (0..request.transfers.len()).filter_map(|transfer| request.owner(transfer));
        let scratch = crate::queries::nesting::whole_and_subs(reg);
        let mut owners = owners.chain(scratch.filter(|reg| request.is_scratch(*reg)));
        request.catalogue.traits(reg).is_variable
            && (cells.iter().all(is_ours)
                || owners.any(|owner| request.goes_with(step, place, owner, free)))
    }

    /// Whether each value could reach its goal if nothing else were in the way. Most requests that
    /// have no plan fail this, which spares the search.
    fn has_paths(&self, goals: &[Option<usize>]) -> bool {
        let carries = BTreeSet::from_iter(self.actions.iter().flat_map(|it| &it.carries).copied());
        goals.iter().enumerate().all(|(dst, goal)| {
            let mut leads_there = vec![dst];
            let mut at = 0;
            while let Some(&cell) = leads_there.get(at) {
                let into_it = Carry { dst: cell, src: 0 }..Carry { dst: cell + 1, src: 0 };
                for &Carry { src, .. } in carries.range(into_it) {
                    leads_there.extend(Some(src).filter(|src| !leads_there.contains(src)));
                }
                at += 1;
            }
            goal.is_none_or(|src| leads_there.contains(&src))
        })
    }

    /// `goals` has the label that each cell is to end with.
    fn explore(&self, goals: &[Option<usize>]) -> Option<Vec<Step<F>>> {
        let wanted = BTreeSet::from_iter(goals.iter().flatten().map(|label| *label as Label));
        let keep = |label: usize| Some(label as Label).filter(|it| wanted.contains(it));
        let start = Vec::from_iter((0..goals.len()).map(|at| keep(at).unwrap_or(JUNK)));
        let mut seen = BTreeSet::from([start.clone()]);
        let mut nodes = vec![Node { labels: start, origin: None }];
        let mut frontier =
            BinaryHeap::from([Reverse(Rank { wrong: usize::MAX, depth: 0, node: 0 })]);
        let mut work = 0;
        while let Some(Reverse(Rank { wrong, depth, node: from })) = frontier.pop() {
            if wrong == 0 {
                return Some(self.steps_to(from, &nodes));
            }
            work += self.actions.len() * goals.len();
            if work > MOST_WORK {
                return None;
            }
            for (nth, action) in self.actions.iter().enumerate() {
                let labels = action.apply(&nodes[from].labels, goals);
                let Some(wrong) = count_wrong(&labels, goals) else { continue };
                if seen.insert(labels.clone()) {
                    frontier.push(Reverse(Rank { wrong, depth: depth + 1, node: nodes.len() }));
                    nodes.push(Node { labels, origin: Some(Origin { node: from, action: nth }) });
                }
            }
        }
        None
    }

    fn steps_to(&self, last: usize, nodes: &[Node]) -> Vec<Step<F>> {
        let origins = core::iter::successors(nodes[last].origin, |it| nodes[it.node].origin);
        let mut steps = Vec::from_iter(origins.map(|origin| self.actions[origin.action].step));
        steps.reverse();
        steps
    }
}

/// A row that starts no slot and no constant.
const NO_ROW: [Cell; 1] = [Cell::Storage(0)];

impl<F: RegisterFile> Action<F> {
    fn apply(&self, before: &[Label], goals: &[Option<usize>]) -> Vec<Label> {
        let mut after = before.to_vec();
        self.spoils.iter().for_each(|cell| after[*cell] = JUNK);
        for &Carry { dst, src } in &self.carries {
            after[dst] = match before[src] {
                SEALED => JUNK,
                label if self.is_faithful => label,
                label if goals[dst] == Some(label.into()) => SEALED,
                _ => JUNK,
            };
        }
        after
    }
}

/// How many cells lack their label, or `None` if one of those labels is lost.
fn count_wrong(labels: &[Label], goals: &[Option<usize>]) -> Option<usize> {
    let goals = goals.iter().zip(labels).filter_map(|(goal, label)| Some((*goal.as_ref()?, label)));
    let mut wrong =
        goals.filter(|(goal, label)| **label != SEALED && usize::from(**label) != *goal);
    wrong.try_fold(0, |count, (goal, _)| labels.contains(&(goal as Label)).then_some(count + 1))
}
