//! Finds every register's sub-registers.
//!
//! One register is in another if its units are fewer and all the other's, or if it is declared to
//! be the whole of the other. Registers that look the same from the inside have the same *form*,
//! and indices are worked out once for each form. A family of thousands has only a few.

use super::builder::Builder;
use super::layout::Segment;
use super::naming::Namer;
use super::{Layout, RegId};
use crate::collections::{Interner, Run};
use crate::diagnostics::Result;
use crate::limits;
use std::rc::Rc;

/// A declared or inferred index.
pub(crate) struct Index {
    pub name: Rc<str>,
    /// Where the part's bits lie: each `position` is one in the part, each `address` one in the
    /// whole.
    pub map: Vec<Segment>,
    pub is_scalable: bool,
    pub is_inferred: bool,
}

impl Index {
    pub fn bits(&self) -> u32 {
        self.map.iter().map(|segment| segment.len).sum()
    }

    /// The offset, unless the index is scattered.
    pub fn offset(&self) -> Option<u32> {
        if let [Segment { position: 0, address, .. }] = self.map[..] { Some(address) } else { None }
    }
}

pub(crate) struct Form {
    /// A register of this form.
    pub example: RegId,
    /// The index of each sub-register.
    pub indices: Vec<u32>,
}

/// What two indices compose to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Composition {
    /// No register has such a part of a part.
    Unseen,
    Index(u32),
    /// Registers disagree.
    Ambiguous,
}

#[derive(Default)]
pub(crate) struct SubRegs {
    /// Each register's sub-registers, as a stretch of `cells`.
    stretches: Vec<(usize, usize)>,
    cells: Vec<u32>,
    pub form_of: Vec<u32>,
    pub forms: Vec<Form>,
    /// The declared indices, then the inferred ones.
    pub indices: Vec<Index>,
    /// By outer and then inner index. A row ends where the rest is unseen.
    pub compositions: Vec<Vec<Composition>>,
    /// Every register, after all its sub-registers.
    pub smallest_first: Vec<RegId>,
}

impl SubRegs {
    /// The sub-registers of `reg`, in the order of its form's indices.
    #[inline(always)]
    pub fn of(&self, reg: RegId) -> &[u32] {
        let (start, end) = self.stretches.as_slice()[reg];
        &self.cells.as_slice()[start..end]
    }

    #[inline(always)]
    pub fn indices_of(&self, reg: RegId) -> &[u32] {
        &self.forms.as_slice()[self.form_of.as_slice()[reg] as usize].indices
    }

    pub fn get(&self, reg: RegId, index: usize) -> Option<RegId> {
        let slot = self.indices_of(reg).iter().position(|other| *other as usize == index)?;
        Some(self.of(reg)[slot] as usize)
    }
}

/// A register, filed under its lowest unit.
#[derive(Clone, Copy)]
struct Candidate {
    reg: u32,
    unit_count: u32,
    /// The end of its units if they are one run, or else 0.
    end: u32,
}

