//! Tests the reading and writing of operands, with no assembler.

#[path = "../support/mod.rs"]
mod support;

mod cases;
mod ends;
mod errors;
mod lexers;
mod lists;
mod mentions;
mod random;

use regdef::operands::Syntax;
use regdef::prelude::*;

fn syntax<C: RegisterClass>(class: C) -> Syntax<C> {
    Syntax::new(class, FileMode::DEFAULT)
}

/// The register's name, the suffix and the rest, with a bar between them.
#[track_caller]
fn read<C: RegisterClass>(syntax: Syntax<C>, line: &str) -> String {
    let reading = syntax.read(line).unwrap_or_else(|error| panic!("{line}: {error}"));
    format!("{:?}|{}|{}", reading.reg, reading.suffix, reading.rest)
}
