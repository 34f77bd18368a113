//! Turns the output of `llvm-tblgen --dump-json` into a Rust file.
//!
//! TableGen lists registers one by one, and never checks where their bits lie. A block declares
//! whole families, and derives everything from the bits. The stages close that gap in turn:
//!
//! | Stage | Gives | Promises the next |
//! |---|---|---|
//! | [`records`] | The records that bear on registers | Nothing: a field may hold anything |
//! | [`read`] | A [`target::Target`] | Sets have no repeats, and no register is its own part |
//! | [`llvm`] | The sub-registers and overlaps that LLVM would infer | |
//! | [`simplify`] | The same, with less in it | Nothing is artificial, and direct parts are apart |
//! | [`names`] | The same target, renamed | A block can have every name |
//! | [`layout`] | A width for each register, a place for each part | Parts fit their places |
//! | [`fold`] | Families and tuples | Every register with gaps is in a tuple |
//! | [`write`](mod@write) | The block's text | |
//! | [`check`] | An error or a warning for each way in which the compiled block differs | |
//!
//! Bad input is an error. A broken promise is a fault here, so it fails an assertion.

mod check;
mod error;
mod fold;
mod layout;
mod llvm;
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
use target::{RegId, Target};

/// The flags of `regdef import`.
#[derive(clap::Args)]
pub struct Options {
    /// The `HwMode` whose sizes and types to take
    #[arg(long, value_name = "NAME", default_value = read::DEFAULT_HW_MODE)]
    hw_mode: String,
    /// Name everything that each warning is about
    #[arg(long)]
    verbose: bool,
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
    let llvm = llvm::infer(&target)?;
    simplify::simplify(&mut target, &mut notes)?;
    let names = names::make_valid(&mut target, &mut notes);

    let draft = |target: &Target| Draft::new(target, &llvm, names.clone(), notes.clone());
    let mut chosen = draft(&target)?;
    // Which registers a block finds within others shows only once it is compiled.
    if !chosen.held_aliased.is_empty() {
        chosen.held_aliased.iter().for_each(|id| target.regs[*id].hints.must_stay_apart = true);
        chosen = draft(&target)?;
    }
    let Draft { block, notes, held_aliased: _ } = chosen;
    let warnings = if options.verbose { notes.full() } else { notes.brief() };
    Ok(Imported { source: block.file(&notes), warnings })
}

/// A block that has been checked.
struct Draft {
    block: write::Block,
    notes: Notes,
    /// The aliased registers that more registers hold than in LLVM, and so overlap their aliases.
    held_aliased: Vec<RegId>,
}

impl Draft {
    fn new(
        target: &Target,
        llvm: &llvm::Inferred,
        names: names::Scope,
        mut notes: Notes,
    ) -> Result<Self> {
        let layout = layout::lay_out(target, &mut notes)?;
        let folded = fold::fold(target, &layout, names, &mut notes);
        let mut block = write::block(target, &layout, &folded, &mut notes);
        let compiled = compile_and_allow_lints(&mut block, &mut notes)?;
        let comparison = check::Comparison::new(&compiled, target, &layout, &folded.indices)?;
        let held_aliased = comparison.run(llvm, &mut notes)?;
        Ok(Self { block, notes, held_aliased })
    }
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
