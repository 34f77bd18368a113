//! Binds each long list that several items have to a variable, so that it is written once.
//!
//! The items are written twice: first to count their lists, and then with the variables.

use super::text;
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

/// A shorter list reads better in its place.
const SHORTEST_BOUND: usize = 40;

#[derive(Default)]
pub struct Repeats {
    /// In the order written.
    uses: RefCell<Vec<Use>>,
    /// The name of each bound list.
    variables: HashMap<String, String>,
}

struct Use {
    list: String,
    /// What its entries are, in the plural.
    noun: &'static str,
}

impl Repeats {
    /// What to write for `list`.
    pub fn mention(&self, list: String, noun: &'static str) -> String {
        self.uses.borrow_mut().push(Use { list: list.clone(), noun });
        self.variables.get(&list).cloned().unwrap_or(list)
    }

    /// Binds the lists that were mentioned twice, and gives the `let`s. A variable would hide any
    /// name of the `block` that it shares.
    pub fn bind(&mut self, block: &str) -> String {
        let words = block.split(|c: char| !c.is_alphanumeric() && c != '_');
        let mut taken: HashSet<String> = words.map(String::from).collect();
        let mut seen = HashSet::new();
        let mut lets = String::new();
        for Use { list, noun } in self.uses.take() {
            let is_repeat = list.len() >= SHORTEST_BOUND && !seen.insert(list.clone());
            if is_repeat && !self.variables.contains_key(&list) {
                let numbered = (2..).map(|number| format!("{noun}_{number}"));
                let mut names = [noun.into()].into_iter().chain(numbered);
                let name = names.find(|it| taken.insert(it.clone())).expect("the names never end");
                lets += &text::binding(&name, &list);
                self.variables.insert(list, name);
            }
        }
        lets
    }
}
