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
mod classless;
mod front;
mod listed;
mod miss;
mod operand;
mod parts;
mod ranges;
mod scratch;
mod whole;

pub use allowed::{Allowed, Within};
pub use miss::ReadErrorKind;

pub(crate) use front::{Front, skip_space, word_end};
pub(crate) use miss::{Detail, Miss, Starts};
pub(crate) use operand::{Found, Reader, Sigil, further, suffix_end};
pub(crate) use scratch::Scratch;

use crate::tables::{
    AliasTable, Existing, IndexTable, Likeness, NONE, Names, OperandTable, RangeTable,
    RegisterTable, SubRegTable, UnitTable,
};
use crate::{ParseError, ParseErrorKind};
use ParseErrorKind as Kind;

/// The parser with the tables of `$Tables`.
#[doc(hidden)]
#[macro_export]
macro_rules! __parser {
    ($Tables:ty, $mode:expr, $within:expr) => {
        $crate::__private::Parser {
            spellings: <$Tables>::spellings(),
            ranges: <$Tables>::ranges(),
            operands: <$Tables>::operands(),
            registers: <$Tables>::registers(),
            sub_regs: <$Tables>::sub_regs(),
            units: <$Tables>::units(),
            aliases: <$Tables>::aliases(),
            indices: <$Tables>::indices(),
            mode: $mode,
            within: $within,
            existing: match $mode {
                Some(mode) => Some(<$Tables>::existence().in_mode(mode)),
                None => None,
            },
            skips_names: false,
        }
    };
}

/// Parses `$text` as a `$Reg`, with the tables of `$Tables`.
#[doc(hidden)]
#[macro_export]
macro_rules! __parse {
    ($Tables:ty, $Reg:ty, $text:expr, $mode:expr, $within:expr) => {
        $crate::__parse!($Reg, $crate::__parser!($Tables, $mode, $within).parse($text))
    };
    ($Reg:ty, $parsed:expr) => {
        match $parsed {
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

/// Says whether a parser is known when the program is compiled.
///
/// Code that is given its tables at run time must be ready for any file, and is large. `FromStr`
/// always has the same parser, so its copy of the code leaves out what its file cannot have.
pub trait Fixed {
    /// The parser, if it is known. It must have no mode and allow every register.
    const KNOWN: Option<&'static Parser>;
}

/// The parser is whichever is given.
pub(crate) struct Given;

impl Fixed for Given {
    const KNOWN: Option<&'static Parser> = None;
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

    /// The same, where this is the parser of `K`.
    #[inline]
    pub const fn parse_fixed<K: Fixed>(&self, text: &str) -> Result<u16, ParseError> {
        match self.spelled::<K>(text.as_bytes()) {
            NONE => self.read::<K>(text.as_bytes()),
            reg => Ok(reg),
        }
    }

    /// `self`, as a constant if it is one.
    #[inline(always)]
    const fn fixed<K: Fixed>(&self) -> &Self {
        if let Some(parser) = K::KNOWN { parser } else { self }
    }

    /// Reads what is not plainly a spelling, and finds the reason if it is nothing.
    const fn parse_unusual(&self, text: &[u8]) -> Result<u16, ParseError> {
        let result = self.read::<Given>(text);
        let everywhere = self.heedless_of_existence();
        let anywhere = Self { within: None, ..everywhere };
        let in_any_mode = Self { mode: None, ..anywhere };
        if result.is_ok() {
            result
        } else if self.existing.is_some() && everywhere.read::<Given>(text).is_ok() {
            Err(ParseError::new(Kind::Absent))
        } else if let Some(result) = self.read_operand(text) {
            result
        } else if self.within.is_some() && anywhere.read::<Given>(text).is_ok() {
            Err(ParseError::new(Kind::NotInClass))
        } else if self.mode.is_some() && in_any_mode.read::<Given>(text).is_ok() {
            Err(ParseError::new(Kind::NotInMode))
        } else {
            result
        }
    }

    const fn read<K: Fixed>(&self, text: &[u8]) -> Result<u16, ParseError> {
        match (self.read_single::<K>(text), text.trim_ascii()) {
            (Ok(reg), _) => Ok(reg),
            (Err(_), [b'[', items @ .., b']']) => self.read_list::<K>(items),
            (Err(_), [b'[', ..]) => Err(ParseError::new(Kind::Malformed)),
            (error, _) => error,
        }
    }

    const fn read_single<K: Fixed>(&self, text: &[u8]) -> Result<u16, ParseError> {
        let text = text.trim_ascii();
        match (self.read_bare::<K>(text), self.fixed::<K>().operands.after_sigil(text)) {
            (Err(_), Some(rest)) => self.read_bare::<K>(rest),
            (result, _) => result,
        }
    }

    /// Reads a spelling, which may have space inside, or a range.
    const fn read_bare<K: Fixed>(&self, text: &[u8]) -> Result<u16, ParseError> {
        let mut reg = self.spelled::<K>(text);
        if reg == NONE
            && let Some(squeezed) = Scratch::squeezed(text)
            && let Some(squeezed) = squeezed.get()
        {
            reg = self.spelled::<K>(squeezed);
        }
        if reg != NONE {
            return Ok(reg);
        }
        if self.fixed::<K>().ranges.count.only() == 0 {
            return Err(ParseError::UNKNOWN);
        }
        match self.read_range_and_tail::<K>(text) {
            NONE => self.read_range::<K>(text),
            reg => Ok(reg),
        }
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

    #[inline(never)]
    pub(crate) const fn spelled<K: Fixed>(&self, text: &[u8]) -> u16 {
        self.fixed::<K>().look_up(text)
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
    #[inline(always)]
    const fn is_spelled(&self, reg: u16) -> bool {
        match self.mode {
            Some(mode) => self.spellings.has(reg, mode),
            None => true,
        }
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
