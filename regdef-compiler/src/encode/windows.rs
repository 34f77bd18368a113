//! The table of how to reach each register with one load or store.

use super::{Cells, Model, wide};
use crate::collections::{Distinct, Run};
use crate::ids::{IdVec, RegId};
use crate::registers::{Segment, Within};
use regdef_core::behaviour::Write;
use regdef_core::tables::{Access, Reach, WindowTable};

const MOST_BITS: u32 = 128;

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
    pub offset: u32,
    pub cut: usize,
}

pub(super) struct Windows {
    pub of_reg: IdVec<RegId, Window>,
    cuts: Vec<Cut>,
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
        let is_exact = self.shift == 0 && bits.is_power_of_two() && self.present == low_bits(bits);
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
            && self.shift == other.shift
            && self.present == other.present
    }
}

impl Windows {
    /// Whether code for the cut `one` would do for `other` too.
    pub fn are_alike(&self, one: usize, other: usize, access: Access) -> bool {
        one == other
            || matches!(access, Access::Read) && self.cuts[one].is_read_like(&self.cuts[other])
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
        let of_reg = self.registers.list.ids().map(|reg| match self.window(reg) {
            Some((offset, cut)) => Window { offset, cut: cuts.id(cut) },
            None => Window::default(),
        });
        Windows { of_reg: of_reg.collect(), cuts: cuts.list }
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
        let size = (end - frame.start).div_ceil(8).next_power_of_two();
        let is_in_state = frame.start / 8 + size <= self.registers.layout.state_bits.div_ceil(8);
        (size <= MOST_BITS / 8 && is_in_state).then_some(size)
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
