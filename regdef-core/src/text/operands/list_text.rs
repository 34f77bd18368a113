//! Writes a register list, with a range for each run that reads back as one.

use super::list_ranges::Numbered;
use super::written::Member;
use super::{RegOf, Syntax};
use crate::queries::internals::Tables;
use crate::queries::padding::pad;
use crate::tables::HasTables;
use crate::text::parse::Scratch;
use crate::{Enumerated, FileMode, RegSet, RegisterClass};
use core::fmt::{self, Write};

#[derive(Clone)]
pub(super) struct WrittenList<'a, C: RegisterClass> {
    pub syntax: Syntax<C>,
    pub regs: &'a RegSet<C::File>,
}

impl<C: RegisterClass> WrittenList<'_, C> {
    fn write(&self, to: &mut dyn Write) -> fmt::Result {
        let mut rest = self.regs.iter().peekable();
        let marks = self.syntax.list_marks;
        let mut separator = "";
        to.write_str(marks.open)?;
        while let Some(first) = rest.next() {
            write!(to, "{separator}{}", Member::plain(self.syntax, first))?;
            let run = (1..).map_while(|step| rest.next_if(|reg| self.follows(*reg, first, step)));
            if let Some(last) = run.last() {
                write!(to, "-{}", Member::plain(self.syntax, last))?;
            }
            separator = marks.separator;
        }
        to.write_str(marks.close)
    }

    /// Whether `reg` is spelled as `first` is, with a number that is higher by `step`.
    fn follows(&self, reg: RegOf<C>, first: RegOf<C>, step: u32) -> bool {
        let spelled = |reg: RegOf<C>| {
            Tables::<C::File>::spellings()
                .texts
                .get(reg.id().into(), self.syntax.mode.id())
                .map(Scratch::of)
        };
        let is_so = || {
            let first = spelled(first)?;
            let first = Numbered::of(first.get()?)?;
            let number = first.number.checked_add(step)?;
            Some(
                first.with(number).get()? == spelled(reg)?.get()?
                    && first.counts_to(number, self.syntax),
            )
        };
        is_so() == Some(true)
    }
}

impl<C: RegisterClass> fmt::Display for WrittenList<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        pad(f, &|to| self.write(to))
    }
}
