//! The registers and the stack of one trial, in the bytes that the program reads and writes.
//!
//! ```text
//! the address of the code   the observed registers   the stack
//! ```

use crate::program::Layout;
use regdef::behaviour::{self, Write, is_tuple};
use regdef::moves::{Place, Source};
use regdef::prelude::*;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

/// The bytes from the stack pointer on that steps may name.
pub const STACK_BYTES: usize = 1024;
const HEADER_BYTES: usize = 64;

/// Where the observed registers lie.
pub struct Map<R> {
    pub observed: BTreeMap<R, Range<usize>>,
    /// For each byte of the file's storage, where it lies, if it is observed.
    storage: Vec<Option<usize>>,
    /// Where the stack can start.
    pub stack: usize,
    scale: u32,
}

impl<R: Register> Map<R> {
    pub fn new(regs: &[R], scale: u32) -> Self {
        let bytes = |reg: &R| (reg.bits() / 8 * if reg.is_scalable() { scale } else { 1 }) as usize;
        let layout = Layout::new(regs.iter().map(|reg| 8 * bytes(reg)));
        let stack = (HEADER_BYTES + layout.bytes).next_multiple_of(64);
        let mut map = Self { observed: BTreeMap::new(), storage: Vec::new(), stack, scale };
        for (reg, slot) in regs.iter().zip(layout.slots) {
            let start = HEADER_BYTES + slot.start;
            map.observed.insert(*reg, start..start + bytes(reg));
            for (address, at) in addresses(*reg).zip(start..) {
                map.storage.resize(map.storage.len().max(address + 1), None);
                map.storage[address] = Some(at);
            }
        }
        map
    }

    /// Where each byte of `reg` lies, with its hidden ones.
    fn of(&self, reg: R) -> Vec<Option<usize>> {
        match self.observed.get(&reg) {
            Some(bytes) => bytes.clone().map(Some).collect(),
            None if reg.is_scalable() => reg.parts().flat_map(|(_, part)| self.of(part)).collect(),
            None => addresses(reg).map(|at| self.storage.get(at).copied().flatten()).collect(),
        }
    }
}

fn addresses<R: Register>(reg: R) -> impl Iterator<Item = usize> {
    reg.storage().flat_map(|bits| bits.start as usize / 8..bits.end as usize / 8)
}

#[derive(Clone)]
pub struct State<F: RegisterFile> {
    pub bytes: Vec<u8>,
    /// Where the stack pointer starts.
    pub stack: usize,
    pub map: Rc<Map<F::Reg>>,
}

impl<F: RegisterFile> State<F> {
    fn positions(&self, place: Place<F>) -> Vec<Option<usize>> {
        match place {
            Place::Reg(reg) => self.map.of(reg),
            Place::Slot(slot) => {
                let start = slot.fixed_offset() + slot.scaled_offset * self.map.scale;
                let bytes = slot.bytes * if slot.is_scalable { self.map.scale } else { 1 };
                (start..start + bytes).map(|at| Some(self.stack + at as usize)).collect()
            }
        }
    }

    /// All the bytes of a register or a slot, or 64 of a constant.
    pub fn read(&self, src: Source<F>) -> Vec<u8> {
        match (src, src.place()) {
            (Source::Constant(bits), _) => [&bits.to_le_bytes()[..], &[0; 48]].concat(),
            (_, place) => {
                let positions = place.into_iter().flat_map(|place| self.positions(place));
                positions.map(|at| at.map_or(0, |at| self.bytes[at])).collect()
            }
        }
    }

    /// Puts `value` in the low end of `dst`, and `rest` in its other bytes.
    pub fn set(&mut self, dst: Place<F>, value: &[u8], rest: u8) {
        for (nth, at) in self.positions(dst).into_iter().enumerate() {
            if let Some(at) = at {
                self.bytes[at] = value.get(nth).copied().unwrap_or(rest);
            }
        }
    }

    /// Likewise, as a write does: the bits above a register follow the block's rule.
    pub fn write(&mut self, dst: Place<F>, value: &[u8], rest: u8) {
        if !dst.reg().is_some_and(|reg| reg.is_constant()) {
            self.set(dst, value, rest);
        }
        for reg in dst.reg().into_iter().flat_map(members).filter(|reg| !reg.is_constant()) {
            let Some(above) = behaviour::above(reg) else { continue };
            let below = &self.read(above.holder.into())[..above.start as usize / 8];
            self.set(above.holder.into(), below, fill(behaviour::write(reg), below));
        }
    }
}

/// The byte with which `rule` goes on above `value`.
pub fn fill(rule: Write, value: &[u8]) -> u8 {
    match rule {
        Write::Ones => 0xff,
        Write::Sign => (value[value.len() - 1] as i8 >> 7) as u8,
        _ => 0,
    }
}

pub fn members<R: Register>(reg: R) -> Vec<R> {
    if is_tuple(reg) {
        reg.parts().flat_map(|(_, part)| members(part)).collect()
    } else {
        vec![reg]
    }
}
