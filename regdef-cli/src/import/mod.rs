//! Turns the output of `llvm-tblgen --dump-json` into a Rust file.
//!
//! TableGen lists registers one by one, and never checks where their bits lie. A block declares
//! whole families, and derives everything from the bits. The stages close that gap in turn:
//!
//! | Stage | Gives | Promises the next |
//! |---|---|---|
//! | [`records`] | The records that bear on registers | Nothing: a field may hold anything |
//! | [`read`] | A [`target::Target`] | Sets have no repeats, and no register is its own part |
//! | [`simplify`] | The same, with less in it | Nothing is artificial, and direct parts are apart |
//! | [`layout`] | A width for each register, a place for each part | Parts fit their places |
//! | [`names`] | The same target, renamed | A block can have every name |
//! | [`fold`] | Families and tuples | Every register with gaps is in a tuple |
//! | [`write`](mod@write) | The block's text | |
//! | [`check`] | An error, unless the compiled block says what TableGen said | |
//!
//! Bad input is an error. A broken promise is a fault here, so it fails an assertion.

mod check;
mod error;
mod fold;
mod layout;
mod names;
mod numbers;
mod read;
mod records;
mod simplify;
mod target;
mod write;

use crate::notes::Notes;
use error::Result;
use regdef_compiler::Compiled;

/// The flags of `regdef import`.
#[derive(clap::Args)]
pub struct Options {
    /// The `HwMode` whose sizes and types to take
    #[arg(long, value_name = "NAME", default_value = read::DEFAULT_HW_MODE)]
    hw_mode: String,
}

/// A Rust file with a `register_file!` block.
pub struct Imported {
    /// Its text.
    pub source: String,
    /// What could not be carried over.
    pub warnings: Vec<String>,
}

/// Reads TableGen's records from `input`.
pub fn import(input: impl std::io::Read, options: &Options) -> Result<Imported> {
    let mut notes = Notes::default();
    let mut target = read::target(&records::read(input)?, &options.hw_mode, &mut notes)?;
    simplify::simplify(&mut target, &mut notes)?;
    let layout = layout::lay_out(&target, &mut notes)?;
    let names = names::make_valid(&mut target, &mut notes);
    let folded = fold::fold(&target, &layout, names, &mut notes);
    let mut block = write::block(&target, &layout, &folded, &mut notes);
    let compiled = compile_and_allow_lints(&mut block, &mut notes)?;
    check::compare(&compiled, &target, &layout, &mut notes)?;
    Ok(Imported { source: block.file(&notes), warnings: notes.brief() })
}

/// Users build with `deny(warnings)`, so a lint that the target earns becomes a note.
fn compile_and_allow_lints(block: &mut write::Block, notes: &mut Notes) -> Result<Compiled> {
    let compiled = check::compile(&block.text())?;
    if compiled.warnings.is_empty() {
        return Ok(compiled);
    }
    for warning in &compiled.warnings {
        let lint = warning.lint.expect("every warning is a lint");
        notes.add(&format!("`{}` is allowed, since", lint.name()), &warning.message);
        block.allow(lint);
    }
    check::compile(&block.text())
}
