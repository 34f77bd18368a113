//! Places one value of a call after another, and reports their pieces.

mod apply;
mod scalar;

use super::cuts::Span;
use super::registers::{BankId, List, Registers, Taken};
use super::{
    Call, Convention, Error, Extension, FloatCount, Layout, Passed, Passing, Piece, Place, Rule,
    Scalar, Signature, Type, TypeError, Variadic,
};
use crate::{Register, RegisterFile};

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
        for (index, ty) in signature.named.iter().enumerate() {
            if placer.plain_scalar(index, ty, named).is_none() {
                placer.argument(index, ty, named)?;
            }
        }
        for (ty, index) in signature.unnamed.unwrap_or_default().iter().zip(signature.named.len()..)
        {
            placer.argument(index, ty, unnamed)?;
        }
        let count = placer.registers.float_count;
        Ok(Call {
            stack_align: placer.stack.align.max(self.stack.align),
            stack_bytes: placer.finish()?,
            float_count: variadic.float_count.map(|reg| FloatCount { reg, count }),
            returned_address: self.returned_address.filter(|_| is_in_memory),
        })
    }
}

/// A value that is being placed.
struct Item<'a> {
    value: Passed,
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
        matches!(self.value, Passed::ArgumentAddress(_) | Passed::ResultAddress)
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
    registers: Registers<'a, F>,
    stack: Layout,
    /// What is gone of the budget of [`Cut::Members`](super::Cut::Members).
    spent: u64,
    mirrors_floats: bool,
    /// A bit for each scalar that the data model lacks, or whose size is not a power of two.
    unusual: u32,
    /// The first error in placing a piece. No later piece depends on it, so it is reported at the
    /// end.
    fault: Option<Error<F>>,
    each: &'a mut E,
}

impl<'a, F: RegisterFile, E: FnMut(Piece<F>)> Placer<'a, F, E> {
    #[inline(always)]
    fn new(convention: &'a Convention<F>, passing: &'a Passing<F>, each: &'a mut E) -> Self {
        Self {
            convention,
            registers: Registers::new(passing),
            stack: Layout { bytes: convention.stack.shadow, align: 1 },
            spent: 0,
            mirrors_floats: false,
            unusual: convention.types.unusual(),
            fault: None,
            each,
        }
    }

    /// The first register of `item` is at a multiple of this position in `list`.
    #[inline(always)]
    fn step(&self, rule: &Rule, item: &Item<'_>, list: List<F>) -> usize {
        let align = || item.layout.align.min(self.convention.types.max_align).max(1);
        if rule.is_aligned { list.count_for(align()) as usize } else { 1 }
    }

    /// Whether the result needs no memory.
    fn result(mut self, ty: &Type<'_>, rules: &[Rule]) -> Result<bool, Error<F>> {
        let item = self.item(Passed::Result, ty)?;
        let outcome = self.decide(&item, rules);
        self.fault.map_or(Ok(matches!(outcome, Outcome::Placed)), Err)
    }

    #[inline(never)]
    fn argument(&mut self, index: usize, ty: &Type<'_>, rules: &[Rule]) -> Result<(), Error<F>> {
        let item = self.item(Passed::Argument(index), ty)?;
        match self.decide(&item, rules) {
            Outcome::Placed => {}
            Outcome::Stack { is_packed } => self.push(&item, item.whole(), is_packed),
            Outcome::Reference => self.address(Passed::ArgumentAddress(index), rules),
        }
        Ok(())
    }

    fn result_address(&mut self, rules: &[Rule]) {
        let Some(reg) = self.convention.result_address else {
            return self.address(Passed::ResultAddress, rules);
        };
        let item = self.address_item(Passed::ResultAddress);
        self.registers.occupy(reg);
        self.fill(&item, item.whole(), Taken { reg, partner: None, bank: BankId::Integers });
    }

    fn address(&mut self, value: Passed, rules: &[Rule]) {
        let item = self.address_item(value);
        match self.decide(&item, rules) {
            Outcome::Placed => {}
            Outcome::Stack { is_packed } => self.push(&item, item.whole(), is_packed),
            Outcome::Reference => self.push(&item, item.whole(), false),
        }
    }

    #[inline(always)]
    fn item<'t>(&self, value: Passed, ty: &'t Type<'t>) -> Result<Item<'t>, Error<F>> {
        let types = &self.convention.types;
        let mut layout = types.layout(ty).map_err(|cause| self.refusal(value, cause))?;
        if types.passes_natural_align && matches!(ty, Type::Aligned(..)) {
            layout.align = types.of_part(&ty.unaligned()).align;
        }
        Ok(Item { value, ty, layout })
    }

    #[cold]
    fn refusal(&self, value: Passed, cause: TypeError) -> Error<F> {
        let convention = self.convention.name;
        match value {
            Passed::Argument(index) | Passed::ArgumentAddress(index) => {
                Error::Argument { convention, index, cause }
            }
            Passed::Result | Passed::ResultAddress => Error::Result { convention, cause },
        }
    }

    #[cold]
    fn note(&mut self, fault: Error<F>) {
        self.fault.get_or_insert(fault);
    }

    fn address_item(&self, value: Passed) -> Item<'static> {
        let types = &self.convention.types;
        Item { value, ty: &Type::PTR, layout: types.natural(types.address_bytes) }
    }

    /// The size of the arguments on the stack.
    #[inline]
    fn finish(&mut self) -> Result<u32, Error<F>> {
        let end = self.stack.push(Layout { bytes: 0, align: self.convention.stack.slot });
        match &self.fault {
            Some(fault) => Err(*fault),
            None => end.ok_or(Error::StackTooLarge),
        }
    }

    /// Puts `span` in a register.
    #[inline(always)]
    fn fill(&mut self, item: &Item<'_>, span: Span, Taken { reg, partner, bank }: Taken<F>) {
        let extension = self.extension(item);
        let bytes = extension.map_or(span.bytes, |extension| extension.bytes);
        if reg.bits() / 8 < bytes {
            self.note(Error::NarrowRegister { reg, bytes });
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
    #[inline(always)]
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
            return self.note(Error::StackTooLarge);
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

    #[inline(always)]
    fn extension(&self, item: &Item<'_>) -> Option<Extension> {
        let Passing { extend_to, sign_extends_u32, .. } = *self.registers.passing;
        let Type::Scalar(scalar) = *item.ty else { return None };
        // The operators do not branch, since the types of a signature are hard to predict.
        let is_narrow = (item.layout.bytes < extend_to) & !scalar.is_float();
        let is_signed = scalar.is_signed() | (scalar == Scalar::U32) & sign_extends_u32;
        is_narrow.then_some(Extension { is_signed, bytes: extend_to })
    }
}
