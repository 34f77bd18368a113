//! Reads a whole text as an operand, for `class.parse`.

use super::{Allowed, ParseError, ParseErrorKind as Kind, Parser, Reader, Sigil};
use crate::operands::ReadErrorKind;

impl Parser {
    /// Reads all of `text` in one of the class's forms, if it looks like one.
    pub(super) const fn read_operand(&self, text: &[u8]) -> Option<Result<u16, ParseError>> {
        let Some(Allowed::Class(class)) = self.within else { return None };
        let forms = self.operands.forms_of.row(class.class as usize);
        if forms.len == 0 {
            return None;
        }
        let parser = Self { within: None, ..*self };
        let reader = Reader {
            parser,
            class,
            forms,
            reads_the_rest: false,
            wants_longest: true,
            sigil: Sigil::Maybe,
            existing: None,
        };
        let text = text.trim_ascii();
        let kind = match reader.read(text) {
            Ok(found) if found.end == text.len() => return Some(Ok(found.reg)),
            // Only a list is sure to be meant as an operand.
            Err(miss) if matches!(text, [b'{', ..]) => miss.kind,
            _ => return None,
        };
        Some(Err(ParseError::new(match kind {
            ReadErrorKind::Malformed | ReadErrorKind::MixedSuffixes => Kind::Malformed,
            ReadErrorKind::NotConsecutive | ReadErrorKind::Reversed => Kind::NoSuchTuple,
            ReadErrorKind::NotInClass | ReadErrorKind::WrongCount | ReadErrorKind::Misaligned => {
                Kind::NotInClass
            }
            _ => return None,
        })))
    }
}
