use crate::{Likeness, Lists, NONE, Row, table};

table! {
    /// For each `prefix`, the registers that `prefix[first:last]` can mean.
    RangeTable {
        /// The number of prefixes.
        count,
        /// Each prefix, in UTF-8.
        prefixes: Lists,
        /// The cells of each prefix's [`RangeRun`]s. A member is a range with `first == last`.
        runs: Lists,
    }
}

impl RangeTable {
    /// How well `text` matches the prefix at `at`.
    pub const fn compare_prefix(&self, at: usize, text: &[u8]) -> Likeness {
        let prefix = self.prefixes.row(at);
        if prefix.len != text.len() {
            return Likeness::Different;
        }
        let mut likeness = Likeness::Exact;
        let mut done = 0;
        while done < text.len() {
            likeness = likeness.and(prefix.get(done) as u8, text[done]);
            done += 1;
        }
        likeness
    }
}

/// Ranges of one length that start at even steps. Differences wrap.
#[derive(Debug)]
pub struct RangeRun {
    /// The number at which the first range starts.
    pub first: u32,
    /// How much later each next one starts.
    pub first_step: u32,
    /// How many ranges there are.
    pub count: u32,
    /// `last - first` of each.
    pub reach: u32,
    /// The register of the first range.
    pub reg: u32,
    /// How much higher the id of each next one is.
    pub reg_step: u32,
}

impl RangeRun {
    /// The run as it is stored.
    pub const fn cells(&self) -> [u32; 6] {
        [self.first, self.first_step, self.count, self.reach, self.reg, self.reg_step]
    }

    /// Takes the next run off a row of them.
    pub const fn take(runs: &mut Row) -> Option<Self> {
        let Some([first, first_step, count, reach, reg, reg_step]) = runs.take() else {
            return None;
        };
        Some(Self { first, first_step, count, reach, reg, reg_step })
    }

    /// The register of this run that starts at `first`.
    pub const fn starting_at(&self, first: u32) -> u16 {
        if let Some(distance) = first.checked_sub(self.first)
            && let Some(steps) = distance.checked_div(self.first_step)
            && steps * self.first_step == distance
            && steps < self.count
        {
            self.reg.wrapping_add(steps.wrapping_mul(self.reg_step)) as u16
        } else {
            NONE
        }
    }

    /// Whether some range of this run starts or ends at `number`.
    pub const fn touches(&self, number: u32) -> bool {
        self.starting_at(number) != NONE
            || self.starting_at(number.wrapping_sub(self.reach)) != NONE
    }
}
