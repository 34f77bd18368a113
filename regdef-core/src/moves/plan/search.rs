//! The last resort: tries every order of every step that writes only what a plan may write.
//!
//! Storage is cut into bytes, or into bits if it must be, and a state says what each such cell
//! holds. The state with the fewest wrong cells is taken further first, and none twice. That finds
//! any plan of a small request in plain registers, and gives up on a large one.

use super::piece::{Layout, Piece, Role, ones};
use super::select::extends;
use super::{Action, Client, Form, Planner};
use crate::moves::effects::{any_above, changes, has_above};
use crate::moves::{Place, Side, Slot, Source};
use crate::queries::nesting::{has_declared_alias, share_low_bits, whole_and_subs};
use crate::{Register, RegisterClass, RegisterFile};
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap};
use alloc::vec::Vec;
use core::cmp::Reverse;

const MOST_CELLS: usize = 512;
const MOST_MOVES: usize = 4096;
/// A bound on the states that are looked at, times their cells.
const MOST_WORK: usize = 1 << 22;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cell {
    /// The storage at this bit address.
    Storage(u32),
    Stack(u64),
    Constant(u8),
    /// The bits above the destination of this copy. They are right if this holds the constant 0.
    Extension(u32),
}

/// The position of a cell. A state has for each the one whose first value it holds, or one of these.
type Label = u16;
const JUNK: Label = u16::MAX;
/// What the cell is to have, written in a way that cannot be read back.
const SEALED: Label = u16::MAX - 1;

/// For some cells, the label that each is to end with.
type Goals = BTreeMap<Label, Label>;
/// Positions among the moves.
type Path = Vec<usize>;

/// A step, on the positions of cells.
struct Move<F: RegisterFile> {
    action: Action<F>,
    /// These must be as they were at the start.
    reads: Vec<Label>,
    spoils: Vec<Label>,
    /// Each destination, and its source.
    carries: Vec<(Label, Label)>,
    is_readable: bool,
}

struct Cells {
    /// The width of each.
    grain: usize,
    positions: BTreeMap<Cell, Label>,
}

impl Cells {
    fn position(&mut self, cell: Cell) -> Label {
        let next = self.positions.len() as Label;
        *self.positions.entry(cell).or_insert(next)
    }

    /// The cells of the low `bits` bits of `operand`.
    fn of<F: RegisterFile>(&mut self, operand: Source<F>, bits: u32) -> Vec<Label> {
        let mut addresses = operand.reg().into_iter().flat_map(Register::storage).flatten();
        let (grain, mask) = (self.grain, ones(self.grain as u32));
        let cells = (0..bits).filter_map(|at| match operand {
            Source::Reg(_) => addresses.next().map(Cell::Storage),
            Source::Slot(slot) => Some(Cell::Stack(8 * u64::from(slot.offset) + u64::from(at))),
            Source::Constant(all) => Some(Cell::Constant((all.unbounded_shr(at) & mask) as u8)),
        });
        cells.step_by(grain).map(|cell| self.position(cell)).collect()
    }

    /// The cells that say that the destination of `copy` is extended, if it must be.
    fn extension<F: RegisterFile>(&mut self, copy: &Piece<F>) -> Option<(Label, Label)> {
        copy.dst.reg().filter(|dst| copy.must_extend && has_above(*dst))?;
        Some((self.position(Cell::Extension(copy.origin)), self.position(Cell::Constant(0))))
    }
}

