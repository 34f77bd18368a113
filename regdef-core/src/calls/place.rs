//! Applies a convention's rules to one value after another.

use super::cuts::{self, Pair, Span};
use super::members::{Members, is_sole};
use super::registers::{BankId, List, Registers, Taken};
use super::{
    Call, Convention, Cut, Error, Extension, FloatCount, Kind, Layout, Passing, Piece, Place, Rule,
    Scalar, Shortage, Signature, Type, TypeError, Value, Variadic,
};
use crate::{Register, RegisterFile};
use core::ops::Range;

impl<F: RegisterFile> Convention<F> {
    /// Gives `each` the pieces of a call: those of the result or its address, and then those of
    /// each argument, from its lowest byte. Padding may be in no piece. It allocates nothing.
    ///
    /// # Errors
    ///
    /// If this convention cannot pass one of the types. Discard the pieces that came before.
    pub fn place(
        &self,
        signature: &Signature<'_>,
        mut each: impl FnMut(Piece<F>),
    ) -> Result<Call<F>, Error<F>> {
        let variadic = match signature.unnamed {
            Some(_) => self.variadic.as_ref().ok_or(Error::Variadic(self.name))?,
            None => &Variadic::USUAL,
        };
        let named = variadic.named.unwrap_or(self.arguments.rules);
        let unnamed = variadic.unnamed.unwrap_or(self.arguments.rules);
        let results = variadic.results.unwrap_or(self.results.rules);

        let is_in_memory = match &signature.result {
            Some(ty) => !Placer::new(self, &self.results, &mut each).result(ty, results)?,
            None => false,
        };
        let mut placer = Placer::new(self, &self.arguments, &mut each);
        placer.mirrors_floats = variadic.mirrors_floats;
        if is_in_memory {
            placer.result_address(named);
        }
        for (index, ty) in signature.arguments().enumerate() {
            placer.argument(
                index,
                ty,
                if index < signature.named.len() { named } else { unnamed },
            )?;
        }
        let count = placer.registers.float_count;
        Ok(Call {
            stack_bytes: placer.finish()?,
            float_count: variadic.float_count.map(|reg| FloatCount { reg, count }),
            returned_address: self.returned_address.filter(|_| is_in_memory),
        })
    }
}

/// A value that is being placed.
struct Item<'a> {
    value: Value,
    ty: &'a Type<'a>,
    layout: Layout,
}

impl Item<'_> {
    #[inline]
    fn whole(&self) -> Span {
        Span { offset: 0, bytes: self.layout.bytes }
    }

    #[inline]
    fn is_address(&self) -> bool {
        matches!(self.value, Value::ArgumentAddress(_) | Value::ResultAddress)
    }
}

/// What a rule has made of a value. Where one gives `None`, the next is tried.
enum Outcome {
    Placed,
    Stack { is_packed: bool },
    Reference,
}

/// Places the arguments of a call, or its result.
struct Placer<'a, F: RegisterFile, E> {
    convention: &'a Convention<F>,
    passing: &'a Passing<F>,
    registers: Registers<F>,
    stack: Layout,
    /// What is gone of the budget of [`Cut::Members`].
    spent: u32,
    mirrors_floats: bool,
    /// The first fault in a place. Nothing depends on it, so it waits until the end.
    fault: Option<Error<F>>,
    each: &'a mut E,
}

impl<'a, F: RegisterFile, E: FnMut(Piece<F>)> Placer<'a, F, E> {
    #[inline]
    fn new(convention: &'a Convention<F>, passing: &'a Passing<F>, each: &'a mut E) -> Self {
        Self {
            convention,
            passing,
            registers: Registers::new(passing),
            stack: Layout { bytes: convention.stack.shadow, align: 1 },
            spent: 0,
            mirrors_floats: false,
            fault: None,
            each,
        }
    }

    /// Whether the result goes in registers.
    fn result(mut self, ty: &Type<'_>, rules: &[Rule]) -> Result<bool, Error<F>> {
        let item = self.item(Value::Result, ty)?;
        let outcome = self.decide(&item, rules);
        self.fault.map_or(Ok(matches!(outcome, Outcome::Placed)), Err)
    }

    #[inline]
    fn argument(&mut self, index: usize, ty: &Type<'_>, rules: &[Rule]) -> Result<(), Error<F>> {
        let item = self.item(Value::Argument(index), ty)?;
        match self.decide(&item, rules) {
            Outcome::Placed => {}
            Outcome::Stack { is_packed } => self.push(&item, item.whole(), is_packed),
            Outcome::Reference => self.address(Value::ArgumentAddress(index), rules),
        }
        Ok(())
    }

