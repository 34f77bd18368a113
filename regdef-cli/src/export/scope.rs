//! Finds names that TableGen can take.
//!
//! All its records share one scope, and including `Target.td` fills much of it. A name that is
//! taken gets a trailing `_`. The two lists are those of LLVM 22.

use std::collections::HashSet;

const VALUE_TYPES: &str = include_str!("value_types.txt");
const TAKEN_NAMES: &str = include_str!("taken_names.txt");
/// LLVM has too many names that start so to list them. None of those ends in `_`.
const TAKEN_PREFIXES: [&str; 7] =
    ["AMDGPUSample_", "IIT_", "anonymous_", "atomic_", "int_", "llvm_", "strict_"];
const KEYWORDS: &str = "NAME assert bit bits class code dag def defm defset deftype defvar dump \
    else false field foreach if in include int let list multiclass string then true";

pub struct Scope {
    taken: HashSet<String>,
    /// The file's own names, which no changed or invented name may take.
    own: HashSet<String>,
    changes: Vec<String>,
}

impl Scope {
    pub fn new(own: impl Iterator<Item = String>) -> Self {
        let lists = [VALUE_TYPES, TAKEN_NAMES, KEYWORDS];
        let taken = lists.into_iter().flat_map(str::split_whitespace).map(String::from).collect();
        Self { taken, own: own.collect(), changes: Vec::new() }
    }

    /// Takes one of the file's names, or else the nearest that is free.
    pub fn keep(&mut self, name: &str) -> String {
        if name.is_ascii() && self.is_free(name) {
            self.taken.insert(name.into());
            return name.into();
        }
        let new = self.invent(name);
        self.changes.push(format!("{name} to {new}"));
        new
    }

    /// Takes the nearest name to `wanted` that is free, and is none of the file's.
    pub fn invent(&mut self, wanted: &str) -> String {
        let ascii = |c: char| if c.is_ascii() { c.into() } else { format!("u{:x}", u32::from(c)) };
        let mut name: String = wanted.chars().map(ascii).collect();
        while !self.is_free(&name) || self.own.contains(&name) {
            name.push('_');
        }
        self.taken.insert(name.clone());
        name
    }

    /// Each of the file's names that could not be kept, as `old to new`.
    pub fn changes(&self) -> &[String] {
        &self.changes
    }

    fn is_free(&self, name: &str) -> bool {
        let has_taken_prefix = TAKEN_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        !self.taken.contains(name) && (!has_taken_prefix || name.ends_with('_'))
    }
}

pub fn is_value_type(name: &str) -> bool {
    VALUE_TYPES.split_whitespace().any(|known| known == name)
}
