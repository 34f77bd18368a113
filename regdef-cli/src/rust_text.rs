//! Writes tokens as Rust, spaced as people write it: `Some(Bank::Float)`.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

/// A token, a group, or an operator of several characters.
struct Word {
    text: String,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Name,
    Literal,
    /// In round or square brackets.
    Arguments,
    Braces,
    Operator,
    /// An operator with no operand before it, as in `-1`.
    Prefix,
}

/// The compiler limits how deep a block's tokens nest.
pub fn of(tokens: &TokenStream) -> String {
    let words = words(tokens.clone());
    let mut text = words.first().map_or(String::new(), |first| first.text.clone());
    for (left, right) in words.iter().zip(words.iter().skip(1)) {
        text += if touch(left, right) { "" } else { " " };
        text += &right.text;
    }
    text
}

fn words(tokens: TokenStream) -> Vec<Word> {
    let mut words = Vec::<Word>::new();
    let mut is_joined = false;
    for token in tokens {
        let follows_operand =
            words.last().is_some_and(|last| !matches!(last.kind, Kind::Operator | Kind::Prefix));
        let word = word(&token, follows_operand);
        match words.last_mut() {
            Some(last) if is_joined => last.text += &word.text,
            _ => words.push(word),
        }
        is_joined = matches!(&token, TokenTree::Punct(it) if it.spacing() == Spacing::Joint);
    }
    words
}

fn word(token: &TokenTree, follows_operand: bool) -> Word {
    let (kind, text) = match token {
        TokenTree::Group(group) => {
            let inside = of(&group.stream());
            match group.delimiter() {
                Delimiter::Parenthesis => (Kind::Arguments, format!("({inside})")),
                Delimiter::Bracket => (Kind::Arguments, format!("[{inside}]")),
                Delimiter::Brace => (Kind::Braces, format!("{{ {inside} }}")),
                Delimiter::None => (Kind::Literal, inside),
            }
        }
        TokenTree::Ident(name) => (Kind::Name, name.to_string()),
        TokenTree::Literal(literal) => (Kind::Literal, literal.to_string()),
        TokenTree::Punct(punct) if follows_operand => (Kind::Operator, punct.to_string()),
        TokenTree::Punct(punct) => (Kind::Prefix, punct.to_string()),
    };
    Word { text, kind }
}

/// Whether no space goes between two words. They must stay the same tokens without it.
fn touch(left: &Word, right: &Word) -> bool {
    use Kind::{Arguments, Literal, Name, Operator, Prefix};
    matches!(
        ((left.kind, &*left.text), (right.kind, &*right.text)),
        (_, (Operator, "," | ";"))
            | ((Name | Arguments, _), (Arguments, _) | (Operator, "::" | ":" | "." | "!"))
            | ((_, "::" | "." | "!"), (Name | Arguments, _))
            | ((Prefix, "-" | "!" | "&" | "*"), (Name | Literal | Arguments, _))
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn common_expressions_come_back_as_written() {
        for text in [
            "Some(crate::Bank::Float)",
            "Info { name: \"a  b\", parts: &[1, -2], at: ::core::u8::MAX }",
            "(1 + 2) * 3 - x.len() as u8",
            "concat!(\"a\", 'b')",
            "1. .. 2.",
            "a != !b && c",
        ] {
            assert_eq!(super::of(&text.parse().unwrap()), text);
        }
    }
}
