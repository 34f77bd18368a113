//! From the SOURCE argument to a loaded register file.

mod base_path;
mod bases;
mod blocks;
mod files;
mod modes;
mod position;
mod report;
mod resolve;
mod scopes;
mod text;
mod tokens;

pub use bases::{Builder, Built};
pub use files::{BlockRef, FileId, Files};
pub use text::{Source, target_names};

use crate::args::View;
use crate::failure::Result;
use regdef_compiler::runtime::{self, Flags, Loaded, Mode, Reg};
use regdef_compiler::{Compiled, Variant};
use regdef_core::Register;
use regdef_core::operands;
use regdef_core::roles::Role;
use std::collections::HashSet;

/// A block without errors. It is this thread's loaded file, so the runtime's types answer for it.
pub struct Opened {
    pub files: Files,
    pub compiled: Compiled,
    /// What it extends, the nearest first.
    pub bases: Vec<BlockRef>,
    pub mode: Mode,
}

impl Opened {
    /// Reads, compiles and loads a block. Its errors are reported, but not its warnings.
    pub fn open(view: &View) -> Result<Self> {
        let files = Files::read(&view.block.source)?;
        let block = files.given.only(view.block.name.as_deref())?;
        let block = BlockRef { file: FileId::Given, block };
        let Built { compiled, bases } = Builder::new(&files).build(block)?;
        runtime::load(&compiled);
        let mode = modes::choose(&view.modes)?;
        Ok(Self { files, compiled, bases, mode })
    }

    /// Each role that some register has, with that register.
    pub fn roles(&self) -> impl Iterator<Item = (Role, Reg)> {
        Role::ALL.iter().filter_map(|role| Some((*role, role.reg_in(self.mode)?)))
    }

    /// The spellings of `reg` that are only parsed: its own, and those `lent` that lead to it. Then
    /// any sigil may stand before each of its spellings.
    pub fn further_spellings<'a>(
        &self,
        reg: Reg,
        also: Vec<&'a str>,
        lent: Vec<&'a str>,
    ) -> Vec<String> {
        let mut all = also;
        for spelling in lent {
            let is_new =
                !all.contains(&spelling) && reg.display_in(self.mode).to_string() != spelling;
            if is_new && Reg::parse_in(spelling, self.mode) == Ok(reg) {
                all.push(spelling);
            }
        }
        let Some(sigil) = operands::sigil::<Loaded>() else {
            return all.into_iter().map(String::from).collect();
        };
        let own = operands::spelling(reg, self.mode).map(|text| format!("{sigil}{text}"));
        let further = all.into_iter().flat_map(|text| {
            [text.into(), format!("{sigil}{}", text.strip_prefix(sigil).unwrap_or(text))]
        });
        // A block may also list a spelling with its sigil.
        let mut seen = HashSet::new();
        own.into_iter().chain(further).filter(|text| seen.insert(text.clone())).collect()
    }

    /// The names of the flags that are set in `flags`.
    pub fn flag_names(&self, flags: Flags) -> Vec<&str> {
        let set = self.compiled.flags().iter().enumerate();
        set.filter(|(bit, _)| flags.bits() >> bit & 1 != 0).map(|(_, flag)| &*flag.name).collect()
    }
}

/// The text of an item's doc comment, in which an empty line parts paragraphs.
pub fn docs(item: &Variant) -> String {
    let lines = item.docs.iter().flat_map(|doc| doc.split('\n')).map(str::trim);
    lines.collect::<Vec<_>>().join("\n").trim().into()
}

/// Names for a message: `` `a`, `b` ``.
fn quoted<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}
