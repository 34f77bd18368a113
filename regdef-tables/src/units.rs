use crate::{Lists, Runs, table};

table! {
    /// Each register's units, as its lowest unit and a pattern that its family shares.
    ///
    /// ```text
    /// run k of a register = firsts[reg] + pattern[2k] .. + pattern[2k + 1]
    /// ```
    UnitTable {
        /// The number of units.
        count,
        /// The number that hold bits. Those of alias pairs come last.
        bit_holding_count,
        /// Each register's lowest unit.
        firsts,
        /// Each register's pattern.
        pattern_of,
        /// The patterns: ascending pairs of a distance from the lowest unit and a length.
        patterns: Lists,
        /// The number of patterns that are no view's, and have no unit of an alias pair. They come
        /// first.
        plain_count,
        /// The low half of each pattern as a 64-bit mask, which is 0 if the pattern does not fit
        /// one.
        low_masks,
        /// The high half.
        high_masks,
    }
}

/// A register's units in one word.
#[derive(Clone, Copy, Debug)]
pub struct UnitMask {
    /// Its lowest unit.
    pub first: u32,
    /// Its units from there on, or 0 if it has no mask.
    pub bits: u64,
}

impl UnitMask {
    /// These units, counted from the lowest of `other`. If that is lower than ours, the distance wraps below
    /// zero and shifts everything out.
    #[inline(always)]
    const fn seen_from(self, other: Self) -> u64 {
        self.bits.unbounded_shr(other.first.wrapping_sub(self.first))
    }
}

impl UnitTable {
    /// The number of units.
    #[inline(always)]
    pub const fn count(&self) -> u32 {
        self.count.only()
    }

    /// The number of units that hold bits.
    #[inline(always)]
    pub const fn bit_holding_count(&self) -> u32 {
        self.bit_holding_count.only()
    }

    /// The units of `reg`, ascending.
    #[inline(always)]
    pub const fn runs(&self, reg: u16) -> Runs {
        let pairs = self.patterns.row(self.pattern_of.of(reg) as usize);
        Runs { base: self.firsts.of(reg), pairs }
    }

    /// How many of the units of `reg` hold bits.
    pub const fn bit_holding(&self, reg: u16) -> u32 {
        let mut runs = self.runs(reg);
        let mut count = 0;
        while let Some(run) = runs.take() {
            let end =
                if run.end < self.bit_holding_count() { run.end } else { self.bit_holding_count() };
            count += end.saturating_sub(run.start);
        }
        count
    }

    /// The mask of `reg`.
    #[inline(always)]
    pub const fn mask(&self, reg: u16) -> UnitMask {
        let pattern = self.pattern_of.of(reg) as usize;
        let bits = self.low_masks.get(pattern) as u64 | (self.high_masks.get(pattern) as u64) << 32;
        UnitMask { first: self.firsts.of(reg), bits }
    }

    /// Whether `a` and `b` share a unit.
    #[inline(always)]
    pub const fn overlaps(&self, a: u16, b: u16) -> bool {
        let of_a = self.mask(a);
        let of_b = self.mask(b);
        if of_a.bits == 0 || of_b.bits == 0 {
            return self.runs_overlap(a, b);
        }
        of_a.seen_from(of_b) & of_b.bits | of_b.seen_from(of_a) & of_a.bits != 0
    }

    /// Whether `part` is a sub-register of `reg`, if their masks can tell.
    #[inline(always)]
    pub const fn holds(&self, reg: u16, part: u16) -> Option<bool> {
        let plain_count = self.plain_count.only();
        if self.pattern_of.of(reg) >= plain_count || self.pattern_of.of(part) >= plain_count {
            return None;
        }
        let outer = self.mask(reg);
        let inner = self.mask(part);
        // Equal masks may be the very same units, and such registers nest only if they are declared
        // to.
        if outer.bits == 0 || inner.bits == 0 || outer.bits == inner.bits {
            return None;
        }
        Some(inner.bits & !outer.seen_from(inner) == 0)
    }

    #[cold]
    const fn runs_overlap(&self, a: u16, b: u16) -> bool {
        let mut runs_a = self.runs(a);
        let mut runs_b = self.runs(b);
        let mut next_a = runs_a.take();
        let mut next_b = runs_b.take();
        while let (Some(run_a), Some(run_b)) = (&next_a, &next_b) {
            if run_a.end <= run_b.start {
                next_a = runs_a.take();
            } else if run_b.end <= run_a.start {
                next_b = runs_b.take();
            } else {
                return true;
            }
        }
        false
    }
}
