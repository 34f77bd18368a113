//! Finds names that TableGen can take.
//!
//! All its records share one namespace, and including `Target.td` fills much of it. The two lists
//! are those of LLVM 22.

use std::collections::HashSet;

const VALUE_TYPES: &str = include_str!("value_types.txt");
const TAKEN_NAMES: &str = include_str!("taken_names.txt");
/// LLVM has too many names that start so to list them. None of those ends in `_`.
const TAKEN_PREFIXES: [&str; 7] =
    ["AMDGPUSample_", "IIT_", "anonymous_", "atomic_", "int_", "llvm_", "strict_"];
const KEYWORDS: &str = "NAME assert bit bits class code dag def defm defset deftype defvar dump \
    else false field foreach if in include int let list multiclass string then true";

pub struct Names {
    taken: HashSet<String>,
    /// The file's own names, which no changed name may take.
    wanted: HashSet<String>,
    /// Each change, as `old to new`.
    pub changes: Vec<String>,
}

impl Names {
    pub fn new(wanted: impl Iterator<Item = String>) -> Self {
        let taken =
            [VALUE_TYPES, TAKEN_NAMES, KEYWORDS].into_iter().flat_map(str::split_whitespace);
        Self {
            taken: taken.map(Into::into).collect(),
            wanted: wanted.collect(),
            changes: Vec::new(),
        }
    }

    /// Takes one of the file's names, and notes if it had to change.
    pub fn keep(&mut self, name: &str) -> String {
        let new = self.claim(name, true);
        if new != name {
            self.changes.push(format!("{name} to {new}"));
        }
        new
    }

    /// Takes a name for a record that the file does not have.
    pub fn invent(&mut self, name: &str) -> String {
        self.claim(name, false)
    }

    fn claim(&mut self, wanted: &str, is_own: bool) -> String {
        let ascii = |c: char| if c.is_ascii() { c.into() } else { format!("u{:x}", u32::from(c)) };
        let mut name: String = wanted.chars().map(ascii).collect();
        while self.taken.contains(&name)
            || self.wanted.contains(&name) && !(is_own && name == wanted)
            || TAKEN_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) && !name.ends_with('_')
        {
            name.push('_');
        }
        self.taken.insert(name.clone());
        name
    }
}

pub fn is_value_type(name: &str) -> bool {
    VALUE_TYPES.split_whitespace().any(|known| known == name)
}
