//! What was changed or left out on the way, grouped by cause.

/// How many subjects a warning names. The comment in the file names them all.
const SHOWN: usize = 6;

#[derive(Default)]
pub struct Notes(Vec<(String, Vec<String>)>);

impl Notes {
    /// Records that `cause` holds for `subject`.
    pub fn add(&mut self, cause: &str, subject: &str) {
        match self.0.iter_mut().find(|(known, _)| known == cause) {
            Some((_, subjects)) if subjects.iter().any(|known| known == subject) => {}
            Some((_, subjects)) => subjects.push(subject.into()),
            None => self.0.push((cause.into(), vec![subject.into()])),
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
        self.0.iter().map(sentence).collect()
    }
}
