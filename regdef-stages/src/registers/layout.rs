//! Gives every bit of storage one address, and every piece of storage one unit.
//!
//! Both are handed out along the widest `reg`s, lowest bit first, so that most registers are one
//! run of addresses and one run of units.

use super::{Part, Register};
use crate::collections::{Arrange, Map, Run};
use crate::diagnostics::{Result, Span};
use crate::ids::{IdVec, RegId};
use crate::limits;
use std::borrow::Cow;

type Regs = IdVec<RegId, Register>;

/// Bits that are neighbours both in a register and in the flat state.
#[derive(Clone, Copy)]
pub(crate) struct Segment {
    pub position: u32,
    pub address: u32,
    pub len: u32,
}

pub(crate) struct Layout {
    /// Each register's bits, by ascending position.
    pub segments: IdVec<RegId, Vec<Segment>>,
    /// Each register's units, ascending, without those of alias pairs.
    pub units: IdVec<RegId, Vec<Run>>,
    pub unit_count: u32,
    pub state_bits: u32,
    /// Every register, after its direct parts. The views come last.
    pub parts_first: Vec<RegId>,
    /// Every view, after any that it is a view of. They have no units until those are cut.
    pub views: Vec<RegId>,
    /// All storage, by ascending address.
    pub owned: Vec<Owned>,
    /// How many units of its own each register has whose own storage is in some view.
    pub piece_counts: Map<RegId, u32>,
}

/// Bits of a register that are in none of its parts.
pub(crate) struct Owned {
    pub addresses: Run,
    pub reg: RegId,
}

pub(super) fn lay_out(regs: &Regs, whole: Span) -> Result<Layout> {
    check_total_bits(regs, whole)?;
    let mut layout = Layout {
        segments: IdVec::filled(regs.len(), Vec::new()),
        units: IdVec::filled(regs.len(), Vec::new()),
        unit_count: 0,
        state_bits: 0,
        parts_first: Vec::with_capacity(regs.len()),
        views: Vec::new(),
        owned: Vec::new(),
        piece_counts: Map::default(),
    };
    for id in outermost_regs(regs).into_iter().chain(regs.ids()) {
        if layout.units[id].is_empty() && regs[id].view.is_none() {
            if regs[id].bits.is_multiple_of(8) && !regs[id].owner.is_tuple() {
                layout.state_bits = aligned(layout.state_bits, regs[id].bits);
            }
            layout.place(regs, id);
        }
    }
    layout.place_views(regs);
    Ok(layout)
}

/// The first address from `address` on that suits something of `bits` bits: a multiple of the
/// largest power of two that divides those, up to that of the widest vectors.
pub(crate) fn aligned(address: u32, bits: u32) -> u32 {
    address.next_multiple_of(1 << bits.trailing_zeros().min(512u32.ilog2()))
}

/// Padding is no part of the count. It adds too little to overflow an address.
fn check_total_bits(regs: &Regs, whole: Span) -> Result<()> {
    let own_bits =
        |reg: &Register| reg.bits - reg.parts.iter().map(|part| regs[part.reg].bits).sum::<u32>();
    let owners = regs.iter().filter(|reg| reg.has_own_storage);
    let total = owners.fold(0, |total: usize, reg| total.saturating_add(own_bits(reg) as usize));
    limits::STORAGE_BITS.check(total, whole)
}

/// The `reg`s that are no part of another `reg`.
fn outermost_regs(regs: &Regs) -> Vec<RegId> {
    let declared = regs.ids().filter(|id| !regs[*id].owner.is_tuple());
    let mut is_inner = IdVec::filled(regs.len(), false);
    for part in declared.clone().flat_map(|id| &regs[id].parts) {
        is_inner[part.reg] = true;
    }
    declared.filter(|id| !is_inner[*id]).collect()
}

impl Layout {
    pub fn state_bytes(&self) -> u32 {
        self.state_bits.div_ceil(8)
    }

    /// The address of the lowest bit of `reg`.
    #[inline(always)]
    pub fn address(&self, reg: RegId) -> u32 {
        self.segments[reg].as_slice()[0].address
    }

    /// The units for the storage of `reg` that is in none of its parts. It must have some.
    pub fn own_units(&self, reg: RegId) -> std::ops::Range<usize> {
        let end = self.own_unit(reg) + 1;
        end - self.piece_counts.get(&reg).map_or(1, |count| *count as usize)..end
    }

