//! Lists of any members of a class, as `push` takes them: `{r0-r3, lr}`.
//!
//! A range counts the number at the end of a spelling, so RISC-V's `s0-s2` is `x8`, `x9` and `x18`.
//! Between spellings of two kinds, as in `r11-lr`, or in hexadecimal, it counts encodings.

use super::written::{Member, pad};
use super::{ReadError, ReadErrorKind as Kind, RegOf, Syntax, reg_of};
use crate::queries::internals::Tables;
use crate::tables::{HasTables, NONE};
use crate::text::parse::{Found, Miss, Reader, Scratch, skip_space};
use crate::{Enumerated, FileMode, RegSet, Register, RegisterClass, RegisterFile};
use core::fmt::{self, Write};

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
    open: &'static str,
    separator: &'static str,
    close: &'static str,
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
        let reader = self.reader();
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

/// A spelling that ends in a number.
#[derive(Clone, Copy)]
struct Numbered<'a> {
    stem: &'a [u8],
    number: u32,
    /// The width to which zeros pad the number.
    digits: usize,
}

impl<'a> Numbered<'a> {
    fn of(text: &'a [u8]) -> Option<Self> {
        let count = text.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        let (stem, digits) = text.split_at(text.len() - count);
        let number = str::from_utf8(digits).ok()?.parse().ok()?;
        Some(Self { stem, number, digits: if digits[0] == b'0' { count } else { 0 } })
    }

    /// Whether counting in decimal up to `last` misses no member, as from `r9` to `r10` it would `ra`.
    fn counts_to<C: RegisterClass>(self, last: u32, syntax: Syntax<C>) -> bool {
        let own = self.with(self.number);
        let Some([tens @ .., _]) = own.get() else { return true };
        let mut after_nine = Scratch::new();
        after_nine.extend(tens);
        after_nine.push(b'a');
        let members = syntax.reader().members().heedless_of_existence();
        last / 10 <= self.number / 10
            || after_nine.get().is_none_or(|it| members.spelled(it) == NONE)
    }

    /// The spelling with `number` in the place of its own.
    fn with(self, number: u32) -> Scratch {
        let mut text = Scratch::new();
        text.extend(self.stem);
        let _never_fails = write!(text, "{number:0width$}", width = self.digits);
        text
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
            let first = self.member()?;
            self.insert(first.reg, first)?;
            if self.take("-") {
                let last = self.member()?;
                self.insert_range(first, last)?;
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

    fn member(&mut self) -> Result<Found, Miss> {
        let plain = Tables::<C::File>::operands().form(0);
        let member = self.reader.member(plain, self.line, skip_space(self.line, self.at))?;
        self.at = member.end;
        Ok(member)
    }

    fn insert(&mut self, reg: u16, item: Found) -> Result<(), Miss> {
        match self.regs.insert(reg_of::<C>(reg)) {
            true => Ok(()),
            false => Err(item.miss(Kind::Repeated).of(reg)),
        }
    }

    /// Inserts the registers after `first`, up to `last`.
    fn insert_range(&mut self, first: Found, last: Found) -> Result<(), Miss> {
        let syntax = self.syntax;
        let range = Found { start: first.start, ..last };
        let numbered = self.numbered(first).zip(self.numbered(last));
        if let Some((from, to)) = numbered
            && from.stem.eq_ignore_ascii_case(to.stem)
            && from.counts_to(to.number, self.syntax)
        {
            let parser = self.reader.members().heedless_of_existence();
            let find = |number| Enumerated::from_id(parser.spelled(from.with(number).get()?));
            return self.insert_counted([from.number, to.number], find, first, range);
        }
        let encoding = |member: Found| reg_of::<C>(member.reg).encoding_in(syntax.mode);
        let ends = encoding(first).zip(encoding(last)).ok_or(range.miss(Kind::NotConsecutive))?;
        // One that the mode lacks is found too, so that the error names it.
        let encoded = |number| {
            let mut members = syntax.class.members().iter().copied();
            members.find(|member| member.encoding_in(syntax.mode) == Some(number))
        };
        let find =
            |number| syntax.class.by_encoding_in(number, syntax.mode).or_else(|| encoded(number));
        self.insert_counted(ends.into(), find, first, range)
    }

    /// Inserts what `find` gives for each number after `from`, up to `to`.
    fn insert_counted(
        &mut self,
        [from, to]: [u32; 2],
        find: impl Fn(u32) -> Option<RegOf<C>>,
        first: Found,
        range: Found,
    ) -> Result<(), Miss> {
        let id = |number| find(number).map(Enumerated::id);
        if id(from) != Some(first.reg) || id(to) != Some(range.reg) {
            return Err(range.miss(Kind::NotConsecutive));
        }
        if from > to {
            return Err(range.miss(Kind::Reversed));
        }
        for before in from..to {
            let reg = id(before + 1).ok_or(range.miss(Kind::NotConsecutive))?;
            if !self.reader.exists(reg) {
                return Err(range.miss(Kind::Absent).of(reg));
            }
            self.insert(reg, range)?;
        }
        Ok(())
    }

    fn numbered(&self, member: Found) -> Option<Numbered<'a>> {
        Numbered::of(&self.line[member.start + usize::from(self.syntax.has_sigil)..member.end])
    }
}

#[derive(Clone)]
struct WrittenList<'a, C: RegisterClass> {
    syntax: Syntax<C>,
    regs: &'a RegSet<C::File>,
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
