//! Reads a register from its spelling, from a range (`s[2:3]`) or from a list (`[s2, s3]`); and an
//! operand from the front of a line.

/// `?`, for a `const fn`.
macro_rules! attempt {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}

mod allowed;
mod error;
mod front;
mod listed;
mod miss;
mod operand;
mod scratch;

pub use allowed::{Allowed, Within};
pub use error::{ParseError, ParseErrorKind};

pub(crate) use allowed::Existing;
pub(crate) use front::{byte_at, skip_space};
pub(crate) use miss::{Detail, Miss, Starts};
pub(crate) use operand::{Found, Reader, Sigil};
pub(crate) use scratch::Scratch;

use crate::operands::ReadErrorKind;
use crate::tables::{
    AliasTable, DEFAULT_MODE, IndexTable, Likeness, NONE, Names, OperandTable, RangeRun,
    RangeTable, RegisterTable, SubRegTable, UnitTable, is_in_word,
};
use ParseErrorKind as Kind;

/// The parser with the tables of `$Tables`.
#[doc(hidden)]
#[macro_export]
macro_rules! __parser {
    ($Tables:ty, $mode:expr, $within:expr) => {
        $crate::__private::Parser {
            spellings: <$Tables>::spellings(),
            ranges: <$Tables>::ranges(),
            operands: <$Tables>::__operands(),
            registers: <$Tables>::registers(),
            sub_regs: <$Tables>::sub_regs(),
            units: <$Tables>::units(),
            aliases: <$Tables>::aliases(),
            indices: <$Tables>::indices(),
            mode: $mode,
            within: $within,
            existing: None,
            skips_names: false,
        }
    };
}

/// Parses `$text` as a `$Reg`, with the tables of `$Tables`.
#[doc(hidden)]
#[macro_export]
macro_rules! __parse {
    ($Tables:ty, $Reg:ty, $text:expr, $mode:expr, $within:expr) => {
        match $crate::__parser!($Tables, $mode, $within).parse($text) {
            Ok(id) => match <$Reg>::from_id(id) {
                Some(reg) => Ok(reg),
                None => Err($crate::ParseError::UNKNOWN),
            },
            Err(error) => Err(error),
        }
    };
}

/// The tables that parsing reads, and what it may accept.
#[expect(missing_docs, reason = "the tables are documented in `FileTables`")]
#[derive(Clone, Copy)]
pub struct Parser {
    pub spellings: &'static Names,
    pub ranges: &'static RangeTable,
    pub operands: &'static OperandTable,
    pub registers: &'static RegisterTable,
    pub sub_regs: &'static SubRegTable,
    pub units: &'static UnitTable,
    pub aliases: &'static AliasTable,
    pub indices: &'static IndexTable,
    /// The mode whose spellings count, or `None` for all.
    pub mode: Option<u16>,
    /// What the register must be among.
    pub within: Option<Allowed>,
    /// The mode that must have it.
    pub existing: Option<Existing>,
    /// Whether to pass over what a merged tuple lends by default, as `d0_d1` for `q0`. No assembler
    /// takes that.
    pub skips_names: bool,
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
    #[inline(always)]
    pub const fn parse(&self, text: &str) -> Result<u16, ParseError> {
        let text = text.as_bytes();
        match self.look_up(text) {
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
        } else if let Some(result) = self.read_operand(text) {
            result
        } else if self.within.is_some() && anywhere.read(text).is_ok() {
            Err(ParseError::new(Kind::NotInClass))
        } else if self.mode.is_some() && (Self { mode: None, ..anywhere }).read(text).is_ok() {
            Err(ParseError::new(Kind::NotInMode))
        } else {
            result
        }
    }

