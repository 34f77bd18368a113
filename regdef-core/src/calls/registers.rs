//! Hands out the registers of one side of a call, by their units.

use super::{Bank, Passing};
use crate::{RegisterFile, UnitSet};
use core::ops::Range;

/// A bank has a list for each power of two up to 16 bytes.
const SIZES: usize = 5;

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
    /// The logarithm of the size.
    log: u32,
}

impl<F: RegisterFile> List<F> {
    #[inline]
    pub(super) fn bytes(self) -> u32 {
        1 << self.log
    }

    /// How many of these registers it takes to hold `bytes`.
    #[inline]
    pub(super) fn count_for(self, bytes: u32) -> u32 {
        (bytes + self.bytes() - 1) >> self.log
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

/// What is left of a bank.
#[derive(Clone, Copy)]
struct Stock<F: RegisterFile> {
    lists: [&'static [F::Reg]; SIZES],
    /// A bit for each list that is not empty.
    sizes: u32,
    /// In each list, nothing before this position is free.
    firsts: [usize; SIZES],
}

impl<F: RegisterFile> Stock<F> {
    #[inline]
    fn new(bank: &Bank<F>) -> Self {
        let lists = [bank.bytes1, bank.bytes2, bank.bytes4, bank.bytes8, bank.bytes16];
        let sizes = lists.iter().rfold(0, |sizes, list| sizes << 1 | u32::from(!list.is_empty()));
        Self { lists, sizes, firsts: [0; SIZES] }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Registers<F: RegisterFile> {
    /// How many float registers have been handed out.
    pub(super) float_count: u32,
    busy: UnitSet<F>,
    /// By [`BankId`].
    stocks: [Stock<F>; 3],
    shares_positions: bool,
}

impl<F: RegisterFile> Registers<F> {
    #[inline]
    pub(super) fn new(passing: &Passing<F>) -> Self {
        let extended = Bank { bytes16: passing.extended, ..Bank::EMPTY };
        Self {
            float_count: 0,
            busy: UnitSet::EMPTY,
            stocks: [
                Stock::new(&passing.integers),
                Stock::new(&passing.floats),
                Stock::new(&extended),
            ],
            shares_positions: passing.shares_positions,
        }
    }

    /// The narrowest registers of `bank` that hold `bytes`.
    #[inline]
    pub(super) fn fitting(&self, bank: BankId, bytes: u32) -> Option<List<F>> {
        let least = u32::BITS - bytes.saturating_sub(1).leading_zeros();
        self.list(
            bank,
            least + self.stocks[bank as usize].sizes.unbounded_shr(least).trailing_zeros(),
        )
    }

    #[inline]
    pub(super) fn widest(&self, bank: BankId) -> Option<List<F>> {
        self.list(bank, self.stocks[bank as usize].sizes.checked_ilog2()?)
    }

    #[inline]
    fn list(&self, bank: BankId, log: u32) -> Option<List<F>> {
        Some(List { bank, regs: self.stocks[bank as usize].lists.get(log as usize)?, log })
    }

    /// The first `count` free positions in a row that start at a multiple of `step`, a power of
    /// two. They are fewer if the list ends first.
    #[inline]
    pub(super) fn find(&mut self, list: List<F>, count: usize, step: usize) -> Range<usize> {
        let len = list.regs.len();
        let aligned = |position: usize| (position + step - 1) & !(step - 1);
        let mut start = aligned(self.first_free(list));
        for at in start..len {
            if self.busy.overlaps(list.regs[at]) {
                start = aligned(at + 1);
            } else if at + 1 == start + count {
                return start..at + 1;
            }
        }
        start.min(len)..len
    }

    /// The position of the first free register of `list`, or else its length.
    #[inline(always)]
    fn first_free(&mut self, list: List<F>) -> usize {
        let first = &mut self.stocks[list.bank as usize].firsts[list.log as usize];
        while list.regs.get(*first).is_some_and(|reg| self.busy.overlaps(*reg)) {
            *first += 1;
        }
        *first
    }

    /// Takes the first free register of `list`.
    #[inline(always)]
    pub(super) fn take_first(&mut self, list: List<F>) -> Option<Taken<F>> {
        let position = self.first_free(list);
        (position < list.regs.len()).then(|| self.take(list, position))
    }

    #[inline(always)]
    pub(super) fn take(&mut self, list: List<F>, position: usize) -> Taken<F> {
        let reg = list.regs[position];
        let partner = if self.shares_positions { self.use_up(list.bank, position) } else { None };
        let first = &mut self.stocks[list.bank as usize].firsts[list.log as usize];
        *first += usize::from(*first == position);
        self.busy.insert(reg);
        self.float_count += u32::from(list.bank == BankId::Floats);
        Taken { reg, partner, bank: list.bank }
    }

    /// Uses up the register of the other bank that is at `position`.
    fn use_up(&mut self, bank: BankId, position: usize) -> Option<F::Reg> {
        let other = if bank == BankId::Integers { BankId::Floats } else { BankId::Integers };
        let reg = *self.widest(other)?.regs.get(position)?;
        self.busy.insert(reg);
        Some(reg)
    }

    /// Gives `regs` to no argument.
    pub(super) fn skip(&mut self, regs: &[F::Reg]) {
        self.busy.extend(regs.iter().copied());
    }

    /// Hands out nothing more of `bank`.
    #[inline]
    pub(super) fn close(&mut self, bank: BankId) {
        let stock = &mut self.stocks[bank as usize];
        stock.firsts = stock.lists.map(<[_]>::len);
    }
}
