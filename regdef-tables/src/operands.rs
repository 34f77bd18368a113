use crate::texts::Text;
use crate::{DEFAULT_MODE, Lists, Names, Row, table};

table! {
    /// How each class writes its members as operands.
    ///
    /// A *form* is one `syntax` item. Its *bank* is the registers that its `of` names. It has a *row*
    /// for each register that it fits: the positions in the bank of the members that are written.
    /// Form 0 is the plain spelling, and is in no class's list.
    OperandTable {
        /// The byte that may stand before any spelling, or zero.
        sigil,
        /// For each byte, a bit that is set if the byte ends every spelling, range and suffix. It is no
        /// part of a symbol, and none of those has it.
        stops,
        /// The bytes in the longest spelling.
        longest,
        /// The number of `stems`.
        stem_count,
        /// How spellings start that have a bracket, up to and with the first, in lower case and with
        /// no space: `st(`.
        stems: Lists,
        /// For each form, the registers that stand for their parts in a register list.
        shorthands: Lists,
        /// Each class's forms.
        forms_of: Lists,
        /// Each form's name, in UTF-8.
        names: Lists,
        /// Each form's [`Layout`].
        layouts,
        /// The byte that starts each form's suffix, or zero if it takes none.
        suffix_starts,
        /// The byte that ends it, or zero if it ends with its word.
        suffix_ends,
        /// For each form, 1 if its ranges run on from the end of its bank to the start.
        wraps,
        /// Each form's bank.
        banks: Lists,
        /// For each form that respells its bank, the id in `spellings` of the first, plus one.
        first_spellings,
        /// Those spellings.
        spellings: Names,
        /// The register of each of those.
        respelled,
        /// The registers that each form fits, ascending.
        regs: Lists,
        /// The row of the first of those.
        first_rows,
        /// The rows.
        rows: Lists,
        /// For each form, the positions in its `regs`, by ascending row.
        by_row: Lists,
    }
}

impl<C> OperandTable<C> {
    /// The longest row.
    pub const MOST_MEMBERS: usize = 64;
}

/// How a form sets out the members of a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// The register's own spelling.
    Plain,
    /// `x0`
    First,
    /// `x0, x1`
    Pair,
    /// `{d0, d1, d2}`
    List,
    /// `{d0-d2}`, where that is a range.
    Range,
}

impl Layout {
    /// Every layout.
    pub const ALL: [Self; 5] = [Self::Plain, Self::First, Self::Pair, Self::List, Self::Range];

    /// Its word in a block.
    pub const fn word(self) -> &'static str {
        ["plain", "first", "pair", "list", "range"][self as usize]
    }
}

/// Whether `byte` can be in a word. No spelling ends between two that can.
#[inline(always)]
pub const fn is_in_word(byte: u8) -> bool {
    const WORDS: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0;
        while byte < table.len() {
            table[byte] =
                (byte as u8).is_ascii_alphanumeric() || byte == b'_' as usize || byte > 127;
            byte += 1;
        }
        table
    };
    let table = &WORDS;
    table[byte as usize]
}

/// Whether assemblers take `byte` for a part of a symbol's name, so that `x0.foo` is no register.
#[inline(always)]
pub const fn is_in_symbol(byte: u8) -> bool {
    is_in_word(byte) || byte == b'.' || byte == b'$'
}

/// Whether `byte` opens a bracket.
#[inline(always)]
pub const fn is_opening_bracket(byte: u8) -> bool {
    matches!(byte, b'(' | b'[' | b'{')
}

impl OperandTable {
    /// Whether `rest` starts, after any space, with a bracket that follows `text` in some spelling.
    /// Then `text` is only the front of a spelling, as `st` is in `st (1)` and in `st(8)`.
    #[inline(always)]
    pub const fn is_stem(&self, text: &[u8], rest: &[u8]) -> bool {
        self.stem_count.only() != 0
            && matches!(rest.trim_ascii_start(), [next, ..]
                if is_opening_bracket(*next) && self.has_stem(text, *next))
    }

