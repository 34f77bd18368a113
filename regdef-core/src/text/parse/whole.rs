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
        match miss.kind.as_parse_error() {
            Some(kind) => Some(Err(ParseError::new(kind))),
            None => None,
        }
    }
}

impl ReadErrorKind {
    /// The same mistake in a whole text, unless that is better told another way.
    pub(crate) const fn as_parse_error(self) -> Option<Kind> {
        Some(match self {
            Self::Malformed => Kind::Malformed,
            Self::NotInClass => Kind::NotInClass,
            Self::NotInMode => Kind::NotInMode,
            Self::Absent => Kind::Absent,
            Self::NotConsecutive => Kind::NotConsecutive,
            Self::WrongCount => Kind::WrongCount,
            Self::MixedSuffixes => Kind::MixedSuffixes,
            Self::Misaligned => Kind::Misaligned,
            Self::Reversed => Kind::Reversed,
            Self::Unknown | Self::OtherForm | Self::Repeated => {
                return None;
            }
        })
    }
}
