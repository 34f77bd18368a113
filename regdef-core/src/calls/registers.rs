//! Hands out the registers of one side of a call, by their units.

use super::Passing;
use crate::queries::internals::Tables;
use crate::tables::{HasTables, UnitMask};
use crate::{Enumerated, Register, RegisterFile, UnitSet};
use core::ops::Range;

/// A bank has a list for each power of two up to 16 bytes.
const SIZES: usize = 5;
/// The lists of the two banks and that for `f80`. The two of wider floats, which are rare, follow.
const USUAL_LISTS: usize = 2 * SIZES + 1;
pub(super) const LISTS: usize = USUAL_LISTS + 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BankId {
    Integers,
    Floats,
    Extended,
}

impl BankId {
    /// Where its list of single bytes is among those of a [`Passing`]. That for `f80` has 16.
    #[inline(always)]
    fn first_list(self) -> usize {
        match self {
            Self::Integers => 0,
            Self::Extended => 1,
            Self::Floats => SIZES + 1,
        }
    }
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
    #[inline(always)]
    fn index(self) -> usize {
        self.bank.first_list() + self.log as usize
    }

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

#[derive(Clone, Copy)]
pub(super) struct Registers<'a, F: RegisterFile> {
    /// How many float registers have been handed out.
    pub(super) float_count: u32,
    busy: UnitSet<F>,
    pub(super) passing: &'a Passing<F>,
    /// In each of its [`lists`](Passing::lists), nothing before this position is free.
    firsts: [u32; LISTS],
    /// A bit for each of the usual lists that is not empty.
    filled: u32,
}

impl<'a, F: RegisterFile> Registers<'a, F> {
    #[inline(always)]
    pub(super) fn new(passing: &'a Passing<F>) -> Self {
        let lists = passing.lists();
        Self {
            float_count: 0,
            busy: UnitSet::EMPTY,
            passing,
            firsts: [0; LISTS],
            filled: lists[..USUAL_LISTS]
                .iter()
                .rfold(0, |bits, list| bits << 1 | u32::from(!list.is_empty())),
        }
    }

    /// The narrowest registers of `bank` that hold `bytes`.
    #[inline]
    pub(super) fn fitting(&self, bank: BankId, bytes: u32) -> Option<List<F>> {
        let (Passing { floats32, floats64, .. }, least) = (self.passing, ceiling_log(bytes));
        self.at_least(bank, 1_u32.unbounded_shl(least)).or_else(|| {
            let wide = [(5, *floats32), (6, *floats64)].map(|(log, regs)| List { bank, regs, log });
            let suits = |list: &List<F>| list.log >= least && !list.regs.is_empty();
            wide.into_iter().find(suits).filter(|_| bank == BankId::Floats)
        })
    }

    /// The narrowest registers of `bank` that have at least `bytes`, a power of two.
    #[inline(always)]
    pub(super) fn at_least(&self, bank: BankId, bytes: u32) -> Option<List<F>> {
        self.list(bank, (self.sizes(bank) & bytes.wrapping_neg()).trailing_zeros())
    }

    #[inline]
    pub(super) fn widest(&self, bank: BankId) -> Option<List<F>> {
        self.list(bank, self.sizes(bank).checked_ilog2()?)
    }

    /// A bit for each size that `bank` has.
    #[inline(always)]
    fn sizes(&self, bank: BankId) -> u32 {
        let own = if bank == BankId::Extended { 1 << (SIZES - 1) } else { (1 << SIZES) - 1 };
        self.filled >> bank.first_list() & own
    }

    #[inline(always)]
    fn list(&self, bank: BankId, log: u32) -> Option<List<F>> {
        let Passing { integers, floats, extended, .. } = self.passing;
        let regs = match bank {
            BankId::Integers => integers.list(log)?,
            BankId::Floats => floats.list(log)?,
            BankId::Extended => (log < SIZES as u32).then_some(*extended)?,
        };
        Some(List { bank, regs, log })
    }

    /// The first `count` free positions in a row whose registers do not overlap, and that start at
    /// a multiple of `step`, a power of two. They are fewer if the list ends first.
    #[inline(always)]
    pub(super) fn find(&self, list: List<F>, count: usize, step: usize) -> Range<usize> {
        let len = list.regs.len();
        let aligned = |position: usize| (position + step - 1) & !(step - 1);
        let mut start = aligned(self.firsts[list.index()] as usize);
        for (at, reg) in list.regs.iter().enumerate().skip(start) {
            if self.busy.overlaps(*reg) {
                start = aligned(at + 1);
            } else if let Some(rival) =
                (start..at).rfind(|earlier| list.regs[*earlier].overlaps(*reg))
            {
                start = aligned(rival + 1);
            }
            if at + 1 == start + count {
                return start..at + 1;
            }
        }
        start.min(len)..len
    }

