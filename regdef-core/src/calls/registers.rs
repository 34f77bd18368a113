//! Hands out the registers of one side of a call, by their units.

use super::{Bank, Passing};
use crate::{RegisterFile, UnitSet};
use core::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BankId {
    Integers,
    Floats,
    Extended,
}

/// The registers of one size in a bank.
#[derive(Clone, Copy)]
pub(super) struct List<F: RegisterFile> {
    pub(super) bank: BankId,
    pub(super) regs: &'static [F::Reg],
    pub(super) bytes: u32,
}

impl<F: RegisterFile> Bank<F> {
    #[inline]
    fn lists(&self, bank: BankId) -> impl DoubleEndedIterator<Item = List<F>> {
        let lists = [&self.bytes1, &self.bytes2, &self.bytes4, &self.bytes8, &self.bytes16];
        let sized = lists.into_iter().enumerate();
        sized.filter(|(_, regs)| !regs.is_empty()).map(move |(log, regs)| List {
            bank,
            regs,
            bytes: 1 << log,
        })
    }
}

impl<F: RegisterFile> Passing<F> {
    /// The narrowest registers of `bank` that hold `bytes`.
    #[inline]
    pub(super) fn fitting(&self, bank: BankId, bytes: u32) -> Option<List<F>> {
        match bank {
            BankId::Integers => self.integers.lists(bank).find(|list| list.bytes >= bytes),
            BankId::Floats => self.floats.lists(bank).find(|list| list.bytes >= bytes),
            BankId::Extended => Some(List { bank, regs: self.extended, bytes }),
        }
    }

    /// The widest integer registers.
    #[inline]
    pub(super) fn words(&self) -> Option<List<F>> {
        self.integers.lists(BankId::Integers).next_back()
    }

    /// The register of the other bank that the one at `position` of `bank` uses up.
    fn partner(&self, bank: BankId, position: usize) -> Option<F::Reg> {
        let other = match bank {
            BankId::Integers => self.floats.lists(BankId::Floats).next_back(),
            BankId::Floats => self.words(),
            BankId::Extended => None,
        };
        other?.regs.get(position).copied()
    }
}

/// A register that has been handed out.
#[derive(Clone, Copy)]
pub(super) struct Taken<F: RegisterFile> {
    pub(super) reg: F::Reg,
    /// What it used up in the other bank.
    pub(super) partner: Option<F::Reg>,
    pub(super) bank: BankId,
}

#[derive(Clone, Copy)]
pub(super) struct Registers<'a, F: RegisterFile> {
    pub(super) passing: &'a Passing<F>,
    /// How many float registers have been handed out.
    pub(super) float_count: u32,
    busy: UnitSet<F>,
    /// By [`BankId`].
    is_closed: [bool; 3],
}

impl<'a, F: RegisterFile> Registers<'a, F> {
    #[inline]
    pub(super) fn new(passing: &'a Passing<F>) -> Self {
        Self { passing, float_count: 0, busy: UnitSet::EMPTY, is_closed: [false; 3] }
    }

    /// The first `count` free positions in a row that start at a multiple of `step`, a power of
    /// two. They are fewer if the list ends first.
    #[inline]
    pub(super) fn find(&self, list: List<F>, count: usize, step: usize) -> Range<usize> {
        let len = list.regs.len();
        if self.is_closed[list.bank as usize] {
            return len..len;
        }
        let mut start = 0;
        for (at, reg) in list.regs.iter().enumerate() {
            if self.busy.overlaps(*reg) {
                start = (at + step) & !(step - 1);
            } else if at + 1 == start + count {
                return start..at + 1;
            }
        }
        start.min(len)..len
    }

    #[inline]
    pub(super) fn take(&mut self, list: List<F>, position: usize) -> Taken<F> {
        let reg = list.regs[position];
        let shares = self.passing.shares_positions;
        let partner = if shares { self.passing.partner(list.bank, position) } else { None };
        self.busy.insert(reg);
        self.busy.extend(partner);
        self.float_count += u32::from(list.bank == BankId::Floats);
        Taken { reg, partner, bank: list.bank }
    }

    /// Takes the first free register of `list`.
    #[inline]
    pub(super) fn take_first(&mut self, list: List<F>) -> Option<Taken<F>> {
        self.find(list, 1, 1).next().map(|position| self.take(list, position))
    }

    /// Gives `regs` to no argument.
    pub(super) fn skip(&mut self, regs: &[F::Reg]) {
        self.busy.extend(regs.iter().copied());
    }

    /// Hands out nothing more of `bank`.
    pub(super) fn close(&mut self, bank: BankId) {
        self.is_closed[bank as usize] = true;
    }
}
