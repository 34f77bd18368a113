//! Reads the members of an operand, and finds the register that they make.

use super::ReadErrorKind as Kind;
use super::front::{byte_at, skip_space};
use super::miss::{Detail, Miss, Starts};
use super::operand::{Found, Reader};
use crate::tables::{Form, NONE, OperandTable, Row};

const MOST: usize = <OperandTable>::MOST_MEMBERS;

/// A member, and the bytes of the item that gave it.
#[derive(Clone, Copy)]
struct Member {
    position: u32,
    start: usize,
    end: usize,
}

pub(super) struct Listed<'a> {
    reader: &'a Reader,
    form: Form,
    line: &'a [u8],
    members: [Member; MOST],
    /// It counts on past the end of `members`.
    count: usize,
    /// All that has been read, with the first member's suffix.
    whole: Found,
}

impl<'a> Listed<'a> {
    pub const fn new(reader: &'a Reader, form: Form, line: &'a [u8], start: usize) -> Self {
        let members = [Member { position: 0, start: 0, end: 0 }; MOST];
        Self { reader, form, line, members, count: 0, whole: Found::plain(NONE, start, start) }
    }

    /// Reads `x0, x1`, with at most `count` members.
    pub const fn read_bare(&mut self, count: usize) -> Result<(), Miss> {
        loop {
            let member = attempt!(self.member());
            self.push(member.position, member.start);
            if self.count == count || !self.take(b',') {
                return Ok(());
            }
        }
    }

    /// Reads `{d0, d1-d3}`.
    pub const fn read_braced(&mut self) -> Result<(), Miss> {
        self.take(b'{');
        loop {
            let first = attempt!(self.member());
            let last = if self.take(b'-') { attempt!(self.member()) } else { first };
            attempt!(self.push_range(first, last));
            if self.take(b'}') {
                return Ok(());
            }
            if !self.take(b',') {
                let at = skip_space(self.line, self.whole.end);
                return Err(Miss::expected(",", Some("}"), self.line, at));
            }
        }
    }

    /// Passes `byte`, if it is next.
    const fn take(&mut self, byte: u8) -> bool {
        let at = skip_space(self.line, self.whole.end);
        let is_next = byte_at(self.line, at) == byte;
        if is_next {
            self.whole.end = at + 1;
        }
        is_next
    }

    const fn member(&mut self) -> Result<Found, Miss> {
        let at = skip_space(self.line, self.whole.end);
        let member = attempt!(self.reader.member(self.form, self.line, at));
        if self.whole.reg == NONE {
            self.whole = Found { start: self.whole.start, ..member };
        } else if !are_alike(member.suffix(self.line), self.whole.suffix(self.line)) {
            return Err(self.miss(Kind::MixedSuffixes, member.position, member.start, member.end));
        }
        self.whole.end = member.end;
        Ok(member)
    }

    const fn push_range(&mut self, first: Found, last: Found) -> Result<(), Miss> {
        if last.position < first.position && !self.form.wraps() {
            return Err(self.miss(Kind::Reversed, last.position, first.start, last.end));
        }
        let mut position = first.position;
        self.push(position, first.start);
        while position != last.position {
            position = (position + 1) % self.form.bank().len as u32;
            self.push(position, first.start);
        }
        Ok(())
    }

    const fn push(&mut self, position: u32, start: usize) {
        if self.count < MOST {
            self.members[self.count] = Member { position, start, end: self.whole.end };
        }
        self.count = self.count.saturating_add(1);
    }

    /// The member of the class that has exactly what was read.
    pub const fn operand(&self) -> Result<Found, Miss> {
        let by_row = self.form.by_row();
        let first = self.members[0].position;
        let mut low = 0;
        let mut high = by_row.len;
        while low < high {
            let middle = low.midpoint(high);
            let start = self.form.row(by_row.get(middle) as usize).get(0);
            if start < first { low = middle + 1 } else { high = middle }
        }
        while low < by_row.len {
            let nth = by_row.get(low) as usize;
            let row = self.form.row(nth);
            if row.get(0) != first {
                break;
            }
            let found = Found { reg: self.form.regs().get(nth) as u16, ..self.whole };
            if row.len == self.count && self.in_step(row) == row.len && self.is_member(nth) {
                return match self.reader.exists(found.reg) {
                    true => Ok(found),
                    false => Err(found.miss(Kind::Absent)),
                };
            }
            low += 1;
        }
        Err(self.cause())
    }

    const fn is_member(&self, nth: usize) -> bool {
        self.reader.class.contains(self.form.regs().get(nth) as u16)
    }

    /// How many of the first members are as far from the very first as those of `row` are, which
    /// is as long.
    const fn in_step(&self, row: Row) -> usize {
        let len = self.form.bank().len as u32;
        let shift = len + self.members[0].position - row.get(0);
        let mut count = 1;
        while count < row.len && (row.get(count) + shift) % len == self.members[count].position {
            count += 1;
        }
        count
    }

    /// Why no member of the class has what was read.
    const fn cause(&self) -> Miss {
        let mut expected = 0;
        let mut most_in_step = 0;
        let mut starts = Starts::NONE;
        let mut nth = 0;
        while nth < self.form.regs().len {
            let row = self.form.row(nth);
            if self.is_member(nth) {
                expected = row.len;
                let in_step = if row.len == self.count { self.in_step(row) } else { 0 };
                if in_step > most_in_step {
                    most_in_step = in_step;
                }
                if in_step == self.count {
                    starts = starts.with(row.get(0));
                }
            }
            nth += 1;
        }
        let Found { start, end, position, .. } = self.whole;
        if most_in_step == 0 && expected != 0 {
            let counts = Detail::Count { expected, found: self.count };
            self.miss(Kind::WrongCount, position, start, end).with(counts)
        } else if starts.is_empty() && expected != 0 {
            let Member { position, start, end } = self.members[most_in_step];
            self.miss(Kind::NotConsecutive, position, start, end)
        } else if starts.misalign(position) {
            self.miss(Kind::Misaligned, position, start, end)
        } else {
            self.miss(Kind::NotInClass, position, start, end)
        }
    }

    /// A miss that names the member at `position` of the bank.
    const fn miss(&self, kind: Kind, position: u32, start: usize, end: usize) -> Miss {
        Miss::new(kind, start, end).of_member(self.form, position)
    }
}

/// Whether two suffixes differ only in the case of ASCII letters, and in space.
const fn are_alike(mut one: &[u8], mut other: &[u8]) -> bool {
    loop {
        match (one.trim_ascii_start(), other.trim_ascii_start()) {
            ([a, one_rest @ ..], [b, other_rest @ ..]) if a.eq_ignore_ascii_case(b) => {
                one = one_rest;
                other = other_rest;
            }
            (one, other) => return one.is_empty() && other.is_empty(),
        }
    }
}
