//! `regdef check`: what the macro would report, and what it would make.

use crate::args::BlockChoice;
use crate::failure::Result;
use crate::sheet::{Sheet, counted, grouped};
use crate::show;
use crate::source::{BlockRef, Builder, Built, FileId, Files};
use regdef_compiler::runtime;
use std::cmp::Reverse;

/// Checks every block that is picked, whether or not an earlier one has errors.
pub fn run(choice: &BlockChoice) -> Result<()> {
    let files = Files::read(&choice.source)?;
    let mut builder = Builder::new(&files);
    let mut sheet = Sheet::default();
    let mut failures = Vec::new();
    for block in files.given.matching(choice.name.as_deref())? {
        let block = BlockRef { file: FileId::Given, block };
        match builder.build(block) {
            Ok(built) => {
                built.compiled.warnings.iter().for_each(|it| files.report(&it.into(), block));
                runtime::load(&built.compiled);
                sum_up(&files, block, &built, &mut sheet);
            }
            Err(failure) => failures.push(failure),
        }
    }
    sheet.print()?;
    let last = failures.pop();
    failures.iter().for_each(|failure| failure.report());
    last.map_or(Ok(()), Err)
}

fn sum_up(files: &Files, block: BlockRef, Built { compiled, bases }: &Built, sheet: &mut Sheet) {
    let place = files.place(files[block].call);
    let warnings = counted(compiled.warnings.len(), "warning");
    sheet.heading(&compiled.file.name, &format!(" at {place}: no errors, {warnings}"));
    sheet.list("extends", bases.iter().map(|base| files.describe(*base)));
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
