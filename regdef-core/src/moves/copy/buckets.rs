//! Finds the registers of a list that overlap another, without a look at each.

use crate::Register;
use crate::collections::space::{Buffer, Space};

const END: u32 = u32::MAX;

/// Positions in a list, chained by the lowest unit of the register that each stands for.
pub(super) struct Buckets<S: Space> {
    heads: Buffer<S, u32>,
    links: Buffer<S, u32>,
    len: usize,
    /// The greatest distance from a register's lowest unit to its highest.
    reach: u32,
}

impl<S: Space> Buckets<S> {
    /// For the positions below `len`.
    pub fn new(len: usize) -> Self {
        Self { heads: Buffer::filled(len, END), links: Buffer::filled(len, END), len, reach: 0 }
    }

    pub fn insert<R: Register>(&mut self, at: usize, reg: R) {
        let (lowest, highest) = ends(reg);
        self.reach = self.reach.max(highest - lowest);
        let head = &mut self.heads[lowest as usize % self.len];
        self.links[at] = core::mem::replace(head, at as u32);
    }

    pub fn remove<R: Register>(&mut self, at: usize, reg: R) {
        let bucket = ends(reg).0 as usize % self.len;
        let next = self.links[at];
        let before = self.chain(bucket).find(|other| self.links[*other] == at as u32);
        match before {
            Some(before) => self.links[before] = next,
            None => self.heads[bucket] = next,
        }
    }

    /// Each position whose register overlaps `reg`, once, among others and in no order.
    pub fn near<R: Register>(&self, reg: R) -> impl Iterator<Item = usize> + Clone {
        let (lowest, highest) = ends(reg);
        let units = (lowest.saturating_sub(self.reach)..highest + 1).take(self.len);
        units.flat_map(|unit| self.chain(unit as usize % self.len))
    }

    fn chain(&self, bucket: usize) -> impl Iterator<Item = usize> + Clone {
        let position = |link: u32| (link != END).then_some(link as usize);
        core::iter::successors(position(self.heads[bucket]), move |at| position(self.links[*at]))
    }
}

/// The lowest and the highest unit of `reg`.
fn ends<R: Register>(reg: R) -> (u32, u32) {
    reg.units().fold((u32::MAX, 0), |(lowest, _), unit| (lowest.min(unit.id()), unit.id()))
}
