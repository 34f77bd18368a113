//! Reads the text of an [`Instruction`](super::Instruction).

use core::iter;

/// What comes first in a text.
#[derive(Clone, Copy)]
pub(super) enum Token<'a> {
    /// Text that is written as it is.
    Plain(&'a str),
    Operand {
        is_dst: bool,
        form: Form,
    },
    /// The register at this position among those that it is `reading`.
    Read(usize),
    Lane,
    Base,
    Temporary,
    Units,
}

/// How an operand is written.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Whole,
    Encoding,
    Position,
    Part(usize),
}

impl<'a> Token<'a> {
    /// The first of `text`, and the rest. `None` at the end, and at a brace that starts nothing.
    pub const fn first(text: &'a str) -> Option<(Self, &'a str)> {
        let (is_dst, rest) = match text.as_bytes() {
            [b'{', b'd', b's', b't', rest @ ..] => (true, rest),
            [b'{', b's', b'r', b'c', rest @ ..] => (false, rest),
            [b'{', b'l', b'a', b'n', b'e', b'}', ..] => {
                return Some((Self::Lane, text.split_at(6).1));
            }
            [b'{', b'b', b'a', b's', b'e', b'}', ..] => {
                return Some((Self::Base, text.split_at(6).1));
            }
            [b'{', b't', b'm', b'p', b'}', ..] => {
                return Some((Self::Temporary, text.split_at(5).1));
            }
            [b'{', b'u', b'n', b'i', b't', b's', b'}', ..] => {
                return Some((Self::Units, text.split_at(7).1));
            }
            [b'{', b'r', b'e', b'a', b'd', b's', b'.', nth @ b'0'..=b'3', b'}', ..] => {
                return Some((Self::Read((*nth - b'0') as usize), text.split_at(9).1));
            }
            [b'{', b'{', ..] | [b'}', b'}', ..] => {
                return Some((Self::Plain(text.split_at(1).0), text.split_at(2).1));
            }
            [] | [b'{' | b'}', ..] => return None,
            bytes => {
                let mut len = 1;
                while len < bytes.len() && !matches!(bytes[len], b'{' | b'}') {
                    len += 1;
                }
                let (plain, rest) = text.split_at(len);
                return Some((Self::Plain(plain), rest));
            }
        };
        let (form, rest) = match rest {
            [b'}', rest @ ..] => (Form::Whole, rest),
            [b'.', b'n', b'}', rest @ ..] => (Form::Encoding, rest),
            [b'.', b'i', b'}', rest @ ..] => (Form::Position, rest),
            [b'.', nth @ b'0'..=b'9', b'}', rest @ ..] => {
                (Form::Part((*nth - b'0') as usize), rest)
            }
            _ => return None,
        };
        Some((Self::Operand { is_dst, form }, text.split_at(text.len() - rest.len()).1))
    }
}

pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    iter::successors(Token::first(text), |(_, rest)| Token::first(rest)).map(|(token, _)| token)
}

/// The words that `text` spells out after its mnemonic, but for numbers.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let operands = text.trim_start().split_once(char::is_whitespace).map_or("", |(_, rest)| rest);
    let plain = tokens(operands).filter_map(|token| match token {
        Token::Plain(plain) => Some(plain),
        _ => None,
    });
    let operands = plain.flat_map(|plain| plain.split([' ', '\t', '\n', ',']));
    let is_in_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '$');
    // A spelling may have any letters, as `s[0:3]` has, or be a part of an operand such as `[sp`.
    let words = operands.flat_map(move |operand| {
        let inner = operand.split(move |letter| !is_in_word(letter));
        iter::once(operand).chain(inner.filter(move |word| *word != operand))
    });
    words.filter(|word| word.starts_with(|letter: char| !letter.is_ascii_digit()))
}
