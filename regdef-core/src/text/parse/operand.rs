//! Reads an operand of a class from the front of a line, in each of the class's forms.

use super::ReadErrorKind as Kind;
use super::front::{Front, byte_at, skip_space, symbol_end, word_end};
use super::listed::Listed;
use super::miss::{Detail, Miss};
use super::{Allowed, Existing, Parser, Within};
use crate::tables::{Form, Layout, RangeTable, Row};

/// Whether the file's sigil stands before each spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sigil {
    Never,
    Always,
    Maybe,
}

#[derive(Clone, Copy)]
pub(crate) struct Reader {
    /// It allows any register.
    pub parser: Parser,
    pub class: Within,
    /// The forms to try.
    pub forms: Row,
    /// Whether a member that none of them fits is read by its plain spelling.
    pub reads_the_rest: bool,
    /// Whether the form that reads most wins, and not the first that reads anything.
    pub wants_longest: bool,
    pub sigil: Sigil,
    /// `None` to read any register.
    pub existing: Option<Existing>,
}

/// A register in a line: a whole operand, or one member of it.
#[derive(Clone, Copy)]
pub(crate) struct Found {
    pub reg: u16,
    /// For a member, its position in the form's bank.
    pub position: u32,
    pub start: usize,
    /// Of a list, these are the first member's.
    pub suffix_start: usize,
    pub suffix_end: usize,
    pub end: usize,
}

impl Found {
    pub const fn plain(reg: u16, start: usize, end: usize) -> Self {
        Self { reg, position: 0, start, suffix_start: end, suffix_end: end, end }
    }

    pub const fn suffix(self, line: &[u8]) -> &[u8] {
        line.split_at(self.suffix_end).0.split_at(self.suffix_start).1
    }

    pub const fn miss(self, kind: Kind) -> Miss {
        Miss::new(kind, self.start, self.end).of(self.reg)
    }
}

impl Reader {
    /// The operand after any space at the front of `line`.
    pub const fn read(&self, line: &[u8]) -> Result<Found, Miss> {
        let start = skip_space(line, 0);
        let mut longest = None::<Found>;
        let mut furthest = None::<Miss>;
        let mut forms = self.forms;
        while let Some([id]) = forms.take() {
            match self.read_form(id, line, start) {
                // `r0, r2` is a wrong pair, and not the pair that `r0` alone would be.
                Ok(found) if matches!(furthest, Some(it) if !it.is_vague() && it.end > found.end) =>
                    {}
                Ok(found) if self.is_final(line, found) => {
                    return Ok(found);
                }
                Ok(found) if !matches!(longest, Some(it) if it.end >= found.end) => {
                    longest = Some(found);
                }
                Err(miss) if miss.end > start => furthest = Some(further(furthest, miss)),
                _ => {}
            }
        }
        if let Some(found) = longest {
            return Ok(found);
        }
        match self.read_form(0, line, start) {
            Ok(found) if self.is_the_rest(found.reg) => Ok(found),
            Ok(found) => match furthest {
                Some(miss) if miss.end > found.end => Err(miss),
                _ => Err(found.miss(Kind::OtherForm)),
            },
            Err(miss) => Err(further(furthest, miss)),
        }
    }

    /// Whether no later form need be tried. Before anything but a stop, one may find a suffix.
    const fn is_final(&self, line: &[u8], found: Found) -> bool {
        !self.wants_longest && self.parser.operands.is_stop(byte_at(line, found.end))
    }

    const fn is_the_rest(&self, reg: u16) -> bool {
        self.reads_the_rest && self.parser.operands.first_fitting(self.forms, reg).is_none()
    }

    /// A miss that covers no byte means that the line does not even start like this form.
    const fn read_form(&self, id: u32, line: &[u8], start: usize) -> Result<Found, Miss> {
        let form = self.parser.operands.form(id);
        let bare_count = match form.layout() {
            Layout::Plain => return self.member(form, line, start),
            Layout::First => Some(1),
            Layout::Pair => Some(2),
            Layout::List | Layout::Range if byte_at(line, start) == b'{' => None,
            Layout::List | Layout::Range => return Err(Miss::new(Kind::Unknown, start, start)),
        };
        let mut listed = Listed::new(self, form, line, start);
        attempt!(match bare_count {
            Some(count) => listed.read_bare(count),
            None => listed.read_braced(),
        });
        listed.operand()
    }

    /// The register at `start`, with its sigil and suffix: one of the bank of `form`, or of the
    /// class if the form is plain.
    pub const fn member(&self, form: Form, line: &[u8], start: usize) -> Result<Found, Miss> {
        let allowed = match form.layout() {
            Layout::Plain => Allowed::Class(self.class),
            _ => Allowed::Among(form.bank()),
        };
        self.spelling(form, allowed, line, start)
    }

