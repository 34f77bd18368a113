//! Tokens to syntax tree. This is the only stage that touches `syn`.

mod attributes;
mod bodies;
mod data;
mod expressions;
mod guard;
mod header;
mod keys;
mod paste;
mod statements;
mod tablegen;
mod template;
mod tokens;
mod values;

use crate::diagnostics::{Diagnostic, Failure, Span};
use crate::session::Session;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use regdef_stages::syntax::ast;

/// Parses a block. What has a mistake is reported, and marked or left out.
pub(crate) fn parse(tokens: TokenStream, session: &Session) -> ast::Block {
    match session.check(guard::check_nesting(tokens.clone())) {
        Some(()) => statements::parse_block(paste::replace(tokens, session), session),
        None => ast::Block {
            header: header::alone(tokens),
            statements: Vec::new(),
            is_incomplete: true,
        },
    }
}

/// The path of the register file that a block extends, if its `struct` names one.
pub(crate) fn base_path(tokens: &TokenStream) -> Option<TokenStream> {
    header::base_path(tokens)
}

/// The token inside any invisible groups that a `macro_rules!` put around it.
fn look_through(token: &TokenTree) -> TokenTree {
    let mut token = token.clone();
    while let TokenTree::Group(group) = &token
        && group.delimiter() == Delimiter::None
        && let [only] = &group.stream().into_iter().collect::<Vec<_>>()[..]
    {
        token = only.clone();
    }
    token
}

fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

/// A token as a message shows it.
fn shown(token: &TokenTree) -> String {
    match look_through(token) {
        TokenTree::Group(group) => match group.delimiter() {
            Delimiter::Parenthesis => "`(`".into(),
            Delimiter::Brace => "`{`".into(),
            Delimiter::Bracket => "`[`".into(),
            Delimiter::None => "a macro's fragment".into(),
        },
        other => format!("`{}`", paste::as_written(&other.to_string())),
    }
}

/// Turns one of syn's errors into ours. Its span must be in the block: `fallback` stands in for the
/// end of the input, which syn places at the macro call.
fn from_syn(error: syn::Error, fallback: proc_macro2::Span) -> Failure {
    let message = error.to_string();
    match message.strip_prefix("unexpected end of input, ") {
        Some(expected) => Diagnostic::error(Span::of(fallback), format!("{expected} after this")),
        None => Diagnostic::error(Span::of(error.span()), message),
    }
    .into()
}
