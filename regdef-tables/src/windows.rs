use crate::table;

table! {
    /// How to reach a register of the flat state with one load or store.
    ///
    /// A *window* is 1, 2, 4, 8, 10 or 16 bytes that hold all of a register, in order, and usually the
    /// bits above it too. Registers that lie alike in theirs share a *cut*. Cut 0 is that of the
    /// registers with no window. The window of what lies in a selected register moves with the selector.
    ///
    /// ```text
    /// value = (window & present) >> shift
    /// ```
    WindowTable {
        /// Where each register's window starts, in bytes. For one that moves, where its stretch of
        /// `selected` does.
        offsets,
        /// For each register whose window moves, the row of its selection plus one.
        selections,
        /// For each value of a selector, an offset, or one past the state if there is no such window.
        selected,
        /// Each register's cut.
        cut_of,
        /// For each cut, the register's bytes if it is exactly the first 1, 2, 4, 8, 10 or 16 of its
        /// window; or else 0.
        exact_sizes,
        /// Likewise, but only if a write of it is nothing but a store.
        store_sizes,
        /// The bytes of each cut's window.
        sizes,
        /// The position in each of the register's bit 0.
        shifts,
        /// The position in each of the register's highest bit.
        tops,
        /// Each cut's [`Write`](crate::Write).
        writes,
        /// How far each cut's write reaches: a [`Reach`].
        reaches,
        /// For each cut, 1 if the register is scalable.
        scalable,
        /// For each cut, where each [`Mask`] is in `masks`.
        masks_of,
        /// The masks, each 128 bits wide.
        masks,
    }
}

/// Some bits of a window.
#[derive(Clone, Copy, Debug)]
pub enum Mask {
    /// Those that the register has.
    Present,
    /// Those of them that are not constant.
    Variable,
    /// Those of them that a write changes.
    Writable,
    /// Those above it that a write changes.
    Above,
}

/// What a write of a register changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reach {
    /// Bits outside its window.
    Outside,
    /// Its window, and hidden bits if there are any.
    Hidden,
    /// Only its window.
    Window,
}

/// The window of one register.
#[derive(Clone, Copy)]
pub struct Window {
    table: &'static WindowTable,
    /// Where it starts, in bytes.
    pub offset: usize,
    cut: usize,
}

impl WindowTable {
    /// The row of the selection with which the window of `reg` moves, if it does.
    #[inline(always)]
    pub const fn selection(&self, reg: u16) -> Option<usize> {
        (self.selections.of(reg) as usize).checked_sub(1)
    }

    /// The window of `reg`, whose size is 0 if it has none.
    #[inline(always)]
    pub const fn of(&'static self, reg: u16) -> Window {
        Window {
            table: self,
            offset: self.offsets.of(reg) as usize,
            cut: self.cut_of.of(reg) as usize,
        }
    }
}

#[expect(missing_docs, reason = "each reads the column of its name")]
impl Window {
    #[inline(always)]
    pub const fn exact_size(self) -> u32 {
        self.table.exact_sizes.get(self.cut)
    }

    #[inline(always)]
    pub const fn store_size(self) -> u32 {
        self.table.store_sizes.get(self.cut)
    }

    #[inline(always)]
    pub const fn size(self) -> u32 {
        self.table.sizes.get(self.cut)
    }

    #[inline(always)]
    pub const fn shift(self) -> u32 {
        self.table.shifts.get(self.cut)
    }

    #[inline(always)]
    pub const fn top(self) -> u32 {
        self.table.tops.get(self.cut)
    }

    /// The width of the register.
    #[inline(always)]
    pub const fn bits(self) -> u32 {
        self.top() + 1 - self.shift()
    }

    #[inline(always)]
    pub const fn write(self) -> u32 {
        self.table.writes.get(self.cut)
    }

    #[inline(always)]
    pub const fn reaches(self, reach: Reach) -> bool {
        self.table.reaches.get(self.cut) == reach as u32
    }

    #[inline(always)]
    pub const fn is_scalable(self) -> bool {
        self.table.scalable.get(self.cut) != 0
    }

    #[inline(always)]
    pub const fn mask(self, mask: Mask) -> u128 {
        let at = 2 * self.table.masks_of.get(4 * self.cut + mask as usize) as usize;
        self.table.masks.wide(at) as u128 | (self.table.masks.wide(at + 1) as u128) << 64
    }
}
