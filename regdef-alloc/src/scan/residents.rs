//! Which value is in which register, with a way back to how that was when the op began.

use crate::Value;
use crate::lists::IdVec;
use alloc::vec;
use alloc::vec::Vec;
use regdef::{Register, RegisterFile, UnitSet};

/// A register is taken, or given up.
#[derive(Clone, Copy)]
pub(crate) struct Change<R> {
    pub reg: R,
    pub is_taken: bool,
}

#[derive(Clone, Copy)]
struct Residence<R> {
    now: Option<R>,
    /// Where it was when the op began.
    was: Option<R>,
    /// Its position among the residents.
    position: u32,
    is_touched: bool,
}

pub(super) struct Residents<F: RegisterFile> {
    pub taken: UnitSet<F>,
    /// The values that are in registers.
    pub values: Vec<Value>,
    /// The values that have been assigned or released since the op began.
    pub touched: Vec<Value>,
    /// All that has happened to `taken`, for the last pass to find scratch registers by.
    pub log: Vec<Change<F::Reg>>,
    homes: IdVec<Value, Residence<F::Reg>>,
    /// By unit id.
    owners: Vec<Option<Value>>,
}

impl<F: RegisterFile> Residents<F> {
    pub fn new(values: usize) -> Self {
        let home = Residence { now: None, was: None, position: 0, is_touched: false };
        Self {
            taken: UnitSet::EMPTY,
            values: Vec::new(),
            touched: Vec::new(),
            log: Vec::with_capacity(3 * values),
            homes: IdVec::filled(values, home),
            owners: vec![None; UnitSet::<F>::all().count()],
        }
    }

    #[inline]
    pub fn now(&self, value: Value) -> Option<F::Reg> {
        self.homes[value].now
    }

    #[inline]
    pub fn was(&self, value: Value) -> Option<F::Reg> {
        self.homes[value].was
    }

    #[inline]
    pub fn owner(&self, unit: u32) -> Option<Value> {
        self.owners[unit as usize]
    }

    /// Puts `value`, which is in no register, in `reg`, which is free.
    #[inline]
    pub fn assign(&mut self, value: Value, reg: F::Reg) {
        debug_assert!(self.now(value).is_none() && !self.taken.overlaps(reg));
        self.touch(value);
        self.homes[value].now = Some(reg);
        self.homes[value].position = self.values.len() as u32;
        self.values.push(value);
        self.taken.insert(reg);
        self.set_owner(reg, Some(value));
    }

    #[inline]
    pub fn release(&mut self, value: Value) {
        let Some(reg) = self.homes[value].now.take() else { return };
        self.touch(value);
        let position = self.homes[value].position;
        self.values.swap_remove(position as usize);
        if let Some(&moved) = self.values.get(position as usize) {
            self.homes[moved].position = position;
        }
        self.taken.remove(reg);
        self.set_owner(reg, None);
    }

    #[inline]
    fn set_owner(&mut self, reg: F::Reg, owner: Option<Value>) {
        reg.units().for_each(|unit| self.owners[unit.id() as usize] = owner);
        self.log.push(Change { reg, is_taken: owner.is_some() });
    }

    #[inline]
    fn touch(&mut self, value: Value) {
        if !core::mem::replace(&mut self.homes[value].is_touched, true) {
            self.touched.push(value);
        }
    }

    /// Ends the op: where each value is becomes where it was.
    #[inline]
    pub fn commit(&mut self) {
        for value in self.touched.drain(..) {
            let home = &mut self.homes[value];
            home.was = home.now;
            home.is_touched = false;
        }
    }

    /// Puts each value back where it was, but for those that `is_gone`.
    pub fn roll_back(&mut self, is_gone: impl Fn(Value) -> bool) {
        let touched = self.touched.clone();
        for &value in &touched {
            self.release(value);
        }
        for value in touched.into_iter().filter(|value| !is_gone(*value)) {
            if let Some(reg) = self.was(value) {
                self.assign(value, reg);
            }
        }
    }
}
