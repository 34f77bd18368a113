//! Takes single tokens off a list, or says what was expected.

use super::ast::{Expr, ExprKind, Name};
use super::{expressions, guard, look_through, paste, shown};
use crate::diagnostics::{Diagnostic, Result, Span};
use crate::session::Session;
use proc_macro2::{Delimiter, Group, TokenTree};

/// Takes the next token, which must be `word`.
pub(super) fn take_word(
    rest: &mut &[TokenTree],
    word: &str,
    previous: &TokenTree,
) -> Result<TokenTree> {
    match take(rest, &format!("`{word}`"), Some(previous))? {
        token if token.to_string() == word => Ok(token),
        other => expected(&format!("`{word}`"), &other).fail(),
    }
}

pub(super) fn name(token: &TokenTree) -> Result<Name> {
    match look_through(token) {
        TokenTree::Ident(ident) => Ok(paste::name(&ident)),
        _ => expected("a name", token).fail(),
    }
}

/// Takes the next token, which should be `wanted` and follows `previous`.
pub(super) fn take(
    rest: &mut &[TokenTree],
    wanted: &str,
    previous: Option<&TokenTree>,
) -> Result<TokenTree> {
    rest.split_off_first().cloned().ok_or_else(|| {
        let span = previous.map_or_else(proc_macro2::Span::call_site, TokenTree::span);
        Diagnostic::error(Span::of(span), format!("expected {wanted} after this")).into()
    })
}

pub(super) fn expected(wanted: &str, found: &TokenTree) -> Diagnostic {
    Diagnostic::error(Span::of(found.span()), format!("expected {wanted}, found {}", shown(found)))
}

pub(super) fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

pub(super) fn braces(token: &TokenTree) -> Option<&Group> {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(group),
        _ => None,
    }
}

/// Parses the expression that belongs to the token `owner`. A mistake makes it `Invalid`.
pub(super) fn expression(tokens: &[TokenTree], owner: &TokenTree, session: &Session) -> Expr {
    let span = Span::of(owner.span());
    let parsed = match tokens {
        [] => Diagnostic::error(span, "a value is missing here").fail(),
        _ => guard::check_expression(tokens).and_then(|()| expressions::parse(tokens)),
    };
    session.check(parsed).unwrap_or(Expr { kind: ExprKind::Invalid, span })
}