    fn result_address(&mut self, rules: &[Rule]) {
        let Some(reg) = self.convention.result_address else {
            return self.address(Value::ResultAddress, rules);
        };
        let item = self.address_item(Value::ResultAddress);
        self.registers.skip(&[reg]);
        self.fill(&item, item.whole(), Taken { reg, partner: None, bank: BankId::Integers });
    }

    fn address(&mut self, value: Value, rules: &[Rule]) {
        let item = self.address_item(value);
        match self.decide(&item, rules) {
            Outcome::Placed => {}
            Outcome::Stack { is_packed } => self.push(&item, item.whole(), is_packed),
            Outcome::Reference => self.push(&item, item.whole(), false),
        }
    }

    #[inline(always)]
    fn item<'t>(&self, value: Value, ty: &'t Type<'t>) -> Result<Item<'t>, Error<F>> {
        let layout =
            self.convention.types.layout(ty).map_err(|cause| self.refusal(value, cause))?;
        Ok(Item { value, ty, layout })
    }

    #[cold]
    fn refusal(&self, value: Value, cause: TypeError) -> Error<F> {
        let convention = self.convention.name;
        match value {
            Value::Argument(index) | Value::ArgumentAddress(index) => {
                Error::Argument { convention, index, cause }
            }
            Value::Result | Value::ResultAddress => Error::Result { convention, cause },
        }
    }

