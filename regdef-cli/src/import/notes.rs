//! What was changed or left out on the way, grouped by cause.

use std::collections::HashSet;

/// How many subjects a warning names.
const SHOWN: usize = 6;

/// Causes in the order first met, each with its subjects.
#[derive(Default)]
pub struct Notes {
    causes: Vec<(String, Vec<String>)>,
    seen: HashSet<(String, String)>,
}

impl Notes {
    /// Records that `cause` holds for `subject`.
    pub fn add(&mut self, cause: &str, subject: &str) {
        if !self.seen.insert((cause.into(), subject.into())) {
            return;
        }
        match self.causes.iter_mut().find(|(known, _)| known == cause) {
            Some((_, subjects)) => subjects.push(subject.into()),
            None => self.causes.push((cause.into(), vec![subject.into()])),
        }
    }

    /// A sentence for each cause, with all its subjects.
    pub fn full(&self) -> Vec<String> {
        self.sentences(usize::MAX)
    }

    /// A sentence for each cause, with its first subjects.
    pub fn brief(&self) -> Vec<String> {
        self.sentences(SHOWN)
    }

    fn sentences(&self, most: usize) -> Vec<String> {
        let sentence = |(cause, subjects): &(String, Vec<String>)| {
            let (shown, rest) = subjects.split_at(most.min(subjects.len()));
            let more =
                if rest.is_empty() { "".into() } else { format!(" and {} more", rest.len()) };
            format!("{cause}: {}{more}", shown.join(", "))
        };
        self.causes.iter().map(sentence).collect()
    }
}
