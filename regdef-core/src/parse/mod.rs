//! Reads a register from its spelling, from a range (`s[2:3]`) or from a list (`[s2, s3]`).

mod error;

pub use error::{ParseError, ParseErrorKind};

use crate::tables::{
    AliasTable, IndexTable, Likeness, MemberTable, MembershipTable, NONE, Names, RangeRun,
    RangeTable, RegisterTable, SubRegTable, UnitTable,
};
use ParseErrorKind as Kind;

/// Parses `$text` as a `$Reg`, with the tables of `$Tables`.
#[doc(hidden)]
#[macro_export]
macro_rules! __parse {
    ($Tables:ty, $Reg:ty, $text:expr, $mode:expr, $within:expr) => {{
        let parser = $crate::__private::Parser {
            spellings: <$Tables>::spellings(),
            ranges: <$Tables>::ranges(),
            registers: <$Tables>::registers(),
            sub_regs: <$Tables>::sub_regs(),
            units: <$Tables>::units(),
            aliases: <$Tables>::aliases(),
            indices: <$Tables>::indices(),
            mode: $mode,
            within: $within,
        };
        match parser.parse($text) {
            Ok(id) => match <$Reg>::from_id(id) {
                Some(reg) => Ok(reg),
                None => Err($crate::ParseError::UNKNOWN),
            },
            Err(error) => Err(error),
        }
    }};
}

/// The tables that parsing reads, and what it may accept.
#[expect(missing_docs, reason = "the tables are documented in `FileTables`")]
#[derive(Clone, Copy)]
pub struct Parser {
    pub spellings: &'static Names,
    pub ranges: &'static RangeTable,
    pub registers: &'static RegisterTable,
    pub sub_regs: &'static SubRegTable,
    pub units: &'static UnitTable,
    pub aliases: &'static AliasTable,
    pub indices: &'static IndexTable,
    /// The mode whose spellings count, or `None` for all.
    pub mode: Option<u16>,
    /// The class that the register must be in.
    pub within: Option<Within>,
}

/// A class, and the tables that say what it holds.
#[derive(Clone, Copy)]
pub struct Within {
    class: u16,
    membership: &'static MembershipTable,
    members: &'static MemberTable,
}

impl Within {
    /// The members of `class`.
    #[inline]
    pub const fn new(
        class: u16,
        membership: &'static MembershipTable,
        members: &'static MemberTable,
    ) -> Self {
        Self { class, membership, members }
    }
}

/// The best reading of a text so far.
#[derive(Clone, Copy)]
struct Best {
    reg: u16,
    likeness: Likeness,
}

impl Best {
    const NOTHING: Self = Self { reg: NONE, likeness: Likeness::Different };
}

impl Parser {
    /// The id of the register that `text` spells.
    #[inline]
    pub const fn parse(&self, text: &str) -> Result<u16, ParseError> {
        let text = text.as_bytes();
        match self.spelled(text) {
            NONE => self.parse_unusual(text),
            reg => Ok(reg),
        }
    }

    /// Reads what is not plainly a spelling, and finds the reason if it is nothing.
    const fn parse_unusual(&self, text: &[u8]) -> Result<u16, ParseError> {
        let result = self.read(text);
        let anywhere = Self { within: None, ..*self };
        if result.is_ok() {
            result
        } else if self.within.is_some() && anywhere.read(text).is_ok() {
            Err(ParseError::new(Kind::NotInClass))
        } else if self.mode.is_some() && (Self { mode: None, ..anywhere }).read(text).is_ok() {
            Err(ParseError::new(Kind::NotInMode))
        } else {
            result
        }
    }

    const fn read(&self, text: &[u8]) -> Result<u16, ParseError> {
        match (self.read_single(text), text.trim_ascii()) {
            (Ok(reg), _) => Ok(reg),
            (Err(_), [b'[', items @ .., b']']) => self.read_list(items),
            (Err(_), [b'[', ..]) => Err(ParseError::new(Kind::Malformed)),
            (error, _) => error,
        }
    }

    const fn read_single(&self, text: &[u8]) -> Result<u16, ParseError> {
        let text = text.trim_ascii();
        match self.spelled(text) {
            NONE => self.read_range(text),
            reg => Ok(reg),
        }
    }

    /// Takes `reg` as the best reading if it is allowed, and spelled more exactly or else earlier.
    #[inline]
    const fn consider(&self, best: &mut Best, reg: u16, likeness: Likeness) {
        if let Some(Within { class, membership, .. }) = self.within
            && !membership.contains(class, reg)
        {
            return;
        }
        let is_better = match self.within {
            _ if likeness as u8 != best.likeness as u8 => likeness as u8 > best.likeness as u8,
            Some(Within { class, members, .. }) => members.precedes(class, reg, best.reg),
            None => reg < best.reg,
        };
        if is_better {
            *best = Best { reg, likeness };
        }
    }

    #[inline]
    const fn spelled(&self, text: &[u8]) -> u16 {
        let mut best = Best::NOTHING;
        let mut matches = self.spellings.matches(text, self.mode);
        while let Some((reg, likeness)) = matches.next() {
            self.consider(&mut best, reg, likeness);
        }
        best.reg
    }

    /// Whether `reg` can be written at all in the mode.
    const fn is_spelled(&self, reg: u16) -> bool {
        match self.mode {
            Some(mode) => self.spellings.has(reg, mode),
            None => true,
        }
    }