pub(super) fn find(builder: &Builder<'_>, layout: &Layout) -> Result<SubRegs> {
    let (regs, units) = (builder.regs.as_slice(), layout.units.as_slice());
    let counts: Vec<u32> =
        units.iter().map(|runs| runs.iter().map(|run| run.end - run.start).sum()).collect();
    let addresses: Vec<u32> = (0..regs.len()).map(|reg| layout.address(reg)).collect();
    let mut order = layout.parts_first.clone();
    order.sort_by_key(|reg| counts.as_slice()[*reg]);

    let mut all = SubRegs {
        stretches: vec![(0, 0); regs.len()],
        form_of: vec![0; regs.len()],
        ..SubRegs::default()
    };
    let mut namer = Namer::new(builder, layout, &order, &mut all);
    let mut search = Search {
        units,
        starting_at: vec![Vec::new(); layout.unit_count as usize],
        run_ends: vec![0; layout.unit_count as usize],
        found: vec![0; limits::INDICES.max + 1],
    };
    let (mut forms, mut signature) = (Interner::default(), Vec::new());
    for &id in &order {
        let (reg, span) = (&regs[id], builder.span_of(id));
        let (mut count, twins, steps) = search.inside(id, counts[id]);
        let mut wrapper = reg;
        while let ([only], false) = (&wrapper.parts[..], wrapper.has_own_storage)
            && count <= limits::INDICES.max
        {
            search.found[count] = only.reg as u32;
            (count, wrapper) = (count + 1, &regs[only.reg]);
        }
        limits::INDICES.check(count, span)?;
        limits::SUB_REGISTER_PAIRS.check(all.cells.len() + count, span)?;
        builder.session.spend(steps, span)?;
        let found = &search.found[..count];
        all.stretches[id] = (all.cells.len(), all.cells.len() + count);
        all.cells.extend_from_slice(found);

        // The signature holds all that the indices depend on, with addresses made relative.
        let (base, segments) = (addresses[id], layout.segments[id].as_slice());
        let traits = u32::from(reg.has_own_storage) | u32::from(reg.has_hidden_bits) << 1;
        signature.clear();
        signature.extend([
            namer.kinds.of_reg[id],
            traits,
            twins,
            segments.len() as u32,
            reg.parts.len() as u32,
        ]);
        for segment in segments {
            signature.extend([segment.position, segment.address.wrapping_sub(base), segment.len]);
        }
        let head = signature.len();
        signature.resize(head + 2 * (reg.parts.len() + count), 0);
        let (cells, form_of, addresses) =
            (&mut signature[head..], all.form_of.as_slice(), addresses.as_slice());
        let (mut at, mut parts, mut subs) = (0, reg.parts.as_slice(), found);
        while let [part, rest @ ..] = parts {
            (cells[at], cells[at + 1]) = (part.index as u32, form_of[part.reg]);
            (at, parts) = (at + 2, rest);
        }
        while let [sub, rest @ ..] = subs {
            // Adding 2^32 first keeps the difference from going below zero, without a call.
            let distance = (addresses[*sub as usize] as u64 + (1 << 32) - base as u64) as u32;
            (cells[at], cells[at + 1]) = (form_of[*sub as usize], distance);
            (at, subs) = (at + 2, rest);
        }
        let form = forms.intern(&signature);
        all.form_of[id] = form as u32;
        if form == all.forms.len() {
            let indices = namer.name_sub_regs(id, &mut all)?;
            all.forms.push(Form { example: id, indices });
        }
    }
    all.smallest_first = order;
    Ok(all)
}

/// Finds the registers inside each one in turn. They must be asked for smallest first.
struct Search<'a> {
    units: &'a [Vec<Run>],
    /// For each unit, the registers so far that start there.
    starting_at: Vec<Vec<Candidate>>,
    /// For each unit of the current register, the end of the run that it is in. Otherwise 0.
    run_ends: Vec<u32>,
    found: Vec<u32>,
}

impl Search<'_> {
    /// Puts the registers with fewer units, all of them in `reg`, into `found`. Gives their number,
    /// the number so far with the very same units, and the steps taken.
    fn inside(&mut self, reg: RegId, unit_count: u32) -> (usize, u32, usize) {
        let runs = self.units[reg].as_slice();
        let is_scattered = runs.len() > 1;
        if is_scattered {
            runs.iter()
                .for_each(|run| self.run_ends[run.start as usize..run.end as usize].fill(run.end));
        }
        let (starting_at, run_ends, found) =
            (self.starting_at.as_slice(), self.run_ends.as_slice(), self.found.as_mut_slice());
        let (mut count, mut twins, mut steps) = (0, 0, 0);
        for run in runs {
            let mut unit = run.start;
            while unit < run.end {
                let mut candidates = starting_at[unit as usize].as_slice();
                steps += 1 + candidates.len();
                while let [candidate, rest @ ..] = candidates {
                    let is_inside = match candidate.end {
                        0 => self.units[candidate.reg as usize].iter().all(|inner| {
                            steps += 5;
                            inner.end
                                <= if is_scattered {
                                    run_ends[inner.start as usize]
                                } else {
                                    run.end
                                }
                        }),
                        end => end <= run.end,
                    };
                    if is_inside && candidate.unit_count == unit_count {
                        twins += 1;
                    } else if is_inside && count < found.len() {
                        found[count] = candidate.reg;
                        count += 1;
                    }
                    candidates = rest;
                }
                unit += 1;
            }
        }
        if is_scattered {
            runs.iter().for_each(|run| self.run_ends[run.start as usize..run.end as usize].fill(0));
        }
        let end = if is_scattered { 0 } else { runs[0].end };
        self.starting_at[runs[0].start as usize].push(Candidate {
            reg: reg as u32,
            unit_count,
            end,
        });
        (count, twins, steps)
    }
}