    /// The register at `start`, of the `allowed`, as `form` spells it.
    const fn spelling(
        &self,
        form: Form,
        allowed: Allowed,
        line: &[u8],
        start: usize,
    ) -> Result<Found, Miss> {
        let rest = line.split_at(start).1;
        let (rest, has_sigil) = match self.parser.operands.after_sigil(rest) {
            Some(rest) => (rest, true),
            None => (rest, false),
        };
        let at = start + has_sigil as usize;
        let Front { id, len } = match self.front(form, allowed, rest) {
            Ok(front) => front,
            Err(miss) => return Err(Miss { start, ..miss.after(at) }),
        };
        let end = suffix_end(form, line, at + len);
        if matches!(byte_at(line, end), b'.' | b'$') {
            return Err(Miss::new(Kind::Unknown, start, symbol_end(line, end)));
        }
        let position = match form.bank().position(id as u32) {
            Some(position) => position as u32,
            None => 0,
        };
        let found = Found { position, suffix_start: at + len, ..Found::plain(id, start, end) };
        match (self.sigil, has_sigil) {
            (Sigil::Never, true) | (Sigil::Always, false) => {
                Err(Self::miss_in(form, Kind::OtherForm, found).with(Detail::Sigil))
            }
            _ if !self.exists(id) => Err(Self::miss_in(form, Kind::Absent, found)),
            _ => Ok(found),
        }
    }

    /// What stands at `start` in a register list: a member, or a shorthand of one of `forms`.
    pub const fn list_item(
        &self,
        mut forms: Row,
        line: &[u8],
        start: usize,
    ) -> Result<Found, Miss> {
        let plain = self.parser.operands.form(0);
        let mut item = self.member(plain, line, start);
        while let (Err(Miss { kind: Kind::NotInClass, .. }), Some([id])) = (item, forms.take()) {
            let shorthands = Allowed::Among(self.parser.operands.form(id).shorthands());
            item = self.spelling(plain, shorthands, line, start);
        }
        item
    }

    const fn front(&self, form: Form, allowed: Allowed, line: &[u8]) -> Result<Front, Miss> {
        let bank = form.bank();
        let parser = self.allowing(allowed);
        let Some(first) = form.first_spelling() else {
            return parser.front(line, form.suffix_start());
        };
        let respelled = Parser {
            spellings: &self.parser.operands.spellings,
            ranges: &RangeTable::EMPTY,
            mode: Some(0),
            within: Some(Allowed::Between(first, first + bank.len as u32)),
            existing: None,
            ..self.parser
        };
        if let Some(Front { id, len }) = respelled.longest(line, 0) {
            return Ok(Front { id: bank.get(id as usize - first as usize) as u16, len });
        }
        match parser.front(line, form.suffix_start()) {
            Ok(Front { id, len }) => {
                Err(Self::miss_in(form, Kind::OtherForm, Found::plain(id, 0, len)))
            }
            miss => miss,
        }
    }

    /// A miss that names the register as `form` spells it.
    const fn miss_in(form: Form, kind: Kind, found: Found) -> Miss {
        match form.bank().position(found.reg as u32) {
            Some(position) => found.miss(kind).of_member(form, position as u32),
            None => found.miss(kind),
        }
    }

    /// The parser of the members that exist.
    #[inline(always)]
    pub const fn members(&self) -> Parser {
        self.allowing(Allowed::Class(self.class))
    }

    #[inline(always)]
    const fn allowing(&self, allowed: Allowed) -> Parser {
        Parser { within: Some(allowed), existing: self.existing, ..self.parser }
    }

    pub const fn exists(&self, reg: u16) -> bool {
        Existing::allows(self.existing, reg)
    }
}

/// The miss that read further. Of two that read as far, the earlier, unless it is vague.
pub(crate) const fn further(earlier: Option<Miss>, later: Miss) -> Miss {
    match earlier {
        Some(earlier) if earlier.end > later.end => earlier,
        Some(earlier) if earlier.end == later.end && !earlier.is_vague() => earlier,
        _ => later,
    }
}

/// The place after the suffix at `at`, which is `at` if there is none that `form` takes.
pub(crate) const fn suffix_end(form: Form, line: &[u8], at: usize) -> usize {
    if form.suffix_start() == 0 || byte_at(line, at) != form.suffix_start() {
        return at;
    }
    if form.suffix_end() == 0 {
        let end = word_end(line, at + 1);
        return if end > at + 1 { end } else { at };
    }
    let last = skip_space(line, word_end(line, skip_space(line, at + 1)));
    if byte_at(line, last) == form.suffix_end() { last + 1 } else { at }
}
