//! Lists of any members of a class, as `push` takes them: `{r0-r3, lr}`.
//!
//! `list_ranges` finds what a range holds, and `list_text` writes a list.

use super::list_ranges::{End, Range};
use super::list_text::WrittenList;
use super::{ReadError, ReadErrorKind as Kind, RegOf, Syntax, reg_of};
use crate::queries::internals::Tables;
use crate::tables::{Existing, HasTables};
use crate::text::parse::{Found, Miss, Reader, skip_space};
use crate::{Enumerated, RegSet, Register, RegisterClass, RegisterFile};
use core::fmt;

/// A register list at the front of a line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListReading<'a, F: RegisterFile> {
    /// Its registers.
    pub regs: RegSet<F>,
    /// All that follows the list.
    pub rest: &'a str,
}

/// The punctuation of a register list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ListMarks {
    pub(super) open: &'static str,
    pub(super) separator: &'static str,
    pub(super) close: &'static str,
}

impl ListMarks {
    /// Those of `{r0-r3, lr}`, which a [`Syntax`] starts with.
    pub const BRACES: Self = Self::new("{", ", ", "}");

    /// What starts a list, what stands between its registers and ranges, and what ends it.
    ///
    /// Space in a mark is written, and need not be read. With no `close`, a list goes on while a
    /// separator follows, and is never empty.
    pub const fn new(open: &'static str, separator: &'static str, close: &'static str) -> Self {
        Self { open, separator, close }
    }
}

impl<C: RegisterClass> Syntax<C> {
    /// Reads the register list that comes after any space at the front of `line`. It may be empty,
    /// and in any order.
    ///
    /// # Errors
    ///
    /// Unless it has only members of the class that the mode has, plainly spelled and each once.
    pub fn read_list(self, line: &str) -> Result<ListReading<'_, C::File>, ReadError<C>> {
        self.read_list_among(line, self.reader().existing)
    }

    /// Reads a list of the `existing` members, or of any.
    pub(super) fn read_list_among(
        self,
        line: &str,
        existing: Option<Existing>,
    ) -> Result<ListReading<'_, C::File>, ReadError<C>> {
        let reader = Reader { existing, ..self.reader() };
        let mut list =
            List { syntax: self, reader, line: line.as_bytes(), at: 0, regs: RegSet::EMPTY };
        list.read().map_err(|miss| ReadError::new(self, miss, list.line))?;
        Ok(ListReading { regs: list.regs, rest: &line[list.at..] })
    }

    /// Displays `regs` as a register list, in the order of their ids, with a range for each run of two
    /// or more.
    pub fn display_list(self, regs: &RegSet<C::File>) -> impl fmt::Display + Clone {
        WrittenList { syntax: self, regs }
    }
}

struct List<'a, C: RegisterClass> {
    syntax: Syntax<C>,
    reader: Reader,
    line: &'a [u8],
    /// The place after all that has been read.
    at: usize,
    regs: RegSet<C::File>,
}

impl<'a, C: RegisterClass> List<'a, C> {
    fn read(&mut self) -> Result<(), Miss> {
        let ListMarks { open, separator, close } = *self.syntax.list_marks;
        if !self.take(open) {
            return Err(self.expected(open, None));
        }
        let is_bare = close.trim_ascii().is_empty();
        if !is_bare && self.take(close) {
            return Ok(());
        }
        loop {
            let first = self.item()?;
            if self.take("-") {
                let last = self.item()?;
                self.insert_range(first, last)?;
            } else {
                self.members_of(first).try_for_each(|member| self.insert(member, first))?;
            }
            if !self.take_separator(separator, close) {
                let is_closed = self.take(close);
                return if is_closed { Ok(()) } else { Err(self.expected(separator, Some(close))) };
            }
        }
    }

    /// Passes `mark`, if it is next. One that is only space always is, and passes nothing.
    fn take(&mut self, mark: &str) -> bool {
        let mark = mark.trim_ascii().as_bytes();
        let at = if mark.is_empty() { self.at } else { skip_space(self.line, self.at) };
        let is_next = self.line[at..].starts_with(mark);
        if is_next {
            self.at = at + mark.len();
        }
        is_next
    }

    /// Passes `separator`, if it is next. One that is only space is, unless the list ends.
    fn take_separator(&mut self, separator: &str, close: &str) -> bool {
        if !separator.trim_ascii().is_empty() {
            return self.take(separator);
        }
        let rest = self.line[self.at..].trim_ascii_start();
        match close.trim_ascii() {
            "" => rest.first().is_some_and(|byte| !Tables::<C::File>::operands().is_stop(*byte)),
            close => !rest.starts_with(close.as_bytes()),
        }
    }

    fn expected(&self, mark: &'static str, or: Option<&'static str>) -> Miss {
        Miss::expected(mark, or, self.line, skip_space(self.line, self.at))
    }

    /// Reads a member of the class, or a shorthand for several.
    fn item(&mut self) -> Result<Found, Miss> {
        let at = skip_space(self.line, self.at);
        let item = self.reader.list_item(self.syntax.all_forms(), self.line, at)?;
        self.at = item.end;
        Ok(item)
    }

    /// The members that `item` stands for.
    fn members_of(&self, item: Found) -> impl DoubleEndedIterator<Item = RegOf<C>> + use<C> {
        let reg = reg_of::<C>(item.reg);
        let is_member = self.syntax.class.contains(reg);
        let parts = reg.parts().map(|(_, part)| part).filter(move |_| !is_member);
        is_member.then_some(reg).into_iter().chain(parts)
    }

    fn insert(&mut self, reg: RegOf<C>, item: Found) -> Result<(), Miss> {
        if !self.reader.exists(reg.id()) {
            return Err(item.miss(Kind::Absent).of(reg.id()));
        }
        if !self.regs.insert(reg) {
            return Err(item.miss(Kind::Repeated).of(reg.id()));
        }
        Ok(())
    }

    fn insert_range(&mut self, first: Found, last: Found) -> Result<(), Miss> {
        let whole = Found { start: first.start, ..last };
        let broken = whole.miss(Kind::NotConsecutive);
        let from = self.end(first, self.members_of(first).next().ok_or(broken)?);
        let to = self.end(last, self.members_of(last).next_back().ok_or(broken)?);
        let range = Range::between(self.syntax, from, to).map_err(|kind| whole.miss(kind))?;
        range.regs().try_for_each(|reg| self.insert(reg.ok_or(broken)?, whole))
    }

    /// `reg` as the end of a range, where `item` stands for it.
    fn end(&self, item: Found, reg: RegOf<C>) -> End<'a, RegOf<C>> {
        let text = &self.line[item.start + usize::from(self.syntax.has_sigil)..item.end];
        End { reg, text: if reg.id() == item.reg { text } else { &[] } }
    }
}
