//! Writes a target as a block, with its regular runs folded into families and tuples.

mod classes;
mod families;
mod formulas;
mod indices;
mod keys;
mod lists;
mod names;
mod text;
mod tuples;

use super::layout::Layout;
use super::notes::Notes;
use super::target::Target;
use regdef_compiler::diagnostics::Lint;

/// What the writers of registers and classes share.
struct Writer<'a> {
    target: &'a Target,
    layout: &'a Layout,
    indices: indices::Indices,
    modes: keys::Modes,
    lists: lists::Lists<'a>,
    names: names::Names,
}

/// The inside of a `register_file!` block.
pub struct Block {
    name: String,
    allowed: Vec<Lint>,
    /// Runs of items, which blank lines will separate.
    sections: Vec<String>,
}

/// Writes `target`, after changing those of its names that Rust or regdef would refuse.
pub fn block(target: &mut Target, layout: &Layout, notes: &mut Notes) -> Block {
    let names = names::make_valid(target, notes);
    let target = &*target;
    let mut writer = Writer {
        target,
        layout,
        indices: indices::Indices::new(target, layout, notes),
        modes: keys::Modes::new(target),
        lists: lists::Lists::new(target),
        names,
    };
    let (families, tuples) = writer.fold();
    let mut sections = vec![
        classes::flags(target) + &writer.modes.items(),
        writer.indices.items(),
        families.iter().map(|family| writer.family(family)).collect(),
        tuples.iter().map(|tuple| writer.tuple(tuple)).collect(),
        target.classes.iter().map(|class| writer.class(class, notes)).collect(),
        target.sets.iter().map(|set| writer.set(set)).collect(),
    ];
    sections.retain(|section| !section.is_empty());
    Block { name: target.name.clone(), allowed: Vec::new(), sections }
}

impl Block {
    pub fn allow(&mut self, lint: Option<Lint>) {
        self.allowed.extend(lint.filter(|lint| !self.allowed.contains(lint)));
    }

    pub fn text(&self) -> String {
        let allowed: String = self.allowed.iter().map(|lint| text::allow(*lint)).collect();
        let (ident, items) = (names::ident(&self.name), self.sections.join("\n"));
        format!("    /// The registers of the target.\n{allowed}    pub struct {ident};\n\n{items}")
    }

    /// The whole Rust file, with the notes as comments.
    pub fn file(&self, notes: &Notes) -> String {
        let mut file = String::from("// Imported from TableGen by `regdef import`.\n");
        for note in notes.full() {
            file += &format!("//\n{}", text::comment("", &format!("Note: {note}.")));
        }
        format!("{file}\nregdef::register_file! {{\n{}}}\n", self.text())
    }
}
