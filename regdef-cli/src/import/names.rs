//! Keeps LLVM's names where a block can have them, and finds free ones for the rest.
//!
//! A name may be no identifier (`7up`), be reserved (`count`), or be taken in its scope. It then
//! becomes the nearest one that will do: `_7up`, `count_`, `count_2`.

use super::target::Target;
use crate::notes::Notes;
use regdef_compiler::names::{Namespace, is_identifier};
use std::collections::{BTreeMap, HashSet};

// The modes that an imported block may declare, whose names the target's own must avoid.
pub const SPELLING_MODE: &str = "AsmNames";
pub const DWARF_MODE: &str = "DwarfFlavour";
pub const COST_MODE: &str = "CostTable";
/// The value of [`SPELLING_MODE`] that stands for `AsmName`.
pub const PLAIN_SPELLING: &str = "NoRegAltName";

/// Words that mean something else where a block names a register or an index.
const BLOCK_WORDS: [&str; 2] = ["n", "None"];

/// Renames what must be, and spells registers that have no spelling as the block will. Gives the
/// scope that registers, classes and sets share, in which families and tuples need names too.
pub fn make_valid(target: &mut Target, notes: &mut Notes) -> Scope {
    let Target { name, indices, regs, classes, sets, alt_names, parts_first: _ } = target;

    let mut shared = Scope::default();
    let reg_names = regs.iter_mut().map(|reg| (&mut reg.name, Namespace::Reg));
    let class_names = classes.iter_mut().map(|class| (&mut class.name, Namespace::Class));
    let set_names = sets.iter_mut().map(|set| (&mut set.name, Namespace::Set));
    shared.settle(reg_names.chain(class_names).chain(set_names), notes);

    let index_names = indices.iter_mut().map(|index| (&mut index.name, Namespace::SubIdx));
    Scope::default().settle(index_names, notes);
    let alt_names = alt_names.iter_mut().map(|name| (name, Namespace::Variant));
    Scope::with(&[PLAIN_SPELLING]).settle(alt_names, notes);
    Scope::with(&[SPELLING_MODE, DWARF_MODE, COST_MODE]).settle([(name, Namespace::Type)], notes);

    let types = classes.iter_mut().flat_map(|class| &mut class.types);
    settle_mentions(types.collect(), Namespace::Variant, notes);
    let flags = classes.iter_mut().flat_map(|class| &mut class.flags);
    settle_mentions(flags.collect(), Namespace::Flags, notes);

    for reg in regs.iter_mut() {
        let missing = reg.spellings.iter_mut().filter(|spelling| spelling.is_empty());
        missing.for_each(|spelling| *spelling = reg.name.to_lowercase());
    }
    shared
}

/// Settles names of which each may be mentioned many times, in a scope of their own.
fn settle_mentions(mentions: Vec<&mut String>, namespace: Namespace, notes: &mut Notes) {
    let mut new_by_old: BTreeMap<String, String> =
        mentions.iter().map(|name| (name.to_string(), name.to_string())).collect();
    Scope::default().settle(new_by_old.values_mut().map(|name| (name, namespace)), notes);
    for name in mentions {
        *name = new_by_old[name].clone();
    }
}

/// Names that must differ from each other.
#[derive(Clone, Default)]
pub struct Scope {
    taken: HashSet<String>,
}

impl Scope {
    fn with(taken: &[&str]) -> Self {
        Self { taken: taken.iter().map(|name| name.to_string()).collect() }
    }

    /// Takes exactly `name`, if it is valid and free.
    pub fn take(&mut self, name: &str, namespace: Namespace) -> bool {
        is_identifier(name)
            && !namespace.is_reserved(name)
            && !BLOCK_WORDS.contains(&name)
            && self.taken.insert(name.into())
    }

    /// Takes `wanted`, or the nearest name that is valid and free.
    pub fn claim(&mut self, wanted: &str, namespace: Namespace) -> String {
        let stem = identifier_like(wanted);
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let mut candidates = [stem.clone(), format!("{stem}_")].into_iter().chain(numbered);
        candidates.find(|name| self.take(name, namespace)).expect("the candidates never end")
    }

    /// Claims all `names`, first those that can stay, so that no changed one takes their place.
    fn settle<'a>(
        &mut self,
        names: impl IntoIterator<Item = (&'a mut String, Namespace)>,
        notes: &mut Notes,
    ) {
        let refused: Vec<_> =
            names.into_iter().filter(|(name, namespace)| !self.take(name, *namespace)).collect();
        for (name, namespace) in refused {
            let new = self.claim(name, namespace);
            notes.add("names that a block cannot have were changed", &format!("{name:?} to {new}"));
            *name = new;
        }
    }
}

/// `text` with `_` for what no identifier can hold, and before what none can start with.
fn identifier_like(text: &str) -> String {
    let may_follow = |c: char| is_identifier(&format!("x{c}"));
    let name: String = text.chars().map(|c| if may_follow(c) { c } else { '_' }).collect();
    if is_identifier(&format!("{name}x")) { name } else { format!("_{name}") }
}
