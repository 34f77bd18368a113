use crate::{Lists, Row, table};

table! {
    /// The ordered members of classes and sets. A list that is a stretch of another shares its
    /// cells.
    ///
    /// ```text
    /// members of a class  = lists[class]
    /// its order in a mode = lists[by_mode[orders[class] + mode]]
    /// members of a set    = lists[sets[set]]
    /// a set in a mode     = lists[by_mode[sets_in[set] + mode]]
    /// ```
    ///
    /// What is asked in a mode has only the registers that the mode has.
    MemberTable {
        /// The lists: first each class's members, then orders and sets.
        lists: Lists,
        /// For each list, 1 if its ids ascend.
        ascending,
        /// For each long list whose lowest units ascend, how many units in a row every member has
        /// from its lowest on. For any other list, 0.
        shortest_runs,
        /// Rows with a list for each mode.
        by_mode,
        /// Each class's row of `by_mode`, or 0 if its order is always that of its members.
        orders,
        /// Each set's list, as it is written for the default mode.
        sets,
        /// Each set's row of `by_mode`.
        sets_in,
    }
}

impl MemberTable {
    /// The members of `class`.
    #[inline]
    pub const fn members(&self, class: u16) -> Row {
        self.lists.row(class as usize)
    }

    /// The allocation order of `class` in `mode`.
    #[inline]
    pub const fn order(&self, class: u16, mode: u16) -> Row {
        self.lists.row(self.list_of_order(class, mode))
    }

    #[inline]
    const fn list_of_order(&self, class: u16, mode: u16) -> usize {
        match self.orders.of(class) as usize {
            0 => class as usize,
            row => self.by_mode.get(row + mode as usize) as usize,
        }
    }

    /// The cell of `shortest_runs` for that order.
    #[inline]
    pub const fn shortest_run(&self, class: u16, mode: u16) -> u32 {
        self.shortest_runs.get(self.list_of_order(class, mode))
    }

    #[inline]
    const fn list_of_set(&self, set: u16, mode: Option<u16>) -> usize {
        match mode {
            Some(mode) => self.by_mode.get(self.sets_in.of(set) as usize + mode as usize) as usize,
            None => self.sets.of(set) as usize,
        }
    }

    /// The members of `set`: all that are written, or those that `mode` has.
    #[inline]
    pub const fn set(&self, set: u16, mode: Option<u16>) -> Row {
        self.lists.row(self.list_of_set(set, mode))
    }

    /// Whether `reg` is among those.
    #[inline]
    pub const fn set_contains(&self, set: u16, reg: u16, mode: Option<u16>) -> bool {
        self.position_in(self.list_of_set(set, mode), reg).is_some()
    }

    /// The position of `reg` among the members of `class`.
    #[inline]
    pub const fn position(&self, class: u16, reg: u16) -> Option<usize> {
        self.position_in(class as usize, reg)
    }

    /// Whether the member `a` of `class` comes before its member `b`.
    pub const fn precedes(&self, class: u16, a: u16, b: u16) -> bool {
        matches!((self.position(class, a), self.position(class, b)), (Some(a), Some(b)) if a < b)
    }

    #[inline]
    const fn position_in(&self, list: usize, reg: u16) -> Option<usize> {
        let members = self.lists.row(list);
        if self.ascending.get(list) != 0 {
            members.search(reg as u32)
        } else {
            members.position(reg as u32)
        }
    }
}
