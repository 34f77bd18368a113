//! A short cut for the usual argument: a scalar of one or two registers, whose first rule is a plain
//! one.
//!
//! It gives the places that `apply` would. Where it gives `None`, it has changed nothing.

use super::{Item, Outcome, Placer};
use crate::RegisterFile;
use crate::calls::cuts::Span;
use crate::calls::registers::BankId;
use crate::calls::{Cut, Layout, Passed, Piece, Rule, Type};

impl<F: RegisterFile, E: FnMut(Piece<F>)> Placer<'_, F, E> {
    #[inline(always)]
    pub(super) fn plain_scalar(
        &mut self,
        index: usize,
        ty: &Type<'_>,
        rules: &[Rule],
    ) -> Option<()> {
        let types = &self.convention.types;
        let Type::Scalar(scalar) = *ty else { return None };
        if self.unusual & scalar.bit() != 0 {
            return None;
        }
        let bytes = types.bytes(scalar);
        let rule = rules.iter().find(|rule| rule.takes_power_of_two(scalar.kind(), bytes))?;
        let layout = Layout { bytes, align: bytes.min(types.max_align) };
        let item = Item { value: Passed::Argument(index), ty: &Type::Scalar(scalar), layout };
        let outcome = match rule.cut {
            Cut::Words => self.few_words(rule, &item),
            Cut::Float => self.whole(rule, &item, self.registers.at_least(BankId::Floats, bytes)?),
            _ => None,
        };
        if let Outcome::Stack { is_packed } = outcome? {
            self.push(&item, item.whole(), is_packed);
        }
        Some(())
    }

    #[inline(always)]
    fn few_words(&mut self, rule: &Rule, item: &Item<'_>) -> Option<Outcome> {
        let (outcome, count) = match self.registers.at_least(BankId::Integers, item.layout.bytes) {
            Some(list) => (self.whole(rule, item, list)?, 1),
            None => (self.two_words(rule, item)?, 2),
        };
        self.spend(item, count);
        Some(outcome)
    }

    #[inline(always)]
    fn two_words(&mut self, rule: &Rule, item: &Item<'_>) -> Option<Outcome> {
        let list = self.registers.widest(BankId::Integers)?;
        let bytes = list.bytes();
        if item.layout.bytes != 2 * bytes || rule.is_reversed {
            return None;
        }
        if !rule.has_registers || self.registers.is_used_up(list) {
            return self.run_short(rule, [list.bank]);
        }
        let step = self.step(rule, item, list);
        let [low, high] = self.registers.take_next_two(list, step)?;
        self.fill(item, Span { offset: 0, bytes }, low);
        self.fill(item, Span { offset: bytes, bytes }, high);
        Some(Outcome::Placed)
    }
}
