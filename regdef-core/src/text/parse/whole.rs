//! Reads a whole text as an operand, for `class.parse`.

use super::ReadErrorKind;
use super::{Allowed, ParseError, ParseErrorKind as Kind, Parser, Reader, Sigil};

impl Parser {
    /// Reads all of `text` in one of the class's forms, if it looks like one.
    pub(super) const fn read_operand(&self, text: &[u8]) -> Option<Result<u16, ParseError>> {
        let Some(Allowed::Class(class)) = self.within else { return None };
        let forms = self.operands.forms_of.row(class.class as usize);
        if forms.len == 0 {
            return None;
        }
        let parser = Self { within: None, existing: None, ..*self };
        let reader = Reader {
            parser,
            class,
            forms,
            reads_the_rest: false,
            wants_longest: true,
            sigil: Sigil::Maybe,
            existing: self.existing,
        };
        let text = text.trim_ascii();
        let miss = match reader.read(text) {
            Ok(found) if found.end == text.len() => return Some(Ok(found.reg)),
            Ok(_) => return None,
            Err(miss) => miss,
        };
        // Without braces, it is sure to be meant as an operand only if that accounts for all of it.
        if !matches!(text, [b'{', ..]) && (miss.place.is_none() || miss.end < text.len()) {
            return None;
        }
        Some(Err(ParseError::new(match miss.kind {
            ReadErrorKind::Malformed => Kind::Malformed,
            ReadErrorKind::NotInClass => Kind::NotInClass,
            ReadErrorKind::NotInMode => Kind::NotInMode,
            ReadErrorKind::Absent => Kind::Absent,
            ReadErrorKind::NotConsecutive => Kind::NotConsecutive,
            ReadErrorKind::WrongCount => Kind::WrongCount,
            ReadErrorKind::MixedSuffixes => Kind::MixedSuffixes,
            ReadErrorKind::Misaligned => Kind::Misaligned,
            ReadErrorKind::Reversed => Kind::Reversed,
            ReadErrorKind::Unknown | ReadErrorKind::OtherForm | ReadErrorKind::Repeated => {
                return None;
            }
        })))
    }
}