impl<F: RegisterFile, C: Client<F>> Planner<'_, F, C> {
    /// Gives the client a plan of `forms` on the `named` registers, if it finds one.
    pub fn search(&mut self, forms: &[Form<F>], named: &[F::Reg]) -> Option<()> {
        let (request, room) = (self.request, self.room());
        let mut near = room.dsts | room.scratch;
        near.extend(request.iter().filter_map(|copy| copy.src.reg()));
        let regs = Vec::from_iter(named.iter().copied().filter(|reg| near.overlaps(*reg)));
        let bits = request.iter().map(|copy| copy.bits as usize).sum::<usize>();
        let has_alias = |copy: &Piece<F>| copy.src.reg().is_some_and(has_declared_alias);
        let is_plain = request.iter().all(|copy| copy.layout == Layout::Low && !has_alias(copy));
        if regs.len() + bits / 8 > MOST_CELLS / 2 || !is_plain {
            return None;
        }
        let edges = regs.iter().flat_map(|reg| reg.storage()).flat_map(|run| [run.start, run.end]);
        let widths = forms.iter().map(|form| form.bits).chain(request.iter().map(|copy| copy.bits));
        let grain = if edges.chain(widths).all(|edge| edge.is_multiple_of(8)) { 8 } else { 1 };
        let cells = &mut Cells { grain, positions: BTreeMap::new() };
        let mut moves = Vec::new();
        let is_direct =
            |form: &Form<F>| !(form.is_spread || form.has_scalable_slot || form.by.is_indirect());
        for form in forms.iter().filter(|form| is_direct(form)) {
            let [dsts, srcs] = self.operands(form, &regs, bits.div_ceil(4));
            for dst in dsts.into_iter().filter_map(Source::place) {
                let actions = srcs.iter().map(|&src| Action { dst, src, by: form.id });
                moves.extend(actions.filter_map(|action| self.model(form, action, cells)));
                if moves.len() > MOST_MOVES || cells.positions.len() > MOST_CELLS {
                    return None;
                }
            }
        }

        let (mut goals, mut extended) = (BTreeMap::new(), Vec::new());
        for copy in request {
            let [dsts, srcs] = [copy.dst.into(), copy.src].map(|side| cells.of(side, copy.bits));
            goals.extend(dsts.into_iter().zip(srcs).chain(cells.extension(copy)));
            extended.extend(cells.extension(copy).filter(|_| copy.is_done()));
        }
        let reads = moves.iter().flat_map(|step| &step.reads);
        let needed = BTreeSet::from_iter(goals.values().chain(reads).copied());
        let labels = 0..cells.positions.len() as Label;
        let mut start = Vec::from_iter(labels.map(|at| *needed.get(&at).unwrap_or(&JUNK)));
        for (at, label) in extended {
            start[usize::from(at)] = label;
        }
        for nth in explore(start, &goals, &moves)? {
            self.client.emit(moves[nth].action);
        }
        Some(())
    }

    /// What `form` may write and what it may read, of `regs`, the request's slots and constants, and
    /// `size` bytes of the stack.
    fn operands(&self, form: &Form<F>, regs: &[F::Reg], size: usize) -> [Vec<Source<F>>; 2] {
        let bytes = |operand| match operand {
            Source::<F>::Slot(slot) => slot.offset..slot.offset + slot.bytes.min(MOST_CELLS as u32),
            _ => 0..0,
        };
        let (request, len) = (self.request, form.bits.div_ceil(8));
        let is_read = |byte: Slot| request.iter().any(|copy| copy.is_changed_by(byte.into()));
        let spare = self.client.spare().stack.filter(|at| !is_read(Slot::new(*at, 1)));
        let spare = spare.take(size.max(len as usize));
        let dsts = request.iter().flat_map(|copy| bytes(copy.dst.into()));
        let mut stack = BTreeSet::from_iter(dsts.chain(spare));
        [(form.by.dst(), true), (form.by.src(), form.by.is_swap())].map(|(side, is_written)| {
            stack.extend(request.iter().filter(|_| !is_written).flat_map(|copy| bytes(copy.src)));
            let is_taken = |reg: &F::Reg| form.by.takes(side, *reg) && reg.bits() >= form.bits;
            let taken = regs.iter().copied().filter(is_taken);
            let taken = taken.filter(|reg| !is_written || self.may_write(form, *reg));
            let mut operands = Vec::from_iter(taken.map(Source::Reg));
            for &at in stack.iter().filter(|at| side == Side::Slot && form.by.reaches(**at)) {
                let is_named = (0..len).all(|byte| stack.contains(&at.wrapping_add(byte)));
                if is_named {
                    operands.push(Source::Slot(Slot::new(at, len)));
                }
            }
            for copy in request.iter().filter(|_| side == Side::Constant) {
                let Source::Constant(all) = copy.src else { continue };
                let parts = (0..copy.bits)
                    .step_by(form.bits.min(8) as usize)
                    .map(|at| all.unbounded_shr(at));
                let parts = parts.map(|part| part & ones(form.bits));
                operands
                    .extend(parts.filter(|part| form.by.can_write(*part)).map(Source::Constant));
            }
            operands
        })
    }

    fn may_write(&self, form: &Form<F>, reg: F::Reg) -> bool {
        let room = self.room();
        let scratch = whole_and_subs(reg).filter(|sub| !room.taken.overlaps(*sub));
        let temporary = |sub: F::Reg| Piece::blank().stopping_in(sub.into(), false);
        let mut owners = self.request.iter().copied().chain(scratch.map(temporary));
        let is_harmless = |piece: Piece<F>| {
            (piece.role == Role::Temporary || piece.owner.is_some_and(|dst| dst.overlaps(reg)))
                && self.is_harmless(form, reg, &piece, &room.dsts)
        };
        !reg.is_constant() && !has_declared_alias(reg) && owners.any(is_harmless)
    }

    /// What `action` does to the cells, unless no plan may have it.
    fn model(&self, form: &Form<F>, action: Action<F>, cells: &mut Cells) -> Option<Move<F>> {
        let Action { dst, src, .. } = action;
        let (by, piece) = (&form.by, Piece::new(dst, src, form.bits));
        if piece.overlaps_itself() || src.reg().is_some_and(|src| by.needs_extension(src)) {
            return None;
        }
        let reads = self.client.reads(form).iter().filter(|reg| self.room().dsts.overlaps(**reg));
        let reads = reads.flat_map(|reg| cells.of::<F>((*reg).into(), reg.bits())).collect();
        let (spoils, carries) = (Vec::new(), Vec::new());
        let mut step = Move { action, reads, spoils, carries, is_readable: !by.is_lossy() };
        let back = src.place().filter(|_| by.is_swap()).map(|src| (src, dst.into()));
        for (dst, src) in [(dst, src)].into_iter().chain(back) {
            let dsts = cells.of(dst.into(), form.bits);
            step.carries.extend(dsts.into_iter().zip(cells.of(src, form.bits)));
            let Place::Reg(written) = dst else { continue };
            step.is_readable &= self.client.facts(written).is_writable;
            let spoiled = by.spoils().and_then(|class| class.starting_at(written));
            let mut lost = Vec::from_iter(spoiled.into_iter().chain([written]));
            any_above(lost[0], &mut |_, above| {
                lost.push(above.holder);
                false
            });
            for &reg in &lost {
                step.spoils.extend(cells.of::<F>(reg.into(), reg.bits()));
            }
            for (copy, own) in self.request.iter().filter_map(|copy| Some((copy, copy.dst.reg()?)))
            {
                let Some((at, zero)) = cells.extension(copy) else { continue };
                let is_low = share_low_bits(written, own, copy.bits);
                if is_low && extends(form, written, Slot::new(0, 0).into(), copy) {
                    step.carries.push((at, zero));
                } else if lost.iter().any(|reg| changes(own, *reg)) {
                    step.spoils.push(at);
                }
            }
        }
        Some(step)
    }
}

