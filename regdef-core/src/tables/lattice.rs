use super::{Bands, ClassTable, IndexTable, NONE, optional, table};

table! {
    /// How classes relate.
    ///
    /// Classes are *ranked* so that those which share registers are neighbours, smallest first; a
    /// row of answers is then a short band of ranks. Questions about parts are answered only for
    /// *roots*, the classes that are in no other. For any other class, the answer is what it shares
    /// with its root's answer.
    ///
    /// ```text
    /// common(a, b)       = common[a][ranks[b]]
    /// with(a, i)         = common[a][with[rows[a] + i] - 1]
    /// matching(a, b, i)  = common[a][matching[rows[a] + i][ranks[b]] - 1]
    /// ```
    LatticeTable {
        /// The number of indices, then the number of roots.
        counts,
        /// Each class's rank.
        ranks,
        /// The class at each rank.
        by_rank,
        /// For two classes, what they share, plus one.
        common: Bands,
        /// For each class, the first of its root's rows. They are past the end if it has no parts.
        rows,
        /// Each root's class.
        roots,
        /// For a root and an index, the rank of its members that have the index, plus one.
        with,
        /// For a root and an index, and a class, the rank of the root's members whose part lies in
        /// that class, plus one.
        matching: Bands,
    }
}

impl LatticeTable {
    /// What `a` and `b` share. `a` may be [`NONE`].
    #[inline(always)]
    pub const fn common(&self, a: u16, b: u16) -> u16 {
        optional(self.common.get(a as usize, self.ranks.of(b)))
    }

    /// What `class` shares with the class whose rank plus one is `cell`. 0 is outside every band.
    #[inline(always)]
    const fn narrow(&self, class: u16, cell: u32) -> u16 {
        optional(self.common.get(class as usize, cell.wrapping_sub(1)))
    }

    #[inline(always)]
    const fn row(&self, class: u16, index: u16) -> usize {
        self.rows.of(class) as usize + index as usize
    }

    /// Whether `sub` is a sub-class of `class`.
    #[inline]
    pub const fn has_sub_class(&self, class: u16, sub: u16, classes: &ClassTable) -> bool {
        self.common(sub, class) == sub || classes.has_empty_sub_class(class, sub)
    }

    /// The members of `class` that have `index`.
    #[inline(always)]
    pub const fn sub_class_with(&self, class: u16, index: u16) -> u16 {
        self.narrow(class, self.with.get(self.row(class, index)))
    }

    /// The members of `class` whose part at `index` lies in `part_class`.
    #[inline(always)]
    pub const fn matching_super_class(&self, class: u16, part_class: u16, index: u16) -> u16 {
        self.narrow(class, self.matching.get(self.row(class, index), self.ranks.of(part_class)))
    }

    /// The smallest class that holds every part at `index` of the members of `class`.
    pub const fn sub_reg_class(&self, class: u16, index: u16) -> u16 {
        let having = self.sub_class_with(class, index);
        let row = self.row(class, index);
        let mut rank = self.matching.lows.get(row) as usize;
        let mut answers = self.matching.rows.row(row);
        while let Some([answer]) = answers.take() {
            if having != NONE && self.narrow(having, answer) == having {
                return self.by_rank.get(rank) as u16;
            }
            rank += 1;
        }
        NONE
    }

    /// Like [`Self::matching_super_class`], where an `index` of [`NONE`] is the whole register.
    const fn holding(&self, class: u16, part_class: u16, index: u16) -> u16 {
        if index == NONE {
            self.common(class, part_class)
        } else {
            self.matching_super_class(class, part_class, index)
        }
    }

    /// The narrowest class whose members hold a member of `a` and one of `b` so that the part of
    /// the one at `a_index` is the part of the other at `b_index`; and the indices of the two.
    pub const fn common_super_class(
        &self,
        (a, a_index): (u16, u16),
        (b, b_index): (u16, u16),
        indices: &IndexTable,
        classes: &ClassTable,
    ) -> (u16, u16, u16) {
        const fn compose(indices: &IndexTable, outer: u16, inner: u16) -> u16 {
            if outer == NONE { inner } else { indices.compose(outer, inner) }
        }
        let (a, b) = (self.sub_class_with(a, a_index), self.sub_class_with(b, b_index));
        let (mut best, mut best_bits) = ((NONE, NONE, NONE), u32::MAX);
        // Counting from 0 and taking one away tries the whole register first, then each index.
        let choices = self.counts.get(0) + 1;
        let mut step = 0;
        while a != NONE && b != NONE && step < self.counts.get(1) * choices {
            let root = self.roots.get((step / choices) as usize) as u16;
            let a_outer = optional(step % choices);
            step += 1;
            let with_a = self.holding(root, a, a_outer);
            let meeting = compose(indices, a_outer, a_index);
            let mut choice = 0;
            while with_a != NONE && meeting != NONE && choice < choices {
                let b_outer = optional(choice);
                choice += 1;
                if compose(indices, b_outer, b_index) != meeting {
                    continue;
                }
                let class = self.holding(with_a, b, b_outer);
                let bits = classes.bits.get(classes.profile(class));
                let is_better = bits < best_bits
                    || bits == best_bits && class != best.0 && self.common(best.0, class) == best.0;
                if class != NONE && is_better {
                    (best, best_bits) = ((class, a_outer, b_outer), bits);
                }
            }
        }
        best
    }
}
