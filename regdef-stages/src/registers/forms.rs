//! Tells which registers look the same from the inside, and so get the same indices.
//!
//! Each register is described by a list of numbers that holds all that its indices depend on, with
//! addresses counted from its own. Equal descriptions are one form.

use super::kin::Kin;
use super::{Layout, Register, SubRegs};
use crate::collections::Interner;
use crate::ids::{FormId, IdVec, RegId};

pub(super) struct Forms<'a> {
    regs: &'a IdVec<RegId, Register>,
    layout: &'a Layout,
    kin: &'a Kin,
    /// The address of each register's lowest bit.
    addresses: IdVec<RegId, u32>,
    descriptions: Interner<FormId>,
    /// The description being written.
    cells: Vec<u32>,
}

impl<'a> Forms<'a> {
    pub fn new(regs: &'a IdVec<RegId, Register>, layout: &'a Layout, kin: &'a Kin) -> Self {
        let addresses = regs.ids().map(|reg| layout.address(reg)).collect();
        Self { regs, layout, kin, addresses, descriptions: Interner::default(), cells: Vec::new() }
    }

    /// The form of `reg`, whose sub-registers have theirs. A new form gets the next id.
    ///
    /// Twins can lie in one register, which must tell them apart, so their number counts too.
    pub fn form_of(&mut self, reg: RegId, earlier_twins: u32, sub_regs: &SubRegs) -> FormId {
        self.cells.clear();
        // No other description is this short.
        if self.regs[reg].view.is_some() {
            return self.descriptions.intern(&[self.regs[reg].bits]);
        }
        self.describe_outside(reg, earlier_twins);
        self.describe_parts(reg, sub_regs);
        self.describe_sub_regs(reg, sub_regs);
        self.descriptions.intern(&self.cells)
    }

    fn describe_outside(&mut self, id: RegId, earlier_twins: u32) {
        let reg = &self.regs[id];
        let segments = self.layout.segments[id].as_slice();
        self.cells.extend_from_slice(&[
            self.kin.of_reg[id].0,
            reg.has_own_storage as u32,
            reg.has_hidden_bits as u32,
            earlier_twins,
            segments.len() as u32,
            reg.parts.len() as u32,
        ]);
        for segment in segments {
            let distance = distance(self.addresses[id], segment.address);
            self.cells.extend_from_slice(&[segment.position, distance, segment.len]);
        }
    }

    /// The index and the form of each direct part.
    fn describe_parts(&mut self, reg: RegId, sub_regs: &SubRegs) {
        let mut parts = self.regs[reg].parts.as_slice();
        let mut cells = grow(&mut self.cells, 2 * parts.len());
        while let ([part, rest @ ..], [index, form, later @ ..]) = (parts, cells) {
            *index = part.index.0;
            *form = sub_regs.form_of[part.reg].0;
            parts = rest;
            cells = later;
        }
    }

    /// The form of each sub-register, and where it starts.
    fn describe_sub_regs(&mut self, reg: RegId, sub_regs: &SubRegs) {
        let base = self.addresses[reg];
        let addresses = &*self.addresses;
        let form_of = &*sub_regs.form_of;
        let mut subs = sub_regs.of(reg);
        let mut cells = grow(&mut self.cells, 2 * subs.len());
        while let ([sub, rest @ ..], [form, start, later @ ..]) = (subs, cells) {
            *form = form_of[sub.0 as usize].0;
            *start = distance(base, addresses[sub.0 as usize]);
            subs = rest;
            cells = later;
        }
    }
}

/// Adds `count` cells, and gives them. Filling a slice is faster than pushing.
fn grow(cells: &mut Vec<u32>, count: usize) -> &mut [u32] {
    let start = cells.len();
    // `resize` would write each by a call.
    cells.append(&mut vec![0; count]);
    &mut cells[start..]
}

/// `to.wrapping_sub(from)`, which would be a call in an unoptimised build.
#[inline(always)]
fn distance(from: u32, to: u32) -> u32 {
    (to as u64 + (1 << 32) - from as u64) as u32
}
