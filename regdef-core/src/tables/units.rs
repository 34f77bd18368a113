use super::{Lists, Row, table};

table! {
    /// Each register's units, as its lowest unit and a pattern that its family shares.
    ///
    /// ```text
    /// run k of a register = firsts[reg] + pattern[2k] .. + pattern[2k + 1]
    /// ```
    UnitTable {
        /// The number of units, then the number that hold bits. Those of alias pairs come last.
        counts,
        /// Each register's lowest unit.
        firsts,
        /// Each register's pattern.
        pattern_of,
        /// The patterns: ascending pairs of a distance from the lowest unit and a length.
        patterns: Lists,
        /// The low half of each pattern as a 64-bit mask, which is 0 if the pattern does not fit
        /// one or has the unit of an alias pair.
        low_masks,
        /// The high half.
        high_masks,
    }
}

impl UnitTable {
    /// The number of units.
    #[inline(always)]
    pub const fn count(&self) -> u32 {
        self.counts.get(0)
    }

    /// The number of units that hold bits.
    #[inline(always)]
    pub const fn bit_holding_count(&self) -> u32 {
        self.counts.get(1)
    }

    /// The lowest unit of `reg`, and its pattern.
    #[inline(always)]
    pub const fn runs(&self, reg: u16) -> (u32, Row) {
        (self.firsts.of(reg), self.patterns.row(self.pattern_of.of(reg) as usize))
    }

    /// How many of the units of `reg` hold bits.
    pub const fn bit_holding(&self, reg: u16) -> u32 {
        let ((first, mut runs), mut count) = (self.runs(reg), 0);
        while let Some([start, len]) = runs.take() {
            let room = self.bit_holding_count().saturating_sub(first + start);
            count += if len < room { len } else { room };
        }
        count
    }

    /// The lowest unit of `reg`, and a mask of its units from there on; 0 if it has no mask.
    #[inline(always)]
    pub const fn mask(&self, reg: u16) -> (u32, u64) {
        let pattern = self.pattern_of.of(reg) as usize;
        (
            self.firsts.of(reg),
            self.low_masks.get(pattern) as u64 | (self.high_masks.get(pattern) as u64) << 32,
        )
    }

    /// Whether `a` and `b` share a unit.
    #[inline(always)]
    pub const fn overlaps(&self, a: u16, b: u16) -> bool {
        let ((first_a, mask_a), (first_b, mask_b)) = (self.mask(a), self.mask(b));
        if mask_a == 0 || mask_b == 0 {
            return self.runs_overlap(a, b);
        }
        // The distance that wraps below zero shifts everything out.
        let b_above = mask_a.unbounded_shr(first_b.wrapping_sub(first_a)) & mask_b;
        let a_above = mask_b.unbounded_shr(first_a.wrapping_sub(first_b)) & mask_a;
        b_above | a_above != 0
    }

    /// Whether `part` is a sub-register of `reg`, if their masks can tell.
    #[inline(always)]
    pub const fn holds(&self, reg: u16, part: u16) -> Option<bool> {
        let (outer, inner) = (self.mask(reg), self.mask(part));
        // Equal masks may be the very same units, and such registers nest only if they are declared
        // to.
        if outer.1 == 0 || inner.1 == 0 || outer.1 == inner.1 {
            return None;
        }
        Some(inner.1 & !outer.1.unbounded_shr(inner.0.wrapping_sub(outer.0)) == 0)
    }

    #[cold]
    const fn runs_overlap(&self, a: u16, b: u16) -> bool {
        let ((first_a, mut runs_a), (first_b, mut runs_b)) = (self.runs(a), self.runs(b));
        let (mut run_a, mut run_b) = (runs_a.take(), runs_b.take());
        while let (Some([start_a, len_a]), Some([start_b, len_b])) = (run_a, run_b) {
            if first_a + start_a + len_a <= first_b + start_b {
                run_a = runs_a.take();
            } else if first_b + start_b + len_b <= first_a + start_a {
                run_b = runs_b.take();
            } else {
                return true;
            }
        }
        false
    }
}
