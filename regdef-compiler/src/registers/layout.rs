//! Gives every bit of storage one address, and every piece of storage one unit.
//!
//! Both are handed out along the widest `reg`s, lowest bit first, so that most registers are one
//! run of addresses and one run of units.

use super::{RegId, Register};
use crate::collections::Run;
use crate::declarations::ItemKind;
use crate::diagnostics::{Result, Span};
use crate::limits;

/// Bits that are neighbours both in a register and in the flat state.
#[derive(Clone, Copy)]
pub(crate) struct Segment {
    pub position: u32,
    pub address: u32,
    pub len: u32,
}

pub(crate) struct Layout {
    /// Each register's bits, by ascending position.
    pub segments: Vec<Vec<Segment>>,
    /// Each register's units, ascending, without those of alias pairs.
    pub units: Vec<Vec<Run>>,
    pub unit_count: u32,
    pub state_bits: u32,
    /// Every register, after its direct parts.
    pub parts_first: Vec<RegId>,
}

pub(super) fn lay_out(regs: &[Register], whole: Span) -> Result<Layout> {
    let own_bits =
        |reg: &Register| reg.bits - reg.parts.iter().map(|part| regs[part.reg].bits).sum::<u32>();
    // Padding each outermost register to a byte adds too little to overflow an address.
    let total: usize =
        regs.iter().filter(|reg| reg.has_own_storage).map(|reg| own_bits(reg) as usize).sum();
    limits::STORAGE_BITS.check(total, whole)?;

    let is_reg = |id: &RegId| regs[*id].owner.kind == ItemKind::Reg;
    let mut is_inner = vec![false; regs.len()];
    for part in (0..regs.len()).filter(is_reg).flat_map(|id| &regs[id].parts) {
        is_inner[part.reg] = true;
    }
    let mut layout = Layout {
        segments: vec![Vec::new(); regs.len()],
        units: vec![Vec::new(); regs.len()],
        unit_count: 0,
        state_bits: 0,
        parts_first: Vec::with_capacity(regs.len()),
    };
    for id in (0..regs.len()).filter(|id| is_reg(id) && !is_inner[*id]).chain(0..regs.len()) {
        if layout.units[id].is_empty() {
            if regs[id].bits.is_multiple_of(8) && regs[id].owner.kind == ItemKind::Reg {
                layout.state_bits = layout.state_bits.next_multiple_of(8);
            }
            layout.place(regs, id);
        }
    }
    Ok(layout)
}

impl Layout {
    /// The address of the lowest bit of `reg`.
    #[inline(always)]
    pub fn address(&self, reg: RegId) -> u32 {
        self.segments.as_slice()[reg].as_slice()[0].address
    }

    /// The unit for the storage of `reg` that is in none of its parts. It must have some.
    #[inline(always)]
    pub fn own_unit(&self, reg: RegId) -> usize {
        // It is numbered after those of the parts.
        let runs = self.units.as_slice()[reg].as_slice();
        runs[runs.len() - 1].end as usize - 1
    }

    /// Lays out `id`, and first those of its parts that have no place yet.
    fn place(&mut self, regs: &[Register], id: RegId) {
        let reg = &regs[id];
        let mut parts = reg.parts.clone();
        if !parts.is_sorted_by(|low, high| low.offset < high.offset) {
            parts.sort_by_key(|part| part.offset);
        }
        let (mut segments, mut units) = (Vec::new(), Vec::new());
        let (mut position, mut rest) = (0, parts.as_slice());
        while let [part, tail @ ..] = rest {
            if reg.has_own_storage {
                self.allocate(position, part.offset, &mut segments);
            }
            if self.units.as_slice()[part.reg].is_empty() {
                self.place(regs, part.reg);
            }
            let mut inner = self.segments.as_slice()[part.reg].as_slice();
            while let [segment, tail @ ..] = inner {
                Segment { position: part.offset + segment.position, ..*segment }
                    .append_to(&mut segments);
                inner = tail;
            }
            match (units.as_mut_slice(), self.units.as_slice()[part.reg].as_slice()) {
                ([.., Run { end, .. }], [next]) if *end == next.start => *end = next.end,
                (_, runs) => units.extend_from_slice(runs),
            }
            (position, rest) = (part.offset + regs[part.reg].bits, tail);
        }
        if reg.has_own_storage {
            self.allocate(position, reg.bits, &mut segments);
            units.push(Run { start: self.unit_count, end: self.unit_count + 1 });
            self.unit_count += 1;
        }
        if units.len() > 1 {
            units.sort_unstable();
            units = Run::union(&units, &[]);
        }
        (self.segments[id], self.units[id]) = (segments, units);
        self.parts_first.push(id);
    }

    /// Gives new addresses to the positions `start..end`.
    fn allocate(&mut self, start: u32, end: u32, segments: &mut Vec<Segment>) {
        if start < end {
            Segment { position: start, address: self.state_bits, len: end - start }
                .append_to(segments);
            self.state_bits += end - start;
        }
    }
}

impl Segment {
    /// Adds this to `segments`, joining it to the last if it continues that.
    #[inline(always)]
    pub(super) fn append_to(self, segments: &mut Vec<Segment>) {
        match segments.as_mut_slice() {
            [.., last]
                if last.position + last.len == self.position
                    && last.address + last.len == self.address =>
            {
                last.len += self.len
            }
            _ => segments.push(self),
        }
    }
}