    /// The last of those. Unless views cut them, it is the only one.
    #[inline(always)]
    pub fn own_unit(&self, reg: RegId) -> usize {
        // It is numbered after those of the parts.
        let runs = self.units[reg].as_slice();
        runs[runs.len() - 1].end as usize - 1
    }

    /// Lays out `id`, and first those of its parts that have no place yet.
    fn place(&mut self, regs: &Regs, id: RegId) {
        let reg = &regs[id];
        let parts = ascending(&reg.parts);
        let mut segments = Vec::new();
        let mut units = Vec::new();
        let mut position = 0;
        let mut rest = &*parts;
        while let [part, tail @ ..] = rest {
            if reg.has_own_storage {
                self.allocate(id, Run { start: position, end: part.offset }, &mut segments);
            }
            if self.units[part.reg].is_empty() {
                self.place(regs, part.reg);
            }
            append_shifted(&self.segments[part.reg], part.offset, &mut segments);
            match (units.as_mut_slice(), self.units[part.reg].as_slice()) {
                ([.., Run { end, .. }], [next]) if *end == next.start => *end = next.end,
                (_, runs) => units.extend_from_slice(runs),
            }
            position = part.offset + regs[part.reg].bits;
            rest = tail;
        }
        if reg.has_own_storage {
            self.allocate(id, Run { start: position, end: reg.bits }, &mut segments);
            units.push(Run::of(self.unit_count));
            self.unit_count += 1;
        }
        self.segments[id] = segments;
        self.units[id] = if units.len() > 1 { Run::merged(units) } else { units };
        self.parts_first.push(id);
    }

    /// Gives new addresses to these positions of `reg`, if there are any.
    fn allocate(&mut self, reg: RegId, positions: Run, segments: &mut Vec<Segment>) {
        if positions.start < positions.end {
            let segment = Segment {
                position: positions.start,
                address: self.state_bits,
                len: positions.len(),
            };
            segment.append_to(segments);
            self.owned.push(Owned { addresses: segment.addresses(), reg });
            self.state_bits += positions.len();
        }
    }

    /// Gives each view the addresses of its owner's bits.
    fn place_views(&mut self, regs: &Regs) {
        if self.parts_first.len() == regs.len() {
            return;
        }
        let views = regs.entries().filter_map(|(id, reg)| Some((id, reg.view.as_ref()?)));
        let mut views: Vec<_> = views.collect();
        views.arrange_by(|(_, view)| view.depth);
        for (id, view) in views {
            let mut segments = Vec::new();
            for slice in &view.slices {
                for segment in Segment::within(&self.segments[view.owner], slice.addresses()) {
                    let position = slice.position + (segment.position - slice.address);
                    Segment { position, ..segment }.append_to(&mut segments);
                }
            }
            self.segments[id] = segments;
            self.views.push(id);
            self.parts_first.push(id);
        }
    }
}

/// `parts`, from the lowest offset.
fn ascending(parts: &[Part]) -> Cow<'_, [Part]> {
    let mut rest = parts;
    while let [low, tail @ ..] = rest {
        if matches!(tail, [high, ..] if high.offset < low.offset) {
            let mut sorted = parts.to_vec();
            sorted.arrange_by(|part| part.offset);
            return Cow::Owned(sorted);
        }
        rest = tail;
    }
    Cow::Borrowed(parts)
}

/// Adds the segments of a part at `offset` to those of the whole.
#[inline(always)]
fn append_shifted(mut part: &[Segment], offset: u32, whole: &mut Vec<Segment>) {
    while let [segment, rest @ ..] = part {
        Segment { position: offset + segment.position, ..*segment }.append_to(whole);
        part = rest;
    }
}

impl Segment {
    pub fn positions(self) -> Run {
        Run { start: self.position, end: self.position + self.len }
    }

    pub fn addresses(self) -> Run {
        Run { start: self.address, end: self.address + self.len }
    }

    /// What `segments`, whose positions ascend, have of `positions`.
    pub fn within(segments: &[Segment], positions: Run) -> impl Iterator<Item = Segment> {
        let first = segments.partition_point(|segment| segment.positions().end <= positions.start);
        segments[first..].iter().map_while(move |segment| {
            let start = segment.position.max(positions.start);
            let end = segment.positions().end.min(positions.end);
            let address = segment.address + (start - segment.position);
            (start < end).then(|| Segment { position: start, address, len: end - start })
        })
    }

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
