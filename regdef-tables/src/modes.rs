use crate::table;

table! {
    /// The names of a file's modes.
    ModeTable {
        /// In UTF-8, a line for each mode: its name and those of its values, with a space between.
        text,
    }
}

impl ModeTable {
    /// Each mode, from the lowest digit of a choice's id to the highest.
    pub fn modes(&self) -> impl Iterator<Item = ModeNames> + Clone + use<> {
        let lines = str::from_utf8(self.text.bytes).unwrap_or_default().lines();
        lines.filter_map(|line| line.split_once(' ')).scan(1, |next_stride, (name, values)| {
            let mode = ModeNames { name, values, stride: *next_stride };
            *next_stride *= mode.values().count();
            Some(mode)
        })
    }

    /// The name of each mode, with that of its value in `choice`.
    pub fn settings(
        &self,
        choice: usize,
    ) -> impl Iterator<Item = (&'static str, &'static str)> + Clone + use<> {
        self.modes()
            .filter_map(move |mode| Some((mode.name, mode.values().nth(mode.chosen(choice))?)))
    }
}

/// One mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModeNames {
    /// Its name.
    pub name: &'static str,
    /// What a step to its next value adds to the id of a choice.
    pub stride: usize,
    values: &'static str,
}

impl ModeNames {
    /// The names of its values.
    pub fn values(self) -> impl Iterator<Item = &'static str> + Clone {
        self.values.split(' ')
    }

    /// The position of the value that `choice` has for it.
    pub fn chosen(self, choice: usize) -> usize {
        choice / self.stride % self.values().count()
    }
}
