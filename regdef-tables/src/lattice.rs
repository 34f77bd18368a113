use crate::{Bands, ClassTable, IndexTable, NONE, optional, table};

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
        /// The number of indices.
        index_count,
        /// The number of roots.
        root_count,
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

/// In the place of an index, the whole register. No index has this id, so `from_id` gives `None`.
const WHOLE: u16 = NONE;

/// The part at `index` of the members of `class`.
#[derive(Clone, Copy, Debug)]
pub struct ClassPart {
    /// The class.
    pub class: u16,
    /// The index.
    pub index: u16,
}

/// A class whose members hold those of two others.
#[derive(Clone, Copy, Debug)]
pub struct Holder {
    /// The class, or [`NONE`].
    pub class: u16,
    /// Where the first of the two lies in it: an index, or no index's id for the whole.
    pub a_at: u16,
    /// Where the second lies.
    pub b_at: u16,
}

/// The place that is tried `nth`: first the whole register, then each index.
const fn nth_place(nth: u32) -> u16 {
    if nth == 0 { WHOLE } else { nth as u16 - 1 }
}

const fn compose(indices: &IndexTable, outer: u16, inner: u16) -> u16 {
    if outer == WHOLE { inner } else { indices.compose(outer, inner) }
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

    /// Like [`Self::matching_super_class`], where `index` may be [`WHOLE`].
    const fn holding(&self, class: u16, part_class: u16, index: u16) -> u16 {
        if index == WHOLE {
            self.common(class, part_class)
        } else {
            self.matching_super_class(class, part_class, index)
        }
    }

    /// The narrowest class whose members hold a member of `a`'s class and one of `b`'s, so that the
    /// two parts are one register.
    pub const fn common_super_class(
        &self,
        a: ClassPart,
        b: ClassPart,
        indices: &IndexTable,
        classes: &ClassTable,
    ) -> Holder {
        let a_class = self.sub_class_with(a.class, a.index);
        let b_class = self.sub_class_with(b.class, b.index);
        let mut best = Holder { class: NONE, a_at: WHOLE, b_at: WHOLE };
        if a_class == NONE || b_class == NONE {
            return best;
        }
        let place_count = self.index_count.only() + 1;
        let mut step = 0;
        while step < self.root_count.only() * place_count {
            let root = self.roots.get((step / place_count) as usize) as u16;
            let a_at = nth_place(step % place_count);
            step += 1;
            let with_a = self.holding(root, a_class, a_at);
            let meeting = compose(indices, a_at, a.index);
            let mut nth = 0;
            while with_a != NONE && meeting != NONE && nth < place_count {
                let b_at = nth_place(nth);
                nth += 1;
                if compose(indices, b_at, b.index) == meeting {
                    let class = self.holding(with_a, b_class, b_at);
                    if self.is_better_holder(class, best.class, classes) {
                        best = Holder { class, a_at, b_at };
                    }
                }
            }
        }
        best
    }

    /// Whether `class` is narrower than `best`, or as wide and a super-class. Either may be
    /// [`NONE`].
    const fn is_better_holder(&self, class: u16, best: u16, classes: &ClassTable) -> bool {
        if class == NONE || best == NONE {
            return class != NONE;
        }
        let bits = classes.bits.get(classes.profile(class));
        let best_bits = classes.bits.get(classes.profile(best));
        bits < best_bits || bits == best_bits && class != best && self.common(best, class) == best
    }
}