fn explore<F: RegisterFile>(start: Vec<Label>, goals: &Goals, moves: &[Move<F>]) -> Option<Path> {
    // Most requests that have no plan have a value that could not arrive with nothing in its way.
    let carries = BTreeSet::from_iter(moves.iter().flat_map(|step| &step.carries).copied());
    for (&dst, goal) in goals {
        let (mut reached, mut open) = (BTreeSet::from([dst]), Vec::from([dst]));
        while let Some(cell) = open.pop() {
            let srcs = carries.range((cell, 0)..=(cell, JUNK)).map(|(_, src)| *src);
            open.extend(srcs.filter(|src| reached.insert(*src)));
        }
        reached.iter().find(|at| start[usize::from(**at)] == *goal)?;
    }
    // How many cells lack their label, unless one of those labels is lost.
    let count_wrong = |labels: &[Label]| {
        let held = goals.iter().map(|(at, goal)| (labels[usize::from(*at)], goal));
        let mut wrong = held.filter(|(label, goal)| ![SEALED, **goal].contains(label));
        wrong.try_fold(0, |count, (_, goal)| labels.contains(goal).then_some(count + 1))
    };
    let turns = MOST_WORK / (moves.len() * start.len()).max(1);
    let mut seen = BTreeSet::from([start.clone()]);
    let mut open = BinaryHeap::from([Reverse((count_wrong(&start)?, 0, Vec::new(), start))]);
    for _ in 0..turns {
        let Reverse((wrong, _, path, before)) = open.pop()?;
        if wrong == 0 {
            return Some(path);
        }
        let serves = |step: &Move<F>| step.reads.iter().all(|at| before[usize::from(*at)] == *at);
        for (nth, step) in moves.iter().enumerate().filter(|(_, step)| serves(step)) {
            let mut after = before.clone();
            for &at in &step.spoils {
                after[usize::from(at)] = JUNK;
            }
            for &(dst, src) in &step.carries {
                after[usize::from(dst)] = match before[usize::from(src)] {
                    label if step.is_readable && label != SEALED => label,
                    label if goals.get(&dst) == Some(&label) => SEALED,
                    _ => JUNK,
                };
            }
            if let Some(wrong) = count_wrong(&after).filter(|_| seen.insert(after.clone())) {
                open.push(Reverse((wrong, path.len(), [&path[..], &[nth]].concat(), after)));
            }
        }
    }
    None
}
