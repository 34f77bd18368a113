use crate::{Lists, NONE, table};

table! {
    /// Arrays from a number to its register: for each class its encodings, and the DWARF numbers. A
    /// number that is past the end of a row that is not whole must be searched for. An inferred class
    /// has the rows of the class that it takes after, and must search if those give no member.
    ///
    /// ```text
    /// row = first_rows[list] + by_mode[patterns[list] + mode], or row 0, which is empty
    /// reg = first_regs[row] + cells[row][number - lows[row]] - 1, unless that cell is 0
    /// ```
    DecodingTable {
        /// The first row of each list: the DWARF numbers, and then each class.
        first_rows,
        /// Where each list's stretch of `by_mode` starts.
        patterns,
        /// For each mode, how many rows later a list's is.
        by_mode,
        /// Each row's lowest number.
        lows,
        /// The id that each row's cells count from.
        first_regs,
        /// The rows.
        cells: Lists,
        /// For each row, 1 if it has every number.
        whole,
        /// For each row, its bank for each [`Access`].
        banks_of,
        /// The fields of each [`Bank`].
        banks,
        /// For each class, its route for each [`Access`].
        routes_of,
        /// The fields of each [`Route`]. The first is all zeros.
        routes,
        /// The offsets of each [`Grid`].
        offsets,
    }
}

/// How a class leads from an encoding to its member's window. Most have only a bank, the same in
/// every mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Route {
    /// Whether the length of its bank depends on the mode.
    pub count_varies: bool,
    /// Whether more of its bank does.
    pub bank_varies: bool,
    /// Whether the grid serves better than the bank: in the default mode, and in one that is not known.
    pub prefers_grid: [bool; 2],
    /// It has none if its `count` is 0.
    pub grid: Grid,
}

/// The offsets of members that are alike, wherever they lie.
///
/// ```text
/// offset = offsets[start + ((mode % modes) * states + selector) * count + encoding - first]
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Grid {
    /// Its first encoding.
    pub first: u32,
    /// How many it has.
    pub count: u32,
    /// A register that is like them all.
    pub like: u32,
    /// The row of a selection plus one, or zero if no member in it is selected.
    pub selection: u32,
    /// How many values that selector has.
    pub states: u32,
    /// The number of modes as a power of two, or 1 if they are all alike.
    pub modes: u32,
    /// Where its offsets start. One is past the state if there is no such member.
    pub start: u32,
    /// The encoding of a member that is not like them.
    pub odd: u32,
    /// That register plus one, or zero if there is none.
    pub odd_reg: u32,
}

impl Route {
    /// The route as it is stored.
    pub const fn cells(&self) -> [u32; 10] {
        let Self { count_varies, bank_varies, prefers_grid: [by_default, in_any], grid } = *self;
        let flags = count_varies as u32
            | (bank_varies as u32) << 1
            | (by_default as u32) << 2
            | (in_any as u32) << 3;
        let Grid { first, count, like, selection, states, modes, start, odd, odd_reg } = grid;
        [flags, first, count, like, selection, states, modes, start, odd, odd_reg]
    }
}

/// What a bank is for. A zero register is read like its neighbours, but not written like them.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Access {
    Read,
    Write,
}

/// Those members of a class whose place in the flat state follows from their encoding: a run of
/// them that are alike and evenly spaced, and one more. That one is often a zero register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bank {
    /// The first encoding of the run.
    pub first: u32,
    /// How many it has.
    pub count: u32,
    /// The register that has the first.
    pub first_reg: u32,
    /// The bytes from one to the next.
    pub stride: u32,
    /// The encoding of the odd one.
    pub odd: u32,
    /// That register plus one, or zero if there is none.
    pub odd_reg: u32,
}

impl Bank {
    /// The bank as it is stored.
    pub const fn cells(&self) -> [u32; 6] {
        [self.first, self.count, self.first_reg, self.stride, self.odd, self.odd_reg]
    }
}

impl DecodingTable {
    #[inline(always)]
    const fn row(&self, list: usize, mode: u16) -> usize {
        let later = self.by_mode.get(self.patterns.get(list) as usize + mode as usize);
        (self.first_rows.get(list) + later) as usize
    }

    /// The register with `number` in `row`, which may be [`NONE`], if the row can tell.
    #[inline(always)]
    const fn find(&self, row: usize, number: u32) -> Option<u16> {
        let cells = self.cells.row(row);
        let at = number.wrapping_sub(self.lows.get(row)) as usize;
        if at >= cells.len {
            return if self.whole.get(row) != 0 { Some(NONE) } else { None };
        }
        match cells.get(at) {
            0 => Some(NONE),
            cell => Some((self.first_regs.get(row) + cell - 1) as u16),
        }
    }

    /// The first member with this encoding of `class`, or of the class that it takes after, if the
    /// table can tell.
    #[inline(always)]
    pub const fn by_encoding(&self, class: u16, encoding: u32, mode: u16) -> Option<u16> {
        self.find(self.row(1 + class as usize, mode), encoding)
    }

    /// The register that this DWARF number leads to, if the table can tell.
    #[inline(always)]
    pub const fn by_dwarf(&self, number: u32, mode: u16) -> Option<u16> {
        self.find(self.row(0, mode), number)
    }

    /// The route of `class`, which is declared.
    #[inline(always)]
    pub const fn route(&self, class: u16, access: Access) -> Route {
        let at = 10 * self.routes_of.get(2 * class as usize + access as usize) as usize;
        let flags = self.routes.get(at);
        Route {
            count_varies: flags & 1 != 0,
            bank_varies: flags & 2 != 0,
            prefers_grid: [flags & 4 != 0, flags & 8 != 0],
            grid: Grid {
                first: self.routes.get(at + 1),
                count: self.routes.get(at + 2),
                like: self.routes.get(at + 3),
                selection: self.routes.get(at + 4),
                states: self.routes.get(at + 5),
                modes: self.routes.get(at + 6),
                start: self.routes.get(at + 7),
                odd: self.routes.get(at + 8),
                odd_reg: self.routes.get(at + 9),
            },
        }
    }

    /// The offset of the `nth` encoding of `grid`.
    #[inline(always)]
    pub const fn offset(&self, grid: &Grid, mode: u16, selector: usize, nth: u32) -> usize {
        let mode = mode as usize & (grid.modes as usize - 1);
        let before = (mode * grid.states as usize + selector) * grid.count as usize;
        self.offsets.get(grid.start as usize + before + nth as usize) as usize
    }

    /// The bank of `class`, which is declared, in `mode`.
    #[inline(always)]
    pub const fn bank(&self, class: u16, mode: u16, access: Access) -> Bank {
        let row = self.row(1 + class as usize, mode);
        let at = 6 * self.banks_of.get(2 * row + access as usize) as usize;
        Bank {
            first: self.banks.get(at),
            count: self.banks.get(at + 1),
            first_reg: self.banks.get(at + 2),
            stride: self.banks.get(at + 3),
            odd: self.banks.get(at + 4),
            odd_reg: self.banks.get(at + 5),
        }
    }
}
