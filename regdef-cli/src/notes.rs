//! What an import or export changed or left out, grouped by cause.
//!
//! Each cause becomes one sentence: `empty classes are left out: A, B and 3 more`.

use std::collections::HashSet;

/// The most subjects that a brief sentence names, and the bytes that they may take together.
const SHOWN: usize = 8;
const ROOM: usize = 160;

/// The causes, in the order first met.
#[derive(Clone, Default)]
pub struct Notes(Vec<Note>);

#[derive(Clone)]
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
        self.0.iter().map(|note| note.sentence(0..note.subjects.len())).collect()
    }

    /// A sentence for each cause, with a few of its subjects.
    pub fn brief(&self) -> Vec<String> {
        self.0.iter().map(|note| note.sentence(note.sample())).collect()
    }

    /// Whether [`Self::brief`] leaves some subjects out.
    pub fn has_more(&self) -> bool {
        self.0.iter().any(|note| note.sample().len() < note.subjects.len())
    }
}

impl Note {
    fn sentence(&self, shown: impl IntoIterator<Item = usize>) -> String {
        let shown: Vec<&str> = shown.into_iter().map(|at| &*self.subjects[at]).collect();
        let rest = self.subjects.len() - shown.len();
        let more = if rest == 0 { "".into() } else { format!(" and {rest} more") };
        format!("{}: {}{more}", self.cause, shown.join(", "))
    }

    /// The positions of the subjects to show. One of each family goes before a second of any, so
    /// that `R0` to `R31` do not hide `SP`.
    fn sample(&self) -> Vec<usize> {
        let mut families = HashSet::new();
        let (firsts, others): (Vec<usize>, Vec<usize>) = (0..self.subjects.len())
            .partition(|at| families.insert(self.subjects[*at].replace(char::is_numeric, "")));
        let mut shown = Vec::new();
        let mut used = 0;
        for at in firsts.into_iter().chain(others).take(SHOWN) {
            used += self.subjects[at].len();
            if used <= ROOM || shown.is_empty() {
                shown.push(at);
            }
        }
        shown.sort_unstable();
        shown
    }
}
