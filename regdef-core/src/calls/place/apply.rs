//! Applies one rule to one value.

use super::{Item, Outcome, Placer};
use crate::RegisterFile;
use crate::calls::cuts::{self, Pair, Span};
use crate::calls::members::{Members, is_plain, is_sole};
use crate::calls::registers::{BankId, List};
use crate::calls::{Cut, Layout, Passed, Piece, Rule, Shortage, Type, TypeError, TypeKind};
use core::ops::Range;

impl<F: RegisterFile, E: FnMut(Piece<F>)> Placer<'_, F, E> {
    pub(super) fn decide(&mut self, item: &Item<'_>, rules: &[Rule]) -> Outcome {
        if matches!(item.ty, Type::InMemory(_)) {
            return Outcome::Reference;
        } else if item.layout.bytes == 0 {
            return Outcome::Placed;
        }
        let kind = item.ty.kind();
        for rule in rules {
            if rule.takes(kind, item.layout.bytes)
                && let Some(outcome) = self.apply(rule, item)
            {
                return outcome;
            }
        }
        Outcome::Stack { is_packed: false }
    }

    fn apply(&mut self, rule: &Rule, item: &Item<'_>) -> Option<Outcome> {
        let types = &self.convention.types;
        let bytes = item.layout.bytes;
        let words = self.registers.widest(BankId::Integers);
        match rule.cut {
            Cut::Words => self.words(rule, item),
            Cut::Float => self.whole(rule, item, self.registers.fitting(BankId::Floats, bytes)?),
            Cut::Homogeneous { members, min_bytes } => {
                let size = cuts::element(types, item.ty, bytes)?.bytes;
                let list = self.registers.fitting(BankId::Floats, size);
                let list = list.filter(|_| size >= min_bytes && bytes / size <= members)?;
                // It is passed as an array of its elements would be, but for its members' alignments.
                let of_one = types.natural(size).align;
                let align = match types.passes_natural_align {
                    true => item.layout.align.max(of_one.min(8)),
                    false => of_one,
                };
                let item = &Item { layout: Layout { bytes, align }, ..*item };
                if let Outcome::Stack { is_packed } =
                    self.in_a_row(rule, item, list, size, bytes / size)?
                {
                    return Some(self.on_stack(item, is_packed));
                }
                Some(Outcome::Placed)
            }
            Cut::Eightbytes => {
                let splits_f80 = self.registers.passing.splits_f80;
                let fits = self.registers.fitting(BankId::Floats, bytes).is_some();
                self.pair(rule, item, cuts::eightbytes(types, item.ty, bytes, fits, splits_f80)?)
            }
            Cut::Fields => self.pair(rule, item, cuts::fields(types, item.ty, bytes)?),
            Cut::Sole if is_sole(item.ty) => self.members(rule, item, words?),
            Cut::Sole => None,
            Cut::Members { budget } => {
                let list = words.filter(|_| is_plain(item.ty))?;
                let cost = Members { types, word: list.bytes() }.cost(item.ty);
                if item.ty.kind() == TypeKind::Aggregate
                    && self.spent + u64::from(cost) > budget.into()
                {
                    return None;
                }
                let outcome = self.members(rule, item, list)?;
                self.spend(item, cost);
                Some(outcome)
            }
            Cut::Reference => Some(Outcome::Reference),
        }
    }

    /// Puts all of an argument on the stack. A result is left to go in memory.
    fn on_stack(&mut self, item: &Item<'_>, is_packed: bool) -> Outcome {
        if item.value == Passed::Result {
            return Outcome::Stack { is_packed };
        }
        self.push(item, item.whole(), is_packed);
        Outcome::Placed
    }

    fn words(&mut self, rule: &Rule, item: &Item<'_>) -> Option<Outcome> {
        let (outcome, count) = match self.registers.fitting(BankId::Integers, item.layout.bytes) {
            Some(list) => (self.whole(rule, item, list)?, 1),
            None => {
                let list = self.registers.widest(BankId::Integers)?;
                let count = list.count_for(item.layout.bytes);
                (self.in_a_row(rule, item, list, list.bytes(), count)?, count)
            }
        };
        self.spend(item, count);
        Some(outcome)
    }

    /// Puts all of a value in one register of `list`.
    #[inline(always)]
    pub(super) fn whole(&mut self, rule: &Rule, item: &Item<'_>, list: List<F>) -> Option<Outcome> {
        let taken = if rule.has_registers { self.registers.take_first(list) } else { None };
        let Some(taken) = taken else { return self.run_short(rule, [list.bank]) };
        self.fill(item, item.whole(), taken);
        Some(Outcome::Placed)
    }

    #[inline(always)]
    pub(super) fn spend(&mut self, item: &Item<'_>, words: u32) {
        if !item.is_address() {
            self.spent += u64::from(words);
        }
    }

    /// Puts `count` pieces of `size` bytes in registers of `list`.
    #[inline(always)]
    fn in_a_row(
        &mut self,
        rule: &Rule,
        item: &Item<'_>,
        list: List<F>,
        size: u32,
        count: u32,
    ) -> Option<Outcome> {
        let bytes = item.layout.bytes;
        let Some(mut positions) = self.claim(rule, item, list, count as usize) else {
            return self.run_short(rule, [list.bank]);
        };
        let mut offset = 0;
        let mut next = || if rule.is_reversed { positions.next_back() } else { positions.next() };
        while let Some(position) = next() {
            let taken = self.registers.take(list, position);
            self.fill(item, Span { offset, bytes: size.min(bytes - offset) }, taken);
            offset += size;
        }
        if offset < bytes {
            self.push(item, Span { offset, bytes: bytes - offset }, rule.is_packed);
        }
        Some(Outcome::Placed)
    }

    /// Puts each member in the next register of `list`, or in a slot of its own.
    fn members(&mut self, rule: &Rule, item: &Item<'_>, list: List<F>) -> Option<Outcome> {
        let members = Members { types: &self.convention.types, word: list.bytes() };
        let walk = |visit: &mut dyn FnMut(Span)| match item.is_address() {
            // It may be narrower than the pointer that stands for it.
            true => item.whole().chunks(list.bytes()).for_each(visit),
            false => members.walk(item.ty, 0, visit),
        };
        let mut count = 0;
        walk(&mut |_| count += 1);
        let mut positions = self.claim(rule, item, list, count).unwrap_or_default();
        if positions.is_empty() {
            let outcome = self.run_short(rule, [list.bank])?;
            if item.value == Passed::Result {
                return Some(outcome);
            }
        }
        if members.loses_bytes(item.ty) {
            self.note(self.refusal(item.value, TypeError::PaddedUnion));
        }
        walk(&mut |span| match positions.next() {
            Some(position) => {
                let taken = self.registers.take(list, position);
                self.fill(item, span, taken);
            }
            None => self.push(item, span, rule.is_packed),
        });
        Some(Outcome::Placed)
    }

    /// The positions in `list` for `count` pieces, or for the first of them if the rest may go on
    /// the stack.
    #[inline(always)]
    fn claim(
        &mut self,
        rule: &Rule,
        item: &Item<'_>,
        list: List<F>,
        count: usize,
    ) -> Option<Range<usize>> {
        let step = self.step(rule, item, list);
        let found = self.registers.find(list, count, step);
        let may_split = rule.shortage == Shortage::Split
            && item.value != Passed::Result
            && self.stack.bytes == self.convention.stack.shadow;
        if !rule.has_registers || found.len() < count && (found.is_empty() || !may_split) {
            return None;
        }
        if step > 1 {
            self.registers.skip_to(list, found.start);
        }
        Some(found)
    }

    /// Gives each part a register of its own bank, or none of them any.
    fn pair(&mut self, rule: &Rule, item: &Item<'_>, parts: Pair) -> Option<Outcome> {
        let mut trial = self.registers;
        let mut taken = [None; 2];
        for (part, taken) in parts.iter().flatten().zip(&mut taken) {
            *taken = trial.take_first(trial.fitting(part.bank, part.span.bytes)?);
            if taken.is_none() || !rule.has_registers {
                return self.run_short(rule, parts.iter().flatten().map(|part| part.bank));
            }
        }
        self.registers = trial;
        for (part, taken) in parts.iter().flatten().zip(taken.into_iter().flatten()) {
            self.fill(item, part.span, taken);
        }
        Some(Outcome::Placed)
    }

    #[inline(always)]
    pub(super) fn run_short(
        &mut self,
        rule: &Rule,
        banks: impl IntoIterator<Item = BankId>,
    ) -> Option<Outcome> {
        match rule.shortage {
            Shortage::NextRule => return None,
            Shortage::Stack => {}
            Shortage::Close | Shortage::Split => {
                for bank in banks {
                    self.registers.close(bank);
                }
            }
        }
        Some(Outcome::Stack { is_packed: rule.is_packed })
    }
}
