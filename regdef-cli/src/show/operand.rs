//! What a text is as an operand.

use crate::operands::{ByClass, Operands};
use crate::sheet::Sheet;
use regdef_compiler::runtime::{Class, Mode, Reg};
use regdef_core::operands::{ReadError, ReadErrorKind as Kind};
use regdef_core::prelude::*;
use std::cmp::Reverse;

/// Says which register `text` is, as which classes.
pub(super) fn describe(text: &str, readings: &[ByClass<Reg>], sheet: &mut Sheet) {
    sheet.heading("Operand", &format!(" {}", text.trim()));
    sheet.lines("register", readings.iter().map(|it| it.phrase(&format!("{:?}", it.value))));
}

/// Why `text`, if it looks like a list or a pair, is no member of the class that it comes nearest.
pub(super) fn mistake(text: &str, mode: Mode) -> Option<ReadError<Class>> {
    if !text.contains(['{', ',']) {
        return None;
    }
    // A wrong count is no sign of the class that was meant, so it is told only of the widest.
    let nearness = |error: &ReadError<Class>| match error.kind() {
        Kind::Malformed | Kind::MixedSuffixes | Kind::Reversed => u32::MAX,
        Kind::NotConsecutive | Kind::Misaligned => u32::MAX - 1,
        Kind::WrongCount => error.class().bits(),
        _ => 0,
    };
    let errors = Operands::new(mode).syntaxes.into_iter().filter_map(|it| it.read(text).err());
    let telling = errors.filter(|error| nearness(error) > 0);
    telling.min_by_key(|error| Reverse((nearness(error), error.span().end)))
}