    const fn read_range(&self, text: &[u8]) -> Result<u16, ParseError> {
        let (prefix, Some(rest)) = split_once(text, b'[') else { return Err(ParseError::UNKNOWN) };
        let mut best = Best::NOTHING;
        let mut has_first = false;
        let mut has_last = false;
        let mut has_width = false;
        let mut range = None;
        let mut at = 0;
        while at < self.ranges.count.only() as usize {
            let likeness = self.ranges.compare_prefix(at, prefix.trim_ascii());
            let mut runs = self.ranges.runs.row(at);
            at += 1;
            if matches!(likeness, Likeness::Different) {
                continue;
            }
            range = bounds(rest);
            let Some((first, last)) = range else { return Err(ParseError::new(Kind::Malformed)) };
            while let Some(run) = RangeRun::take(&mut runs) {
                has_first |= run.touches(first);
                has_last |= run.touches(last);
                if run.reach == last.wrapping_sub(first) {
                    has_width = true;
                    let reg = run.starting_at(first);
                    if reg != NONE && self.is_spelled(reg) {
                        self.consider(&mut best, reg, likeness);
                    }
                }
            }
        }
        let Some((first, last)) = range else { return Err(ParseError::UNKNOWN) };
        Err(match () {
            () if best.reg != NONE => return Ok(best.reg),
            () if !has_first => ParseError::of_range(Kind::OutOfRange, first, first),
            () if !has_last => ParseError::of_range(Kind::OutOfRange, last, last),
            () if first > last => ParseError::of_range(Kind::Reversed, first, last),
            () if has_width => ParseError::of_range(Kind::Misaligned, first, last),
            () => ParseError::of_range(Kind::NoSuchWidth, first, last),
        })
    }

    /// Finds the register that consists of the comma-separated `items`.
    const fn read_list(&self, items: &[u8]) -> Result<u16, ParseError> {
        let anywhere = Self { within: None, ..*self };
        let mut rest = Some(items);
        let mut last = NONE;
        let mut bits = 0u32;
        let mut units = 0u32;
        while let Some(items) = rest {
            let item;
            (item, rest) = split_once(items, b',');
            if item.trim_ascii().is_empty() {
                return Err(ParseError::new(Kind::Malformed));
            }
            if last == NONE && rest.is_none() {
                return self.read_single(item);
            }
            last = match anywhere.read_single(item) {
                Ok(reg) => reg,
                error => return error,
            };
            bits = bits.saturating_add(self.registers.bits(last));
            units = units.saturating_add(self.units.bit_holding(last));
        }
        let mut best = Best::NOTHING;
        let mut runs = self.aliases.runs(last);
        while let Some(run) = runs.take() {
            let mut reg = run.start;
            while reg < run.end {
                if self.registers.bits(reg) == bits
                    // Equal widths can still leave hidden bits out.
                    && self.units.bit_holding(reg) == units
                    && self.is_spelled(reg)
                    && anywhere.holds_in_order(reg, items)
                {
                    self.consider(&mut best, reg, Likeness::Exact);
                }
                reg += 1;
            }
        }
        if best.reg == NONE { Err(ParseError::new(Kind::NoSuchTuple)) } else { Ok(best.reg) }
    }

    /// Whether each of the `items` is a sub-register of `reg` that lies above the one before; or
    /// below it, if `reg` is big-endian.
    const fn holds_in_order(&self, reg: u16, items: &[u8]) -> bool {
        let is_big_endian = self.registers.is_big_endian(reg);
        let mut rest = Some(items);
        let mut free = 0..u32::MAX;
        while let Some(items) = rest {
            let item;
            (item, rest) = split_once(items, b',');
            let Ok(part) = self.read_single(item) else { return false };
            let index = self.sub_regs.index_of(reg, part);
            let Some(start) = self.indices.offset(index) else { return false };
            let end = start + self.indices.bits.of(index);
            if start < free.start || free.end < end {
                return false;
            }
            if is_big_endian { free.end = start } else { free.start = end }
        }
        true
    }
}

/// What comes before the first `separator`, and what comes after it if there is one.
const fn split_once(text: &[u8], separator: u8) -> (&[u8], Option<&[u8]>) {
    let mut at = 0;
    while at < text.len() && text[at] != separator {
        at += 1;
    }
    match text.split_at(at) {
        (before, [_, after @ ..]) => (before, Some(after)),
        (before, []) => (before, None),
    }
}

/// Reads `first:last]` or `only]`.
const fn bounds(text: &[u8]) -> Option<(u32, u32)> {
    let [inside @ .., b']'] = text else { return None };
    let (first, last) = split_once(inside, b':');
    match (number(first), number(if let Some(last) = last { last } else { first })) {
        (Some(first), Some(last)) => Some((first, last)),
        _ => None,
    }
}

/// Reads a decimal number. One that is too large gives `u32::MAX`, which no register has.
const fn number(text: &[u8]) -> Option<u32> {
    let mut digits = text.trim_ascii();
    let mut value = None;
    while let [digit @ b'0'..=b'9', rest @ ..] = digits {
        let so_far: u32 = if let Some(value) = value { value } else { 0 };
        value = Some(so_far.saturating_mul(10).saturating_add((*digit - b'0') as u32));
        digits = rest;
    }
    if digits.is_empty() { value } else { None }
}
