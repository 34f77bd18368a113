//! `regdef check`: what the macro would report, and what it would make.

use crate::args::BlockChoice;
use crate::failure::Result;
use crate::sheet::{Sheet, counted, grouped};
use crate::show;
use crate::source::{Source, blocks};
use regdef_compiler::{Compiled, runtime};
use std::cmp::Reverse;

/// Checks every block that is picked, whether or not an earlier one has errors.
pub fn run(choice: &BlockChoice) -> Result<()> {
    let source = Source::read(&choice.source)?;
    let mut sheet = Sheet::default();
    let mut failures = Vec::new();
    for block in blocks::matching(&source, choice.name.as_deref())? {
        match source.compile(&block) {
            Ok(compiled) => {
                compiled.warnings.iter().for_each(|warning| source.report(warning, &block));
                runtime::load(&compiled);
                sum_up(&compiled, &source.place(block.call), &mut sheet);
            }
            Err(failure) => failures.push(failure),
        }
    }
    sheet.print()?;
    let last = failures.pop();
    failures.iter().for_each(|failure| failure.report());
    last.map_or(Ok(()), Err)
}

fn sum_up(compiled: &Compiled, place: &str, sheet: &mut Sheet) {
    let warnings = counted(compiled.warnings.len(), "warning");
    sheet.heading(&compiled.file.name, &format!(" at {place}: no errors, {warnings}"));
    show::counts(sheet);
    let mut sizes = compiled.table_sizes();
    sizes.sort_by_key(|(_, bytes)| Reverse(*bytes));
    let total = counted(sizes.iter().map(|(_, bytes)| bytes).sum(), "byte");
    sheet.fact("tables", format!("{total}; a program links only the tables that it uses"));
    sheet.list(
        "bytes by table",
        sizes.iter().map(|(name, size)| format!("{name} {}", grouped(*size))),
    );
}