    /// Takes the first free register of `list`.
    #[inline(always)]
    pub(super) fn take_first(&mut self, list: List<F>) -> Option<Taken<F>> {
        loop {
            let position = self.firsts[list.index()] as usize;
            let reg = *list.regs.get(position)?;
            self.firsts[list.index()] += 1;
            if self.occupy(reg) {
                return Some(self.taken(list, position));
            }
        }
    }

    /// Takes what [`find`](Self::find) would find of two registers, if they are the first that it
    /// would try.
    #[inline(always)]
    pub(super) fn take_next_two(&mut self, list: List<F>, step: usize) -> Option<[Taken<F>; 2]> {
        let start = (self.firsts[list.index()] as usize + step - 1) & !(step - 1);
        let &[low, high] = list.regs.get(start..start + 2)? else { return None };
        if !self.occupy(low) {
            return None;
        }
        if !self.occupy(high) {
            self.busy.remove(low);
            return None;
        }
        self.skip_to(list, start);
        self.firsts[list.index()] = start as u32 + 2;
        Some([self.taken(list, start), self.taken(list, start + 1)])
    }

    /// Whether it is known, with no search, that `list` has nothing free.
    #[inline(always)]
    pub(super) fn is_used_up(&self, list: List<F>) -> bool {
        self.firsts[list.index()] as usize >= list.regs.len()
    }

    /// Takes a register that [`find`](Self::find) has found.
    #[inline(always)]
    pub(super) fn take(&mut self, list: List<F>, position: usize) -> Taken<F> {
        self.mark(list, position);
        self.taken(list, position)
    }

    #[inline(always)]
    fn mark(&mut self, list: List<F>, position: usize) {
        let first = &mut self.firsts[list.index()];
        *first += u32::from(*first as usize == position);
        self.busy.insert(list.regs[position]);
    }

    #[inline(always)]
    fn taken(&mut self, list: List<F>, position: usize) -> Taken<F> {
        let partner =
            if self.passing.shares_positions { self.use_up(list.bank, position) } else { None };
        self.float_count += u32::from(list.bank == BankId::Floats);
        Taken { reg: list.regs[position], partner, bank: list.bank }
    }

    /// Makes `reg` busy if all of it is free, and says whether it was.
    #[inline(always)]
    pub(super) fn occupy(&mut self, reg: F::Reg) -> bool {
        let UnitMask { first, bits } = Tables::<F>::units().mask(reg.id());
        let mask = bits << (first % 64);
        match self.busy.0.words_mut().get_mut(first as usize / 64) {
            Some(word) if bits != 0 && mask >> (first % 64) == bits => {
                let is_free = *word & mask == 0;
                *word |= if is_free { mask } else { 0 };
                is_free
            }
            _ => self.occupy_words(reg),
        }
    }

    #[cold]
    fn occupy_words(&mut self, reg: F::Reg) -> bool {
        let is_free = !self.busy.overlaps(reg);
        if is_free {
            self.busy.insert(reg);
        }
        is_free
    }

    /// Uses up the register of the other bank that is at `position`.
    #[inline]
    fn use_up(&mut self, bank: BankId, position: usize) -> Option<F::Reg> {
        let other = if bank == BankId::Integers { BankId::Floats } else { BankId::Integers };
        let list = self.widest(other)?;
        let reg = *list.regs.get(position)?;
        self.mark(list, position);
        Some(reg)
    }

    /// Gives the registers before `position` to no argument.
    #[inline]
    pub(super) fn skip_to(&mut self, list: List<F>, position: usize) {
        for skipped in self.firsts[list.index()] as usize..position {
            self.mark(list, skipped);
        }
    }

    /// Hands out nothing more of `bank`.
    #[inline]
    pub(super) fn close(&mut self, bank: BankId) {
        let own = match bank {
            BankId::Integers => 0..SIZES,
            BankId::Extended => SIZES..SIZES + 1,
            BankId::Floats => SIZES + 1..LISTS,
        };
        self.firsts[own].fill(i32::MAX as u32);
    }
}

/// The logarithm of the least power of two that is at least `bytes`.
#[inline]
fn ceiling_log(bytes: u32) -> u32 {
    u32::BITS - bytes.saturating_sub(1).leading_zeros()
}
