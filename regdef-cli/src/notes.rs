//! What an import or export changed or left out, grouped by cause.
//!
//! Each cause becomes one sentence: `empty classes are left out: A, B and 3 more`.

use std::collections::HashSet;

/// How many subjects a warning names.
const SHOWN: usize = 6;

/// The causes, in the order first met.
#[derive(Default)]
pub struct Notes(Vec<Note>);

struct Note {
    cause: String,
    /// In the order first met.
    subjects: Vec<String>,
    seen: HashSet<String>,
}

impl Notes {
    /// Records that `cause` holds for `subject`.
    pub fn add(&mut self, cause: &str, subject: &str) {
        let at = self.0.iter().position(|note| note.cause == cause).unwrap_or_else(|| {
            self.0.push(Note { cause: cause.into(), subjects: Vec::new(), seen: HashSet::new() });
            self.0.len() - 1
        });
        let note = &mut self.0[at];
        if note.seen.insert(subject.into()) {
            note.subjects.push(subject.into());
        }
    }

    /// A sentence for each cause, with all its subjects.
    pub fn full(&self) -> Vec<String> {
        self.0.iter().map(|note| note.sentence(usize::MAX)).collect()
    }

    /// A sentence for each cause, with its first subjects.
    pub fn brief(&self) -> Vec<String> {
        self.0.iter().map(|note| note.sentence(SHOWN)).collect()
    }
}

impl Note {
    fn sentence(&self, most: usize) -> String {
        let (shown, rest) = self.subjects.split_at(most.min(self.subjects.len()));
        let more = if rest.is_empty() { "".into() } else { format!(" and {} more", rest.len()) };
        format!("{}: {}{more}", self.cause, shown.join(", "))
    }
}
