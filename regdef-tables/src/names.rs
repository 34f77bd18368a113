use crate::buckets::Candidates;
use crate::{Buckets, DEFAULT_MODE, Likeness, NONE, Text, Texts, table};
use core::fmt;

table! {
    /// The names or spellings of some ids, and the way back.
    ///
    /// ```text
    /// entry e < count   is the string of id e
    /// entry count + k   is a further string of id owners[k]
    /// ```
    Names {
        /// The number of ids.
        count,
        /// Each entry's string.
        texts: Texts,
        /// The number of further entries.
        further_count,
        /// The id that each further entry belongs to.
        owners,
        /// The first of the last entries, which give way to all others; 0 if there are none.
        first_lent,
        /// The first of the very last, which are only the names of merged tuples; 0 if there are none.
        first_named,
        /// The number of modes that differ in their strings.
        distinct_mode_count,
        /// One mode of each of those sorts.
        distinct_modes,
        /// The entries, by the hash of their strings.
        by_hash: Buckets,
    }
}

impl Names {
    /// The id that has exactly this name.
    pub const fn find(&'static self, name: &str) -> u16 {
        let mut matches = self.matches(name.as_bytes(), Some(DEFAULT_MODE));
        while let Some((id, likeness)) = matches.next() {
            if matches!(likeness, Likeness::Exact) {
                return id;
            }
        }
        NONE
    }

    /// Whether `id` has a string in `mode`.
    pub const fn has(&self, id: u16, mode: u16) -> bool {
        self.texts.get(id as u32, mode).is_some()
    }

    /// Writes the string of `id` in `mode`, if it has one.
    #[inline(always)]
    pub fn write(&self, id: u16, mode: u16, f: &mut fmt::Formatter<'_>) -> Option<fmt::Result> {
        Some(self.texts.get(id.into(), mode)?.write(f))
    }

    /// Writes the name of `id`.
    pub fn write_name(&self, id: u16, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(id, DEFAULT_MODE, f).unwrap_or(Ok(()))
    }

    #[inline(always)]
    const fn owner(&self, entry: u32) -> u16 {
        match entry.checked_sub(self.count.only()) {
            Some(further) => self.owners.get(further as usize) as u16,
            None => entry as u16,
        }
    }

    /// Each string that `mode` has, with its id.
    pub fn entries(&self, mode: u16) -> impl Iterator<Item = (Text, u16)> + Clone {
        let entries = 0..self.count.only() + self.further_count.only();
        entries.filter_map(move |entry| Some((self.texts.get(entry, mode)?, self.owner(entry))))
    }

    /// The ids that have `text` as a string in `mode`, or in any mode.
    #[inline(always)]
    pub const fn matches<'a>(&'static self, text: &'a [u8], mode: Option<u16>) -> Matches<'a> {
        self.matches_hashed(text, <Texts>::hash(text), mode)
    }

    /// The same, for a text whose hash is known.
    #[inline(always)]
    pub const fn matches_hashed<'a>(
        &'static self,
        text: &'a [u8],
        hash: u64,
        mode: Option<u16>,
    ) -> Matches<'a> {
        let entries = self.by_hash.candidates(hash);
        Matches { names: self, entries, text, mode, skips_names: false }
    }

    /// Whether `entry` is lent by a tuple that has no spelling but its name.
    #[inline(always)]
    const fn is_only_a_name(&self, entry: u32) -> bool {
        self.first_named.only() != 0 && entry >= self.first_named.only()
    }

    #[inline(always)]
    const fn likeness(&self, entry: u32, text: &[u8], mode: Option<u16>) -> Likeness {
        let mut best = Likeness::Different;
        let mut left = if mode.is_some() { 1 } else { self.distinct_mode_count.only() as usize };
        while left > 0 {
            left -= 1;
            let mode =
                if let Some(mode) = mode { mode } else { self.distinct_modes.get(left) as u16 };
            if let Some(stored) = self.texts.get(entry, mode) {
                match stored.compare(text) {
                    Likeness::Exact => return Likeness::Exact,
                    Likeness::OtherCase => best = Likeness::OtherCase,
                    _ => {}
                }
            }
        }
        best
    }
}

/// The rest of a search for one text.
pub struct Matches<'a> {
    names: &'static Names,
    entries: Candidates,
    text: &'a [u8],
    mode: Option<u16>,
    /// Whether to pass over what is only the name of a merged tuple.
    pub skips_names: bool,
}

impl Matches<'_> {
    /// The next id that has the text, and how exactly.
    #[inline(always)]
    pub const fn next(&mut self) -> Option<(u16, Likeness)> {
        while let Some(entry) = self.entries.take() {
            let likeness = self.names.likeness(entry, self.text, self.mode);
            let is_skipped = self.skips_names && self.names.is_only_a_name(entry);
            if !is_skipped && !matches!(likeness, Likeness::Different) {
                let id = self.names.owner(entry);
                let first_lent = self.names.first_lent.only();
                let is_lent = first_lent != 0 && entry >= first_lent;
                return Some((id, if is_lent { likeness.lent() } else { likeness }));
            }
        }
        None
    }
}
