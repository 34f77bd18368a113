//! A choice of modes as text: `Wave=W32,Gen=G9`.

use super::padding::pad;
use crate::FileMode;
use crate::queries::internals::Tables;
use crate::tables::{HasTables, ModeNames, ModeTable};
use ParseModeErrorKind as Kind;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::Range;

/// Writes the value of each mode.
pub fn write_mode<M: FileMode>(choice: M, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    write_choice(Tables::<M::File>::mode_names(), choice.id().into(), f)
}

/// Reads the values of some modes.
///
/// # Errors
///
/// If `text` is not such a list.
pub fn parse_mode<M: FileMode>(text: &str) -> Result<M, ParseModeError> {
    Ok(M::all()[parse_choice(Tables::<M::File>::mode_names(), text)?])
}

pub(crate) fn write_choice(
    table: &ModeTable,
    choice: usize,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    pad(f, &|to| {
        for (at, (mode, value)) in table.settings(choice).enumerate() {
            write!(to, "{}{mode}={value}", if at == 0 { "" } else { "," })?;
        }
        Ok(())
    })
}

pub(crate) fn parse_choice(table: &'static ModeTable, text: &str) -> Result<usize, ParseModeError> {
    let error = |kind, piece: &str, mode| {
        let start = piece.as_ptr().addr() - text.as_ptr().addr();
        ParseModeError { kind, start, end: start + piece.len(), table, mode }
    };
    let mut choice = 0;
    // A bit for each mode that has been set. A file has far fewer than 64.
    let mut given = 0u64;
    for setting in text.split(',').map(str::trim).filter(|setting| !setting.is_empty()) {
        let (name, value) = match setting.split_once('=') {
            Some((name, value)) if !name.is_empty() && !value.is_empty() => {
                (name.trim(), value.trim())
            }
            _ => return Err(error(Kind::Malformed, setting, None)),
        };
        let at = position(table.modes().map(|mode| mode.name), name);
        let Some((at, mode)) = at.and_then(|at| table.modes().enumerate().nth(at)) else {
            return Err(error(Kind::UnknownMode, name, None));
        };
        let Some(value) = position(mode.values(), value) else {
            return Err(error(Kind::UnknownValue, value, Some(mode)));
        };
        if given >> at & 1 == 0 {
            given |= 1 << at;
            choice += mode.stride * value;
        } else if mode.chosen(choice) != value {
            return Err(error(Kind::TwoValues, setting, Some(mode)));
        }
    }
    Ok(choice)
}

/// Where `name` is among `names`. An exact name beats one in another letter case.
fn position(mut names: impl Iterator<Item = &'static str> + Clone, name: &str) -> Option<usize> {
    let exact = names.clone().position(|known| known == name);
    exact.or_else(|| names.position(|known| known.eq_ignore_ascii_case(name)))
}

/// Why a text is not a choice of modes.
#[derive(Clone, Copy)]
pub struct ParseModeError {
    kind: ParseModeErrorKind,
    start: usize,
    end: usize,
    table: &'static ModeTable,
    mode: Option<ModeNames>,
}

/// The sorts of [`ParseModeError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParseModeErrorKind {
    /// A setting is not of the form `Mode=Value`.
    Malformed,
    /// The file has no mode of that name.
    UnknownMode,
    /// The mode has no value of that name.
    UnknownValue,
    /// A mode is given two different values.
    TwoValues,
}

impl ParseModeError {
    /// What is wrong.
    pub const fn kind(&self) -> ParseModeErrorKind {
        self.kind
    }

    /// The bytes of the text that are at fault.
    pub fn span(&self) -> Range<usize> {
        self.start..self.end
    }
}

impl PartialEq for ParseModeError {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, self.span(), self.mode) == (other.kind, other.span(), other.mode)
    }
}

impl Eq for ParseModeError {}

impl Hash for ParseModeError {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.kind, self.span()).hash(hasher);
    }
}

impl fmt::Debug for ParseModeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParseModeError")
            .field("kind", &self.kind)
            .field("span", &self.span())
            .finish()
    }
}

impl fmt::Display for ParseModeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(first) = self.table.modes().next() else {
            return f.write_str("this register file has no modes");
        };
        match (self.kind, self.mode) {
            (Kind::UnknownValue, Some(mode)) => {
                write!(f, "`{}` has no such value; it has ", mode.name)?;
                write_names(mode.values(), f)
            }
            (Kind::TwoValues, Some(mode)) => write!(f, "`{}` is given two values", mode.name),
            (Kind::UnknownMode, _) => {
                f.write_str("no such mode; this register file has ")?;
                write_names(self.table.modes().map(|mode| mode.name), f)
            }
            _ => {
                let value = first.values().last().unwrap_or_default();
                write!(f, "expected a mode and its value, as in `{}={value}`", first.name)
            }
        }
    }
}

fn write_names(
    names: impl Iterator<Item = &'static str>,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    for (at, name) in names.enumerate() {
        write!(f, "{}`{name}`", if at == 0 { "" } else { ", " })?;
    }
    Ok(())
}

impl core::error::Error for ParseModeError {}