    const fn has_stem(&self, text: &[u8], bracket: u8) -> bool {
        let mut nth = 0;
        while nth < self.stem_count.only() as usize {
            let mut stem = self.stems.row(nth);
            let mut rest = text.trim_ascii_start();
            while let Some([wanted]) = stem.take() {
                match rest {
                    [] if stem.len == 0 && wanted == bracket as u32 => return true,
                    [byte, tail @ ..] if byte.to_ascii_lowercase() as u32 == wanted => {
                        rest = tail.trim_ascii_start();
                    }
                    _ => break,
                }
            }
            nth += 1;
        }
        false
    }

    /// The form with this id.
    #[inline(always)]
    pub const fn form(&'static self, id: u32) -> Form {
        Form { table: self, id: id as usize }
    }

    /// Whether no spelling, range or suffix goes on through `byte`.
    #[inline(always)]
    pub const fn is_stop(&self, byte: u8) -> bool {
        self.stops.get(byte as usize / 32) >> (byte % 32) & 1 != 0
    }

    /// What follows the sigil, if `text` starts with it.
    #[inline(always)]
    pub const fn after_sigil<'a>(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        match text {
            [first @ 1..=u8::MAX, rest @ ..] if *first as u32 == self.sigil.only() => Some(rest),
            _ => None,
        }
    }

    /// The first of `forms` that fits `reg`.
    pub const fn first_fitting(&'static self, mut forms: Row, reg: u16) -> Option<Form> {
        while let Some([id]) = forms.take() {
            let form = self.form(id);
            if matches!(form.layout(), Layout::Plain) || form.row_of(reg).is_some() {
                return Some(form);
            }
        }
        None
    }
}

/// One way to write an operand.
#[derive(Clone, Copy)]
pub struct Form {
    table: &'static OperandTable,
    id: usize,
}

#[expect(missing_docs, reason = "each reads the column of its name")]
impl Form {
    pub const fn name(self) -> &'static [u8] {
        self.table.names.row(self.id).of(self.table.names.cells.bytes)
    }

    #[inline(always)]
    pub const fn layout(self) -> Layout {
        Layout::ALL[self.table.layouts.get(self.id) as usize % Layout::ALL.len()]
    }

    pub const fn suffix_start(self) -> u8 {
        self.table.suffix_starts.get(self.id) as u8
    }

    pub const fn suffix_end(self) -> u8 {
        self.table.suffix_ends.get(self.id) as u8
    }

    pub const fn wraps(self) -> bool {
        self.table.wraps.get(self.id) != 0
    }

    pub const fn bank(self) -> Row {
        self.table.banks.row(self.id)
    }

    pub const fn shorthands(self) -> Row {
        self.table.shorthands.row(self.id)
    }

    pub const fn first_spelling(self) -> Option<u32> {
        self.table.first_spellings.get(self.id).checked_sub(1)
    }

    pub const fn regs(self) -> Row {
        self.table.regs.row(self.id)
    }

    pub const fn by_row(self) -> Row {
        self.table.by_row.row(self.id)
    }
}

impl Form {
    /// Its position in the table.
    pub const fn id(self) -> u32 {
        self.id as u32
    }

    /// The row of the `nth` of its registers.
    pub const fn row(self, nth: usize) -> Row {
        self.table.rows.row(self.table.first_rows.get(self.id) as usize + nth)
    }

    /// The row of `reg`, if the form fits it.
    pub const fn row_of(self, reg: u16) -> Option<Row> {
        match self.regs().search(reg as u32) {
            Some(nth) => Some(self.row(nth)),
            None => None,
        }
    }

    /// Its own spelling of the member at `position` of its bank, if it has one.
    pub const fn respelled(self, position: u32) -> Option<Text> {
        match self.first_spelling() {
            Some(first) => self.table.spellings.texts.get(first + position, DEFAULT_MODE),
            None => None,
        }
    }
}