    fn address_item(&self, value: Value) -> Item<'static> {
        let types = &self.convention.types;
        Item { value, ty: &Type::PTR, layout: types.natural(types.address_bytes) }
    }

    /// The size of the arguments on the stack.
    #[inline]
    fn finish(mut self) -> Result<u32, Error<F>> {
        let end = self.stack.push(Layout { bytes: 0, align: self.convention.stack.slot });
        self.fault.map_or(end.ok_or(Error::StackTooLarge), Err)
    }

    #[inline(always)]
    fn decide(&mut self, item: &Item<'_>, rules: &[Rule]) -> Outcome {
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

    /// Most values take one register, so only that case is inlined.
    #[inline(always)]
    fn apply(&mut self, rule: &Rule, item: &Item<'_>) -> Option<Outcome> {
        let bank = if rule.cut == Cut::Float { BankId::Floats } else { BankId::Integers };
        let is_plain = matches!(rule.cut, Cut::Words | Cut::Float);
        let Some(list) = self.registers.fitting(bank, item.layout.bytes).filter(|_| is_plain)
        else {
            return self.cut_up(rule, item);
        };
        self.spend(item, u32::from(bank == BankId::Integers));
        let taken = if rule.has_registers { self.registers.take_first(list) } else { None };
        let Some(taken) = taken else { return self.run_short(rule, [bank]) };
        self.fill(item, item.whole(), taken);
        Some(Outcome::Placed)
    }

    #[inline(never)]
    fn cut_up(&mut self, rule: &Rule, item: &Item<'_>) -> Option<Outcome> {
        let types = &self.convention.types;
        let bytes = item.layout.bytes;
        let words = self.registers.widest(BankId::Integers);
        match rule.cut {
            Cut::Words => {
                let list = words?;
                self.spend(item, list.count_for(bytes));
                self.in_a_row(rule, item, list, list.bytes(), list.count_for(bytes))
            }
            // No register is wide enough.
            Cut::Float => None,
            Cut::Homogeneous { members, min_bytes } => {
                let size = cuts::element(types, item.ty)?.bytes;
                let list = self.registers.fitting(BankId::Floats, size);
                let list = list.filter(|_| size >= min_bytes && bytes / size <= members)?;
                self.in_a_row(rule, item, list, size, bytes / size)
            }
            Cut::Eightbytes => self.pair(rule, item, cuts::eightbytes(types, item.ty, bytes)?),
            Cut::Fields => self.pair(rule, item, cuts::fields(types, item.ty)?),
            Cut::Sole if is_sole(item.ty) => self.members(rule, item, words?),
            Cut::Sole => None,
            Cut::Members { budget } => {
                let list = words?;
                let cost = Members { types, word: list.bytes() }.cost(item.ty);
                if item.ty.kind() == Kind::Aggregate && self.spent.saturating_add(cost) > budget {
                    return None;
                }
                self.spend(item, cost);
                self.members(rule, item, list)
            }
            Cut::Reference => Some(Outcome::Reference),
        }
    }

    #[inline]
    fn spend(&mut self, item: &Item<'_>, words: u32) {
        if !item.is_address() {
            self.spent = self.spent.saturating_add(words);
        }
    }

    /// Puts `count` pieces of `size` bytes in registers of `list`.
    #[inline]
    fn in_a_row(
        &mut self,
        rule: &Rule,
        item: &Item<'_>,
        list: List<F>,
        size: u32,
        count: u32,
    ) -> Option<Outcome> {
        let bytes = item.layout.bytes;
        let Some(positions) = self.claim(rule, item, list, count as usize) else {
            return self.run_short(rule, [list.bank]);
        };
        let mut offset = 0;
        for position in positions {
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
            if item.value == Value::Result {
                return Some(outcome);
            }
        }
        if members.loses_bytes(item.ty) {
            self.fault = self.fault.or(Some(self.refusal(item.value, TypeError::PaddedUnion)));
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
    #[inline]
    fn claim(
        &mut self,
        rule: &Rule,
        item: &Item<'_>,
        list: List<F>,
        count: usize,
    ) -> Option<Range<usize>> {
        let step = if rule.is_aligned { list.count_for(item.layout.align) } else { 1 };
        let found = self.registers.find(list, count, step as usize);
        let may_split = rule.shortage == Shortage::Split
            && item.value != Value::Result
            && self.stack.bytes == self.convention.stack.shadow;
        if !rule.has_registers || found.len() < count && (found.is_empty() || !may_split) {
            return None;
        }
        if step > 1 {
            self.registers.skip(&list.regs[..found.start]);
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

    #[inline]
    fn run_short(
        &mut self,
        rule: &Rule,
        banks: impl IntoIterator<Item = BankId>,
    ) -> Option<Outcome> {
        match rule.shortage {
            Shortage::NextRule => return None,
            Shortage::Stack => {}
            Shortage::Close | Shortage::Split => {
                banks.into_iter().for_each(|bank| self.registers.close(bank));
            }
        }
        Some(Outcome::Stack { is_packed: rule.is_packed })
    }

    /// Puts `span` in a register.
    #[inline(always)]
    fn fill(&mut self, item: &Item<'_>, span: Span, Taken { reg, partner, bank }: Taken<F>) {
        let extension = self.extension(item);
        let bytes = extension.map_or(span.bytes, |extension| extension.bytes);
        if reg.bits() / 8 < bytes {
            self.fault.get_or_insert(Error::NarrowRegister { reg, bytes });
        }
        (self.each)(Piece {
            value: item.value,
            offset: span.offset,
            bytes: span.bytes,
            place: Place::Reg(reg),
            extension,
            mirror: partner.filter(|_| self.mirrors_floats && bank == BankId::Floats),
        });
    }

    /// Puts `span` next on the stack.
    #[inline]
    fn push(&mut self, item: &Item<'_>, span: Span, is_packed: bool) {
        let stack = &self.convention.stack;
        let slot = if is_packed { 1 } else { stack.slot };
        let extension = self.extension(item).filter(|_| !is_packed);
        let own_align = if span.offset == 0 { item.layout.align } else { 1 };
        let room = Layout {
            bytes: extension.map_or(span.bytes, |extension| extension.bytes),
            align: own_align.min(stack.max_argument_align).max(slot),
        };
        let offset = self.stack.push(room);
        let end = self.stack.push(Layout { bytes: 0, align: slot });
        let Some(offset) = end.and(offset) else {
            self.fault.get_or_insert(Error::StackTooLarge);
            return;
        };
        (self.each)(Piece {
            value: item.value,
            offset: span.offset,
            bytes: span.bytes,
            place: Place::Stack(offset),
            extension,
            mirror: None,
        });
    }

    #[inline]
    fn extension(&self, item: &Item<'_>) -> Option<Extension> {
        let Passing { extend_to, sign_extends_u32, .. } = *self.passing;
        let Type::Scalar(scalar) = *item.ty else { return None };
        // The operators do not branch, since the types of a signature are hard to predict.
        let is_narrow = (item.layout.bytes < extend_to) & !scalar.is_float();
        let is_signed = scalar.is_signed() | (scalar == Scalar::U32) & sign_extends_u32;
        is_narrow.then_some(Extension { is_signed, bytes: extend_to })
    }
}
