//! Turns the output of `llvm-tblgen --dump-json` into a Rust file.
//!
//! ```text
//! JSON -> records -> target -> simplify -> layout -> write -> check
//! ```

mod check;
mod encoding;
mod layout;
mod notes;
mod operators;
mod read;
mod records;
mod simplify;
mod target;
mod widths;
mod write;

pub use notes::Notes;
use regdef_compiler::diagnostics::Lint;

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
pub fn import(input: impl std::io::Read, options: &Options) -> Result<Imported, String> {
    let mut notes = Notes::default();
    let mut target = read::target(&records::read(input)?, &options.hw_mode, &mut notes)?;
    simplify::simplify(&mut target, &mut notes)?;
    let layout = layout::lay_out(&target, &mut notes)?;
    let mut block = write::block(&mut target, &layout, &mut notes);

    let mut compiled = check::compile(&block.text())?;
    if !compiled.warnings.is_empty() {
        for warning in &compiled.warnings {
            let lint = warning.lint.map(Lint::name).unwrap_or_default();
            notes.add(&format!("`{lint}` is allowed, since"), &warning.message);
            block.allow(warning.lint);
        }
        compiled = check::compile(&block.text())?;
    }
    check::compare(&compiled, &target, &layout, &mut notes)?;
    Ok(Imported { source: block.file(&notes), warnings: notes.brief() })
}
