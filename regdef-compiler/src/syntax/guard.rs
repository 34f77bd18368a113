//! Checks on raw tokens, before syn sees them.
//!
//! syn parses all of Rust by recursion, and deep input overflows rustc's stack. So only the
//! operators and words of the language get through, and only to a bounded depth.

use super::{is_punct, shown, tablegen};
use crate::diagnostics::{Diagnostic, Result, Span};
use crate::{limits, names};
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

const LONG_OPERATORS: [&str; 12] =
    ["..=", "..", "::", "=>", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||"];
const SHORT_OPERATORS: [&str; 14] =
    ["+", "-", "*", "/", "%", "&", "|", "^", "<", ">", "!", "=", ".", ","];

/// Fails if brackets nest too deeply anywhere. This alone must work without recursion.
pub(super) fn check_nesting(tokens: TokenStream) -> Result<()> {
    let mut open = vec![tokens.into_iter()];
    while let Some(innermost) = open.last_mut() {
        match innermost.next() {
            Some(TokenTree::Group(group)) => {
                limits::NESTING.check(open.len(), Span::of(group.span_open()))?;
                open.push(group.stream().into_iter());
            }
            Some(_) => {}
            None => drop(open.pop()),
        }
    }
    Ok(())
}

/// Fails unless `tokens` could be expressions of the language, of a size that is safe to parse.
pub(super) fn check_expression(tokens: &[TokenTree]) -> Result<()> {
    scan(tokens, 0).map(drop)
}

/// Fails if an entry of an attribute is long enough to nest too deeply. Any Rust may stand there, so
/// each token counts as a level, on top of the `outer` ones.
pub(super) fn check_attribute(tokens: TokenStream, outer: usize) -> Result<()> {
    let mut depth = outer;
    // A comma ends an entry, unless it may be in the `<..>` of a type or the `|..|` of a closure.
    let mut may_be_open = false;
    for token in tokens {
        may_be_open |= is_punct(&token, '<') || is_punct(&token, '|');
        depth = if is_punct(&token, ',') && !may_be_open { outer } else { depth + 1 };
        limits::NESTING.check(depth, Span::of(token.span()))?;
        if let TokenTree::Group(group) = token {
            check_attribute(group.stream(), depth)?;
        }
    }
    Ok(())
}

/// What has been read of one expression.
#[derive(Default)]
struct Tally {
    /// Whether an operand has just ended, so that an operator is due.
    after_operand: bool,
    /// Prefix operators and the like, for each of which syn recurses.
    nesting: usize,
    operators: usize,
    /// The indexing and method calls on the current operand.
    suffixes: usize,
    /// The most that one operand adds to the height of the tree.
    tallest_operand: usize,
}

/// Checks comma-separated expressions, and gives a bound on the height of their trees.
fn scan(tokens: &[TokenTree], depth: usize) -> Result<usize> {
    let mut tally = Tally::default();
    let mut tallest = 0;
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let previous = at.checked_sub(1).map(|before| &tokens[before]);
        let mut inner_height = 0;
        at += 1;
        match token {
            TokenTree::Punct(_) => {
                let operator = operator(&tokens[at - 1..])?;
                at += operator.len() - 1;
                tally.take_operator(operator, token, tokens.get(at))?;
            }
            TokenTree::Group(group) if look_inside(token) => {
                let inside: Vec<_> = group.stream().into_iter().collect();
                tablegen::check_not_dag(group, &inside)?;
                inner_height = scan(&inside, depth + tally.nesting + 1)?;
                tally.suffixes += usize::from(tally.after_operand);
                tally.after_operand = true;
            }
            _ => tally.take_word(token, previous)?,
        }
        tally.tallest_operand = tally.tallest_operand.max(tally.suffixes + inner_height);
        tallest = tallest.max(tally.operators + tally.tallest_operand);
        if depth + tally.nesting > limits::NESTING.max {
            return limits::NESTING.exceeded(Span::of(token.span())).fail();
        }
        let max = limits::OPERATORS.max;
        if tally.operators > max || tallest > 2 * max + limits::NESTING.max {
            return limits::OPERATORS.exceeded(Span::of(token.span())).fail();
        }
    }
    Ok(tallest)
}

/// Whether `token` is a group, other than an invisible one around a single word.
fn look_inside(token: &TokenTree) -> bool {
    matches!(super::look_through(token), TokenTree::Group(_) | TokenTree::Punct(_))
}

impl Tally {
    fn take_operator(
        &mut self,
        operator: &str,
        token: &TokenTree,
        next: Option<&TokenTree>,
    ) -> Result<()> {
        let next_is_name = matches!(next.map(super::look_through), Some(TokenTree::Ident(_)));
        match (operator, self.after_operand) {
            (",", _) => *self = Self::default(),
            ("-" | "!" | ".." | "..=", false) | ("=", true) => self.nesting += 1,
            ("." | "::", true) if next_is_name => self.suffixes += 1,
            // An open range ends an operand: `Gfx9.. => 1`.
            ("=>" | "|", false) if self.operators > 0 => self.operators += 1,
            (_, true) if !matches!(operator, "." | "::" | "!") => {
                self.operators += 1;
                self.suffixes = 0;
            }
            (_, after_operand) => {
                let expected = if after_operand { "an operator or `,`" } else { "a value" };
                let message = format!("expected {expected}, found `{operator}`");
                return Diagnostic::error(Span::of(token.span()), message).fail();
            }
        }
        // Closures start with `|` too, and syn recurses for each.
        self.nesting += usize::from(operator == "|" && !self.after_operand);
        self.after_operand = false;
        Ok(())
    }

    fn take_word(&mut self, token: &TokenTree, previous: Option<&TokenTree>) -> Result<()> {
        let word = super::look_through(token).to_string();
        let follows_braces = matches!(previous, Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace);
        let error = |message: String| Diagnostic::error(Span::of(token.span()), message);
        if self.after_operand && !follows_braces {
            return error(format!("expected an operator or `,`, found {}", shown(token))).fail();
        }
        match word.as_str() {
            "if" if previous.is_some_and(|word| word.to_string() == "else") => self.operators += 1,
            "if" | "match" => self.nesting += 1,
            "else" | "true" | "false" | "gen" => {}
            keyword if names::is_keyword(keyword) => {
                return error(format!("expected a value, found the keyword `{keyword}`"))
                    .help(format!("as a name, write it `r#{keyword}`"))
                    .fail();
            }
            _ => {}
        }
        self.after_operand = !matches!(word.as_str(), "if" | "else" | "match");
        Ok(())
    }
}

/// The operator that `tokens` start with.
fn operator(tokens: &[TokenTree]) -> Result<&'static str> {
    let mut joined = String::new();
    for token in tokens.iter().take(3) {
        let TokenTree::Punct(punct) = token else { break };
        joined.push(punct.as_char());
        if punct.spacing() == Spacing::Alone {
            break;
        }
    }
    let mut known = LONG_OPERATORS.into_iter().chain(SHORT_OPERATORS);
    known.find(|operator| joined.starts_with(operator)).ok_or_else(|| {
        let error = Diagnostic::error(
            Span::of(tokens[0].span()),
            format!("unexpected {}", shown(&tokens[0])),
        );
        error.prefer_help(joined.starts_with(';').then_some("separate keys with `,`")).into()
    })
}
