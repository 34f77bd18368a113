//! Reads the text of an [`Instruction`](super::Instruction).

/// What comes first in a text.
#[derive(Clone, Copy)]
pub(super) enum Token<'a> {
    /// It stands for itself.
    Plain(&'a str),
    Operand {
        is_dst: bool,
        form: Form,
    },
}

/// How an operand is written.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Whole,
    Encoding,
    Part(usize),
}

impl<'a> Token<'a> {
    /// The first of `text`, and the rest. `None` at the end, and at a brace that starts nothing.
    pub const fn first(text: &'a str) -> Option<(Self, &'a str)> {
        let (is_dst, rest) = match text.as_bytes() {
            [b'{', b'd', b's', b't', rest @ ..] => (true, rest),
            [b'{', b's', b'r', b'c', rest @ ..] => (false, rest),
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
            [b'.', nth @ b'0'..=b'9', b'}', rest @ ..] => {
                (Form::Part((*nth - b'0') as usize), rest)
            }
            _ => return None,
        };
        Some((Self::Operand { is_dst, form }, text.split_at(text.len() - rest.len()).1))
    }
}
