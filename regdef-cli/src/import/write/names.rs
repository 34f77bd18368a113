//! Keeps LLVM's names where a block can have them, and finds free ones for the rest.

use crate::import::notes::Notes;
use crate::import::target::Target;
use regdef_compiler::names::{Namespace, is_identifier, is_keyword};
use std::collections::{BTreeMap, HashSet};

/// Words that mean something else where a block names a register or an index.
const BLOCK_WORDS: [&str; 2] = ["n", "None"];

/// The names that are taken in one namespace.
#[derive(Default)]
pub struct Names(HashSet<String>);

impl Names {
    /// Takes `wanted`, or the nearest name that is valid and free.
    pub fn claim(&mut self, wanted: &str, namespace: Namespace) -> String {
        let is_plain = |c: char| is_identifier(&format!("x{c}"));
        let mut stem: String = wanted.chars().map(|c| if is_plain(c) { c } else { '_' }).collect();
        if !is_identifier(&format!("{stem}x")) {
            stem.insert(0, '_');
        }
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let mut candidates = [stem.clone(), format!("{stem}_")].into_iter().chain(numbered);
        candidates.find(|name| self.take(name, namespace)).unwrap_or_default()
    }

    /// Takes exactly `name`, if it is valid and free.
    pub fn take(&mut self, name: &str, namespace: Namespace) -> bool {
        is_identifier(name)
            && !namespace.is_reserved(name)
            && !BLOCK_WORDS.contains(&name)
            && self.0.insert(name.into())
    }

    /// Claims all `names`, first those that can stay, so that no changed one takes their place.
    fn settle<'a>(
        &mut self,
        names: impl Iterator<Item = (&'a mut String, Namespace)>,
        notes: &mut Notes,
    ) {
        let refused: Vec<_> = names.filter(|(name, space)| !self.take(name, *space)).collect();
        for (name, namespace) in refused {
            let new = self.claim(name, namespace);
            notes.add("names that a block cannot have were changed", &format!("{name:?} to {new}"));
            *name = new;
        }
    }

    /// Settles names of which each may be listed many times.
    fn settle_shared(names: Vec<&mut String>, namespace: Namespace, notes: &mut Notes) {
        let mut new: BTreeMap<_, _> =
            names.iter().map(|it| (it.to_string(), it.to_string())).collect();
        Self::default().settle(new.values_mut().map(|name| (name, namespace)), notes);
        names.into_iter().for_each(|name| *name = new[name].clone());
    }
}

/// Renames what must be, and spells registers that have no spelling as the block will. Gives the
/// names of the registers, classes and sets.
pub fn make_valid(target: &mut Target, notes: &mut Notes) -> Names {
    let Target { name, indices, regs, classes, sets, alt_names, .. } = target;
    let mut shared = Names::default();
    let all = (regs.iter_mut().map(|reg| (&mut reg.name, Namespace::Reg)))
        .chain(classes.iter_mut().map(|class| (&mut class.name, Namespace::Class)))
        .chain(sets.iter_mut().map(|set| (&mut set.name, Namespace::Set)));
    shared.settle(all, notes);
    Names::default().settle(indices.iter_mut().map(|it| (&mut it.name, Namespace::SubIdx)), notes);

    let taken = |names: &[&str]| Names(names.iter().map(|name| name.to_string()).collect());
    let alt_names = alt_names.iter_mut().map(|name| (name, Namespace::Variant));
    taken(&[super::keys::PLAIN_SPELLING]).settle(alt_names, notes);
    taken(&super::keys::MODE_NAMES).settle([(name, Namespace::Type)].into_iter(), notes);
    let types = classes.iter_mut().flat_map(|class| &mut class.types).collect();
    Names::settle_shared(types, Namespace::Variant, notes);
    let flags = classes.iter_mut().flat_map(|class| &mut class.flags).collect();
    Names::settle_shared(flags, Namespace::Flags, notes);

    for reg in regs {
        let missing = reg.spellings.iter_mut().filter(|spelling| spelling.is_empty());
        missing.for_each(|spelling| *spelling = reg.name.to_lowercase());
    }
    shared
}

/// `name` as it is written in Rust.
pub fn ident(name: &str) -> String {
    if is_keyword(name) { format!("r#{name}") } else { name.into() }
}

/// Each number in `text`, with what comes before and after it.
pub fn numbers_in(text: &str) -> impl Iterator<Item = (&str, i64, &str)> {
    let mut end = 0;
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.filter_map(move |run| {
        let start = end;
        end += run.len();
        let number: i32 = run[0].is_ascii_digit().then(|| text[start..end].parse().ok())??;
        Some((&text[..start], number.into(), &text[end..]))
    })
}
