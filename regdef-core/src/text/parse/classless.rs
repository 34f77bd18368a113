//! Finds the spelling at the front of a line, where no class says which registers to expect.

use super::{Detail, Front, Given, ParseError, ParseErrorKind as Kind, Parser};
use crate::tables::{DEFAULT_MODE, Existing, RangeTable};

impl Parser {
    /// The register with the longest spelling at the front of `line`, be that its own in any mode,
    /// or one that a form gives it. Of two as long, its own wins, and then the one of this mode.
    pub(crate) fn any_front(&self, line: &[u8]) -> Result<Front, ParseError> {
        let in_any_mode = Self { mode: None, ..*self };
        let anywhere = in_any_mode.heedless_of_existence();
        let own = anywhere.longest(line, 0);
        if let Some(respelled) = self.respelled_front(line, own.map_or(0, |own| own.len)) {
            return respelled;
        }
        let Some(Front { len, .. }) = own else {
            return match anywhere.unknown(line).detail {
                Detail::Range(error) => Err(error),
                _ => Err(ParseError::UNKNOWN),
            };
        };
        let text = &line[..len];
        match self.read_bare::<Given>(text).or_else(|_| in_any_mode.read_bare::<Given>(text)) {
            Ok(id) => Ok(Front { id, len }),
            Err(_) => Err(ParseError::new(Kind::Absent)),
        }
    }

    /// The longest spelling that a form gives, if it has more than `least` bytes. Of several
    /// registers that have it, the widest.
    fn respelled_front(&self, line: &[u8], least: usize) -> Option<Result<Front, ParseError>> {
        let spellings = &self.operands.spellings;
        let mode = Some(DEFAULT_MODE);
        let of_forms =
            Self { spellings, ranges: &RangeTable::EMPTY, mode, existing: None, ..*self };
        let Front { id: entry, len } = of_forms.longest(line, least)?;
        let mut matches = spellings.matches(&line[..len], mode);
        let entries = core::iter::from_fn(|| Some(matches.next()?.0)).chain([entry]);
        let regs = entries.map(|entry| self.operands.respelled.of(entry) as u16);
        let existing = regs.filter(|reg| Existing::allows(self.existing, *reg));
        let widest = existing.min_by_key(|reg| core::cmp::Reverse(self.registers.bits(*reg)));
        Some(widest.map(|id| Front { id, len }).ok_or(ParseError::new(Kind::Absent)))
    }
}
