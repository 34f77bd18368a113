//! Compiles the block, and compares it with what TableGen said.
//!
//! Folding finds formulas and short set expressions, and any could be subtly wrong. The compiler
//! shares no code with it, so what it makes of the block is a fair test. A difference in the
//! [`fields`] is a fault. But the two languages infer [`look_ups`] and [`overlaps`] by other rules,
//! so a difference there is a warning.

mod fields;
mod look_ups;
mod overlaps;

use super::error::{Result, with_help};
use super::fold::Indices;
use super::layout::Layout;
use super::llvm::Inferred;
use super::target::{RegId, Target};
use crate::ids::IdVec;
use crate::notes::Notes;
use regdef_compiler::{Compiled, runtime};
use regdef_core::{Enumerated, Register};

pub fn compile(block: &str) -> Result<Compiled> {
    let refused = |cause: &dyn std::fmt::Display| {
        format!("this target cannot be written as a register file: {cause}")
    };
    let tokens = block.parse().map_err(|error| refused(&error))?;
    regdef_compiler::compile(tokens).map_err(|rejected| {
        let error = rejected.diagnostics.iter().find(|it| it.lint.is_none());
        error.map_or_else(|| refused(&"it does not compile"), |error| refused(error))
    })
}

/// A compiled block, beside what it was written from.
pub struct Comparison<'a> {
    compiled: &'a Compiled,
    target: &'a Target,
    layout: &'a Layout,
    indices: &'a Indices,
    /// What each register became.
    loaded: IdVec<RegId, runtime::Reg>,
}

impl<'a> Comparison<'a> {
    /// Loads `compiled`, and fails unless it has exactly the registers of `target`.
    pub fn new(
        compiled: &'a Compiled,
        target: &'a Target,
        layout: &'a Layout,
        indices: &'a Indices,
    ) -> Result<Self> {
        runtime::load(compiled);
        let loaded = target.regs.iter().map(|reg| {
            // A tuple that turned out to be another register is found too, by the other's name.
            let found = runtime::Reg::from_name(&reg.name);
            found.filter(|it| format!("{it:?}") == reg.name).ok_or_else(|| fault(&reg.name, "name"))
        });
        let loaded = loaded.collect::<Result<_>>()?;
        if runtime::Reg::count() != target.regs.len() {
            return Err(fault(&target.name, "registers"));
        }
        Ok(Self { compiled, target, layout, indices, loaded })
    }

    /// Fails if folding changed anything, and notes where the block's answers are not LLVM's.
    /// Gives the aliased registers that hand their overlaps on to more registers than in LLVM.
    pub fn run(&self, llvm: &Inferred, notes: &mut Notes) -> Result<Vec<RegId>> {
        self.compare_fields()?;
        self.note_missing_indices(notes);
        self.note_look_ups(llvm, notes);
        self.note_constants(notes);
        self.compare_overlaps(llvm, notes)
    }

    fn note_constants(&self, notes: &mut Notes) {
        for (id, reg) in self.target.regs.entries() {
            let cause = match (reg.is_constant_in_llvm(), self.loaded[id].is_constant()) {
                (false, true) => {
                    "parts of constants, and registers made only of them, became constant"
                }
                (true, false) => {
                    "LLVM takes a tuple for constant if its first part is, but these have a part \
                     that can change, and are not constant"
                }
                _ => continue,
            };
            notes.add(cause, &reg.name);
        }
    }
}

fn fault(name: &str, field: &str) -> String {
    let cause = format!("the imported `{name}` would differ from TableGen's in its {field}");
    with_help(&cause, "this is a fault in regdef; please report it with the JSON")
}