    /// Reads all of `text` in one of the class's forms, if it looks like one.
    const fn read_operand(&self, text: &[u8]) -> Option<Result<u16, ParseError>> {
        let Some(Allowed::Class(class)) = self.within else { return None };
        let forms = self.operands.forms_of.row(class.class as usize);
        if forms.len == 0 {
            return None;
        }
        let parser = Self { within: None, ..*self };
        let reader = Reader {
            parser,
            class,
            forms,
            reads_the_rest: false,
            wants_longest: true,
            sigil: Sigil::Maybe,
            existing: None,
        };
        let text = text.trim_ascii();
        let kind = match reader.read(text) {
            Ok(found) if found.end == text.len() => return Some(Ok(found.reg)),
            // Only a list is sure to be meant as an operand.
            Err(miss) if matches!(text, [b'{', ..]) => miss.kind,
            _ => return None,
        };
        Some(Err(ParseError::new(match kind {
            ReadErrorKind::Malformed | ReadErrorKind::MixedSuffixes => Kind::Malformed,
            ReadErrorKind::NotConsecutive | ReadErrorKind::Reversed => Kind::NoSuchTuple,
            ReadErrorKind::NotInClass | ReadErrorKind::WrongCount | ReadErrorKind::Misaligned => {
                Kind::NotInClass
            }
            _ => return None,
        })))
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
        match (self.read_bare(text), self.operands.after_sigil(text)) {
            (Err(_), Some(rest)) => self.read_bare(rest),
            (result, _) => result,
        }
    }

    /// Reads a spelling, which may have space inside, or a range.
    const fn read_bare(&self, text: &[u8]) -> Result<u16, ParseError> {
        let mut reg = self.spelled(text);
        if reg == NONE
            && let Some(squeezed) = Scratch::squeezed(text)
            && let Some(squeezed) = squeezed.get()
        {
            reg = self.spelled(squeezed);
        }
        if reg == NONE {
            reg = self.read_range_and_tail(text);
        }
        if reg == NONE { self.read_range(text) } else { Ok(reg) }
    }

    /// Reads a range that stands for the front of a spelling: `v[5].l` is `v5.l`.
    const fn read_range_and_tail(&self, text: &[u8]) -> u16 {
        let (_, Some(tail @ [mark, ..])) = split_once(text, b']') else { return NONE };
        let anywhere = Self { within: None, existing: None, ..*self };
        let mode = if let Some(mode) = self.mode { mode } else { DEFAULT_MODE };
        if !is_in_word(*mark)
            && let Ok(reg) = anywhere.read_range(text.split_at(text.len() - tail.len()).0)
            && let Some(front) = self.spellings.texts.get(reg as u32, mode)
        {
            let mut whole = Scratch::of(front);
            whole.extend(tail);
            if let Some(whole) = whole.get() {
                return self.spelled(whole);
            }
        }
        NONE
    }

    pub(crate) const fn heedless_of_existence(self) -> Self {
        Self { existing: None, ..self }
    }

    /// Takes `reg` as the best reading if it is allowed, and spelled more exactly or else earlier.
    #[inline(always)]
    const fn consider(&self, best: &mut Best, reg: u16, likeness: Likeness) {
        if matches!(&self.within, Some(allowed) if !allowed.contains(reg))
            || !Existing::allows(self.existing, reg)
        {
            return;
        }
        let is_better = match &self.within {
            _ if likeness as u8 != best.likeness as u8 => likeness as u8 > best.likeness as u8,
            Some(allowed) => allowed.prefers(reg, best.reg),
            None => reg < best.reg,
        };
        if is_better {
            *best = Best { reg, likeness };
        }
    }

    pub(crate) const fn spelled(&self, text: &[u8]) -> u16 {
        self.look_up(text)
    }

    /// The usual case inlines this, so that the optimiser knows the tables: that is thrice as fast.
    #[inline(always)]
    const fn look_up(&self, text: &[u8]) -> u16 {
        let mut best = Best::NOTHING;
        let mut matches = self.spellings.matches(text, self.mode);
        matches.skips_names = self.skips_names;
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
