//! The table of how to reach each register with one load or store.

use super::{Cells, Model, wide};
use crate::collections::{Arrange, Distinct, Interner, Run};
use crate::ids::{IdVec, RegId};
use crate::registers::{Registers, Segment, Selection, Within};
use regdef_tables::Write;
use regdef_tables::{Access, Reach, WindowTable};

const MOST_BITS: u32 = 128;
/// The bytes that a window may have. Ten are an extended-precision float.
const SIZES: [u32; 6] = [1, 2, 4, 8, 10, 16];

/// How a register lies in its window. The fields are the columns of [`WindowTable`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cut {
    size: u32,
    shift: u32,
    top: u32,
    write: Write,
    reach: Reach,
    is_scalable: bool,
    present: u128,
    variable: u128,
    writable: u128,
    above: u128,
}

/// One register's window. Its `cut` is 0 if it has none.
#[derive(Clone, Copy, Default)]
pub(super) struct Window {
    /// For one that moves, where its offsets start in [`Windows::selected`].
    pub offset: u32,
    pub cut: usize,
    /// The row of the selection with which it moves.
    pub selection: Option<usize>,
}

pub(super) struct Windows {
    pub of_reg: IdVec<RegId, Window>,
    cuts: Vec<Cut>,
    selected: Cells,
    /// The offset that says that there is no window.
    pub nowhere: u32,
}

impl Cut {
    const NONE: Self = Self {
        size: 0,
        shift: 0,
        top: 0,
        write: Write::Keep,
        reach: Reach::Outside,
        is_scalable: false,
        present: 0,
        variable: 0,
        writable: 0,
        above: 0,
    };

    fn exact_size(&self) -> u32 {
        let bits = self.top + 1;
        let is_exact = self.shift == 0
            && SIZES.iter().any(|size| 8 * size == bits)
            && self.present == low_bits(bits);
        if is_exact { bits / 8 } else { 0 }
    }

    fn store_size(&self) -> u32 {
        let is_store =
            self.reach == Reach::Window && self.writable == self.present && self.above == 0;
        if is_store { self.exact_size() } else { 0 }
    }

    fn is_read_like(&self, other: &Self) -> bool {
        self.is_scalable == other.is_scalable
            && self.exact_size() == other.exact_size()
            && (self.exact_size() != 0 || self.size == other.size)
            && (self.shift, self.top) == (other.shift, other.top)
            && self.present == other.present
    }
}

impl Windows {
    /// Whether code for the cut `one` would do for `other` too.
    pub fn are_alike(&self, one: usize, other: usize, access: Access) -> bool {
        one == other
            || matches!(access, Access::Read) && self.cuts[one].is_read_like(&self.cuts[other])
    }

    /// The offset of `window`, when its selector has this value.
    pub fn offset(&self, window: Window, selector: usize) -> u32 {
        window.selection.map_or(window.offset, |_| self.selected[window.offset as usize + selector])
    }

    pub fn table(&self) -> WindowTable<Cells> {
        // The registers after the last that has a window need no cells.
        let used =
            self.of_reg.iter().rposition(|window| window.cut != 0).map_or(0, |last| last + 1);
        let windows = self.of_reg.iter().take(used);
        let column = |cell: fn(&Cut) -> u32| self.cuts.iter().map(cell).collect();
        let mut masks = Distinct::default();
        let each_mask =
            self.cuts.iter().flat_map(|it| [it.present, it.variable, it.writable, it.above]);
        WindowTable {
            offsets: windows.clone().map(|window| window.offset).collect(),
            selections: windows
                .clone()
                .map(|it| it.selection.map_or(0, |row| row as u32 + 1))
                .collect(),
            selected: self.selected.clone(),
            cut_of: windows.map(|window| window.cut as u32).collect(),
            exact_sizes: column(Cut::exact_size),
            store_sizes: column(Cut::store_size),
            sizes: column(|cut| cut.size),
            shifts: column(|cut| cut.shift),
            tops: column(|cut| cut.top),
            writes: column(|cut| cut.write as u32),
            reaches: column(|cut| cut.reach as u32),
            scalable: column(|cut| cut.is_scalable.into()),
            masks_of: each_mask.map(|mask| masks.id(mask) as u32).collect(),
            masks: masks
                .list
                .into_iter()
                .flat_map(|mask| [mask as u64, (mask >> 64) as u64])
                .flat_map(wide)
                .collect(),
        }
    }
}

