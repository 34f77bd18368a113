//! Turns a register file into TableGen.
//!
//! Only what was declared is written, so that `llvm-tblgen` infers the rest for itself. Every
//! record is named first. Then the [`indices`], [`registers`] and [`classes`] are written in that
//! order, since a record can name only earlier ones. What TableGen cannot take becomes a note.

mod aliases;
mod classes;
mod covered;
mod indices;
mod losses;
mod names;
mod registers;
mod scope;
mod text;
mod weights;

use crate::source::Opened;
use losses::Losses;
use names::Names;
use regdef_compiler::Compiled;
use regdef_compiler::runtime::{Class, Loaded, Mode, Reg, SubIdx};
use regdef_core::{Enumerated, FileMode, RegisterClass, SubRegIndex, operands};

/// A TableGen file.
pub struct Exported {
    /// Its text.
    pub source: String,
    /// What could not be carried over.
    pub warnings: Vec<String>,
}

/// What the writers of the records share.
struct Exporter<'a> {
    compiled: &'a Compiled,
    mode: Mode,
    alias_pairs: Vec<[Reg; 2]>,
    names: Names,
    losses: Losses,
}

/// Writes `file` as it is in its chosen mode.
pub fn export(file: &Opened) -> Result<Exported, String> {
    if Reg::count() == 0 {
        return Err("this file has no registers, so there is nothing to export".into());
    }
    let mut losses = Losses::default();
    let indices: Vec<_> = SubIdx::all().iter().copied().filter(|it| !it.is_inferred()).collect();
    let classes = declared_classes(&mut losses);
    let names = Names::new(&file.compiled.file.name, &indices, &classes);
    let alias_pairs = aliases::pairs(&file.compiled);
    let mut exporter =
        Exporter { compiled: &file.compiled, mode: file.mode, alias_pairs, names, losses };
    let records = exporter.records(indices, &classes);
    exporter.note_file(file);

    let warnings = exporter.losses.sentences();
    let comment = |warning: &String| text::fill(&format!("// Note: {warning}."), "// ");
    let comments: String = warnings.iter().map(comment).collect();
    let source = format!("// Exported by `regdef export`.\n{comments}\n{records}");
    Ok(Exported { source, warnings })
}

/// The declared classes that have members.
fn declared_classes(losses: &mut Losses) -> Vec<Class> {
    let mut kept = Vec::new();
    for &class in Class::all().iter().filter(|class| !class.is_inferred()) {
        if class.members().is_empty() {
            losses.of(class, "empty classes are left out");
        } else {
            kept.push(class);
        }
    }
    kept
}

impl Exporter<'_> {
    /// A whole target, as `llvm-tblgen -gen-register-info` needs it.
    fn records(&mut self, indices: Vec<SubIdx>, classes: &[Class]) -> String {
        let indices = self.index_records(indices);
        let registers = self.register_records();
        let classes::Written { records: classes, pointer_class } = self.class_records(classes);
        let sets = self.set_variables();
        let Names { target, instructions, .. } = &self.names;
        format!(
            "include \"llvm/Target/Target.td\"\n\n\
             let Namespace = \"{target}\" in {{\n{indices}\n{registers}}}\n\n\
             {classes}{sets}\n\
             // A target names the class of its pointers. This one is a placeholder.\n\
             defm : RemapAllTargetPseudoPointerOperands<{pointer_class}>;\n\
             def {instructions} : InstrInfo;\n\
             def {target} : Target {{ let InstructionSet = {instructions}; }}\n"
        )
    }

    /// Notes what is lost of the file as a whole.
    fn note_file(&mut self, file: &Opened) {
        for (role, _) in file.roles() {
            self.losses.add("TableGen has no roles, so these are left out", &role.to_string());
        }
        for subject in file.compiled.gdb_subjects() {
            self.losses.add("`gdb` items are left out", subject);
        }
        if let Some(sigil) = operands::sigil::<Loaded>() {
            self.losses.add("TableGen has no `sigil`, so it is left out", &format!("`{sigil}`"));
        }
        for change in self.names.scope.changes() {
            self.losses.add("names that TableGen cannot take were changed", change);
        }
        if Mode::all().len() > 1 {
            for (mode, value) in file.mode_values() {
                let cause = "one value of each mode is written, which `--mode` picks";
                self.losses.add(cause, &format!("{mode}={value}"));
            }
        }
    }
}
