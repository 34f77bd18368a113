//! Writes one operand.

use super::{RegOf, Syntax, sigil};
use crate::queries::internals::Tables;
use crate::queries::padding::pad;
use crate::tables::{Form, HasTables, Layout, Row};
use crate::{Enumerated, Register, RegisterClass};
use core::fmt::{self, Display, Formatter, Write};

/// Displays a register as an operand: see [`Syntax::display`].
#[derive(Clone, Copy, Debug)]
pub struct Written<'a, C: RegisterClass> {
    syntax: Syntax<C>,
    reg: RegOf<C>,
    suffix: &'a str,
}

impl<C: RegisterClass> Written<'_, C> {
    #[inline]
    pub(super) fn new(syntax: Syntax<C>, reg: RegOf<C>) -> Self {
        Self { syntax, reg, suffix: "" }
    }

    /// Writes `suffix` after each member, just as it is given.
    #[must_use]
    #[inline]
    pub fn with_suffix(self, suffix: &str) -> Written<'_, C> {
        Written { syntax: self.syntax, reg: self.reg, suffix }
    }

    fn write(&self, to: &mut dyn Write) -> fmt::Result {
        let operands = Tables::<C::File>::operands();
        let id = self.reg.id();
        let form = [self.syntax.forms(), self.syntax.all_forms()]
            .into_iter()
            .find_map(|forms| operands.first_fitting(forms, id));
        let Some((form, row)) = form.and_then(|form| Some((form, form.row_of(id)?))) else {
            return write!(to, "{}{}", Member::plain(self.syntax, self.reg), self.suffix);
        };
        let mut member = |before: &str, at: usize| {
            write!(to, "{before}{}{}", Member::of(self.syntax, form, row.get(at)), self.suffix)
        };
        let is_braced = matches!(form.layout(), Layout::List | Layout::Range);
        member(if is_braced { "{" } else { "" }, 0)?;
        if form.layout() == Layout::Range && is_range(row) {
            member("-", row.len - 1)?;
        } else {
            (1..row.len).try_for_each(|at| member(", ", at))?;
        }
        to.write_str(if is_braced { "}" } else { "" })
    }
}

/// Some assemblers take no range that wraps.
fn is_range(row: Row) -> bool {
    row.len > 1 && (1..row.len).all(|at| row.get(at) == row.get(at - 1) + 1)
}

impl<C: RegisterClass> Display for Written<'_, C> {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.syntax.starts_plain && !self.syntax.has_sigil && self.suffix.is_empty() {
            return self.reg.display_in(self.syntax.mode).fmt(f);
        }
        pad(f, &|to| self.write(to))
    }
}

/// One spelling in an operand, after any sigil.
pub(super) struct Member<C: RegisterClass> {
    syntax: Syntax<C>,
    reg: RegOf<C>,
    respelled: Option<crate::tables::Text>,
}

impl<C: RegisterClass> Member<C> {
    pub fn plain(syntax: Syntax<C>, reg: RegOf<C>) -> Self {
        Self { syntax, reg, respelled: None }
    }

    /// The member at `position` of the bank of `form`.
    pub fn of(syntax: Syntax<C>, form: Form, position: u32) -> Self {
        let reg = super::reg_of::<C>(form.bank().get(position as usize) as u16);
        Self { syntax, reg, respelled: form.respelled(position) }
    }
}

impl<C: RegisterClass> Display for Member<C> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(sigil) = sigil::<C::File>().filter(|_| self.syntax.has_sigil) {
            f.write_char(sigil)?;
        }
        match self.respelled {
            Some(text) => text.write(f),
            None => self.reg.display_in(self.syntax.mode).fmt(f),
        }
    }
}