impl Model<'_> {
    pub(super) fn windows(&self) -> Windows {
        let mut cuts = Distinct::default();
        cuts.id(Cut::NONE);
        let Registers { layout, selections, .. } = self.registers;
        let stand_in = |(row, it): (usize, &Selection)| {
            layout.segments[it.reg].iter().map(move |it| (it.addresses(), row))
        };
        let mut stand_ins = Vec::from_iter(selections.iter().enumerate().flat_map(stand_in));
        stand_ins.arrange_by(|(addresses, _)| addresses.start);
        let selection_of = |segment: &Segment| {
            let next =
                stand_ins.get(stand_ins.partition_point(|(run, _)| run.end <= segment.address))?;
            next.0.common(segment.addresses()).map(|_| next.1)
        };
        let (mut selected, nowhere) = (Interner::<usize>::new(), layout.state_bytes());
        let of_reg = self.registers.list.ids().map(|reg| {
            let (offset, cut) = self.window(reg)?;
            let Some(row) = layout.segments[reg].iter().find_map(selection_of) else {
                return Some(Window { offset, cut: cuts.id(cut), selection: None });
            };
            let (offsets, cut) = self.moving_window(reg, offset, cut, &selections[row])?;
            let id = selected.intern(&offsets);
            Some(Window {
                offset: selected.start(id) as u32,
                cut: cuts.id(cut),
                selection: Some(row),
            })
        });
        let of_reg = of_reg.map(Option::unwrap_or_default).collect();
        Windows { of_reg, cuts: cuts.list, selected: selected.cells, nowhere }
    }

    /// For each value of the selector, where the window of `id` is. It is `cut` at `offset` in the stand-in.
    fn moving_window(
        &self,
        id: RegId,
        offset: u32,
        cut: Cut,
        selection: &Selection,
    ) -> Option<(Cells, Cut)> {
        let Registers { layout, behaviour, .. } = self.registers;
        let [whole] = layout.segments[selection.reg][..] else { return None };
        layout.segments[id]
            .iter()
            .all(|it| it.addresses().is_within(&[whole.addresses()]))
            .then_some(())?;
        let nowhere = layout.state_bytes();
        // Its offset in a candidate, and which of its bits that locks.
        let place = |candidate: &Option<RegId>| {
            let [real] = layout.segments[(*candidate)?][..] else { return None };
            let frame = Frame { start: (8 * offset + real.address).checked_sub(whole.address)? };
            let own = cut.present | cut.above;
            let locked =
                frame.mask(&behaviour.locked) | frame.mask(behaviour.read_only((*candidate)?));
            let fits = frame.start.is_multiple_of(8) && frame.start / 8 + cut.size <= nowhere;
            (fits && frame.mask(&behaviour.constant) & own == 0)
                .then_some((frame.start / 8, locked & own))
        };
        let places = Vec::from_iter(selection.choices.iter().map(place));
        let (_, locked) = places.iter().flatten().next()?;
        let offsets =
            places.iter().map(|it| it.filter(|it| it.1 == *locked).map_or(nowhere, |it| it.0));
        Some((
            offsets.collect(),
            Cut { writable: cut.writable & !locked, above: cut.above & !locked, ..cut },
        ))
    }

    /// The offset and the cut of the window of `id`, if it has one.
    fn window(&self, id: RegId) -> Option<(u32, Cut)> {
        let reg = &self.registers.list[id];
        if reg.extent > MOST_BITS || reg.extent != reg.bits {
            return None;
        }
        let segments = &self.registers.layout.segments[id];
        let origin = origin(segments)?;
        let frame = Frame { start: origin - origin % 8 };
        let end = segments[segments.len() - 1].addresses().end;
        let mut size = self.size(frame, end)?;
        let mut reach = self.reach(id);
        let mut above = 0;
        match self.changed_above(id)[..] {
            [] => {}
            [run] if run.start == end && self.size(frame, run.end).is_some() => {
                size = self.size(frame, run.end)?;
                above = frame.mask(&[run]);
            }
            _ => reach = Reach::Outside,
        }
        let behaviour = &self.registers.behaviour;
        let present = frame.mask(&Run::merged(segments.iter().map(|it| it.addresses()).collect()));
        let locked = frame.mask(&behaviour.locked);
        let cut = Cut {
            size,
            shift: origin % 8,
            top: (origin % 8 + reg.bits - 1).min(MOST_BITS - 1),
            write: behaviour.write(id),
            reach,
            is_scalable: reg.is_scalable,
            present,
            variable: present & !frame.mask(&behaviour.constant),
            writable: present & !locked & !frame.mask(behaviour.read_only(id)),
            above: above & !locked,
        };
        Some((frame.start / 8, cut))
    }

    /// The size of the smallest window from `frame` on that reaches the address `end`.
    fn size(&self, frame: Frame, end: u32) -> Option<u32> {
        let size = SIZES.into_iter().find(|size| frame.start + 8 * size >= end)?;
        (frame.start / 8 + size <= self.registers.layout.state_bytes()).then_some(size)
    }

    /// How far a write of `id` reaches, if its window has all the visible bits above it.
    fn reach(&self, id: RegId) -> Reach {
        let regs = &self.registers.list;
        let reg = &regs[id];
        let above = self.extended(id);
        if reg.owner.is_tuple() && self.has_extending_member(id) {
            Reach::Outside
        } else if reg.is_scalable || above.is_some_and(|above| regs[above.holder].is_scalable) {
            Reach::Hidden
        } else {
            Reach::Window
        }
    }

    fn has_extending_member(&self, tuple: RegId) -> bool {
        let regs = &self.registers.list;
        regs[tuple].parts.iter().any(|part| match regs[part.reg].owner.is_tuple() {
            true => self.has_extending_member(part.reg),
            false => self.registers.behaviour.write(part.reg) != Write::Keep,
        })
    }

    /// Where the bits above `id` begin, if a write of it changes any.
    fn extended(&self, id: RegId) -> Option<Within> {
        let behaviour = &self.registers.behaviour;
        behaviour.above(id, &self.registers.list).filter(|_| behaviour.write(id) != Write::Keep)
    }

    /// The addresses of the visible bits above `id` that a write of it changes, lowest first.
    fn changed_above(&self, id: RegId) -> Vec<Run> {
        let Some(Within { holder, position }) = self.extended(id) else { return Vec::new() };
        let positions = Run { start: position, end: self.registers.list[holder].bits };
        let segments = Segment::within(&self.registers.layout.segments[holder], positions);
        segments.map(Segment::addresses).collect()
    }
}

/// The address that position 0 has or would have, if all `segments` lie in order from there.
fn origin(segments: &[Segment]) -> Option<u32> {
    let origin = segments[0].address.checked_sub(segments[0].position)?;
    segments.iter().all(|segment| segment.address == origin + segment.position).then_some(origin)
}

/// The 128 bits from some address on.
#[derive(Clone, Copy)]
struct Frame {
    start: u32,
}

impl Frame {
    /// Those of its bits whose addresses are in `runs`, which ascend.
    fn mask(self, runs: &[Run]) -> u128 {
        let later = &runs[runs.partition_point(|run| run.end <= self.start)..];
        let inside = later.iter().take_while(|run| run.start < self.start + MOST_BITS);
        let below = |address: u32| low_bits(address.saturating_sub(self.start));
        inside.fold(0, |mask, run| mask | below(run.end) & !below(run.start))
    }
}

fn low_bits(count: u32) -> u128 {
    !u128::MAX.unbounded_shl(count)
}
