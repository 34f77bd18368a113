//! The written items, and the text that goes around them.

use super::text::{self, ident};
use crate::notes::Notes;
use regdef_compiler::diagnostics::Lint;

/// The inside of a `register_file!` block.
pub struct Block {
    name: String,
    allowed: Vec<Lint>,
    items: String,
}

impl Block {
    /// Blank lines separate the `sections`, each of which is a run of items.
    pub(super) fn new(name: &str, mut sections: Vec<String>) -> Self {
        sections.retain(|section| !section.is_empty());
        Self { name: ident(name), allowed: Vec::new(), items: sections.join("\n") }
    }

    /// Allows `lint` in the whole block.
    pub fn allow(&mut self, lint: Lint) {
        if !self.allowed.contains(&lint) {
            self.allowed.push(lint);
        }
    }

    pub fn text(&self) -> String {
        let Self { name, allowed, items } = self;
        let allowed: String = allowed.iter().map(|lint| text::allow(*lint)).collect();
        format!("    /// The registers of the target.\n{allowed}    pub struct {name};\n\n{items}")
    }

    /// The whole Rust file, with the notes as comments.
    pub fn file(&self, notes: &Notes) -> String {
        let mut file = String::from("// Imported from TableGen by `regdef import`.\n");
        for note in notes.brief() {
            file += &format!("//\n{}", text::comment("", &format!("Note: {note}.")));
        }
        if notes.has_more() {
            file += "//\n// `regdef import --verbose` names the rest.\n";
        }
        format!("{file}\nregdef::register_file! {{\n{}}}\n", self.text())
    }
}
