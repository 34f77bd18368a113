//! What a range in a register list holds.
//!
//! It counts the number at the end of a spelling, so RISC-V's `s0-s2` is `x8`, `x9` and `x18`. One
//! end may be spelled otherwise, as in `fp-s2`. Where neither end has a spelling like the other's,
//! as in `ra-s1`, and in hexadecimal, it counts encodings.

use super::{ReadErrorKind as Kind, RegOf, Syntax};
use crate::tables::NONE;
use crate::text::parse::Given;
use crate::text::parse::Scratch;
use crate::{Enumerated, Register, RegisterClass};
use core::fmt::Write;

/// One end of a range.
#[derive(Clone, Copy)]
pub(super) struct End<'a, R> {
    pub reg: R,
    /// How it is written. It is empty for a part of a shorthand.
    pub text: &'a [u8],
}

/// The members of a class that have the numbers from `first` to `last`.
#[derive(Clone, Copy)]
pub(super) struct Range<'a, C: RegisterClass> {
    syntax: Syntax<C>,
    /// A spelling like those whose numbers are counted. With none, encodings are.
    like: Option<Numbered<'a>>,
    first: u32,
    last: u32,
}

impl<'a, C: RegisterClass> Range<'a, C> {
    pub fn between(
        syntax: Syntax<C>,
        from: End<'a, RegOf<C>>,
        to: End<'a, RegOf<C>>,
    ) -> Result<Self, Kind> {
        let ends = [from.reg, to.reg];
        let spelled_like = |end: End<'a, _>| Self::spelled(syntax, Numbered::of(end.text)?, ends);
        let range = match (spelled_like(from), spelled_like(to)) {
            // `x8-s2` could be three registers or eleven.
            (Some(one), Some(other)) if !one.regs().eq(other.regs()) => None,
            (one, other) => one.or(other).or_else(|| Self::encoded(syntax, ends)),
        };
        let range = range.ok_or(Kind::NotConsecutive)?;
        if range.first > range.last { Err(Kind::Reversed) } else { Ok(range) }
    }

    /// The range by spellings `like` that of one of its `ends`, if the other has one too.
    fn spelled(syntax: Syntax<C>, like: Numbered<'a>, ends: [RegOf<C>; 2]) -> Option<Self> {
        let unbounded = Self { syntax, like: Some(like), first: 0, last: 0 };
        // No range is longer than the class, and most are short.
        let distances = 0..syntax.class.members().len() as u32;
        let number_of = |reg| {
            let near = distances.clone().flat_map(|distance| {
                [like.number.checked_add(distance), like.number.checked_sub(distance)]
            });
            near.flatten().find(|number| unbounded.find(*number) == Some(reg))
        };
        let (first, last) = (number_of(ends[0])?, number_of(ends[1])?);
        let start = Numbered { number: first, ..like };
        start.counts_to(last, syntax).then_some(Self { first, last, ..unbounded })
    }

    fn encoded(syntax: Syntax<C>, ends: [RegOf<C>; 2]) -> Option<Self> {
        let [first, last] = ends.map(|reg| reg.encoding_in(syntax.mode));
        let range = Self { syntax, like: None, first: first?, last: last? };
        ([range.find(range.first)?, range.find(range.last)?] == ends).then_some(range)
    }

    /// Each register in turn, or `None` where a number has none.
    pub fn regs(self) -> impl Iterator<Item = Option<RegOf<C>>> {
        (self.first..=self.last).map(move |number| self.find(number))
    }

    /// One that the mode lacks is found too, so that an error can name it.
    fn find(&self, number: u32) -> Option<RegOf<C>> {
        let Syntax { class, mode, .. } = self.syntax;
        if let Some(like) = self.like {
            let parser = self.syntax.reader().members().heedless_of_existence();
            return Enumerated::from_id(parser.spelled::<Given>(like.with(number).get()?));
        }
        class.by_encoding_in(number, mode).or_else(|| {
            class.members().iter().copied().find(|reg| reg.encoding_in(mode) == Some(number))
        })
    }
}

/// A spelling that ends in a number.
#[derive(Clone, Copy)]
pub(super) struct Numbered<'a> {
    stem: &'a [u8],
    pub number: u32,
    /// The width to which zeros pad the number.
    digits: usize,
}

impl<'a> Numbered<'a> {
    pub fn of(text: &'a [u8]) -> Option<Self> {
        let count = text.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        let (stem, digits) = text.split_at(text.len() - count);
        let number = str::from_utf8(digits).ok()?.parse().ok()?;
        Some(Self { stem, number, digits: if digits[0] == b'0' { count } else { 0 } })
    }

    /// Whether counting in decimal up to `last` misses no member, as from `r9` to `r10` it would `ra`.
    pub fn counts_to<C: RegisterClass>(self, last: u32, syntax: Syntax<C>) -> bool {
        let own = self.with(self.number);
        let Some([tens @ .., _]) = own.get() else { return true };
        let mut after_nine = Scratch::new();
        after_nine.extend(tens);
        after_nine.push(b'a');
        let members = syntax.reader().members().heedless_of_existence();
        last / 10 <= self.number / 10
            || after_nine.get().is_none_or(|it| members.spelled::<Given>(it) == NONE)
    }

    /// The spelling with `number` in the place of its own.
    pub fn with(self, number: u32) -> Scratch {
        let mut text = Scratch::new();
        text.extend(self.stem);
        let _never_fails = write!(text, "{number:0width$}", width = self.digits);
        text
    }
}
