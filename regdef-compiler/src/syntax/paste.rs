//! Turns each `A~x~B` into one placeholder identifier, since syn cannot parse a `~`.

use super::ast::Name;
use super::{is_punct, look_through};
use crate::diagnostics::{Diagnostic, Span};
use crate::session::Session;
use proc_macro2::{Group, Ident, TokenStream, TokenTree};

/// Stands for `~` within a placeholder.
const JOINT: &str = "__regdef_paste__";

pub(super) fn replace(tokens: TokenStream, session: &Session) -> TokenStream {
    let mut replaced: Vec<TokenTree> = Vec::new();
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        if let TokenTree::Group(group) = &token {
            let mut inner = Group::new(group.delimiter(), replace(group.stream(), session));
            inner.set_span(group.span());
            replaced.push(inner.into());
        } else if !is_punct(&token, '~') {
            replaced.push(token);
        } else if let Some(last) = replaced.last_mut()
            && let TokenTree::Ident(start) = look_through(last)
            && let Some(end) = tokens.peek().and_then(segment)
            && let text = format!("{}{JOINT}{end}", unraw(&start))
            && text.len() <= crate::limits::STRING_BYTES.max
        {
            *last = Ident::new(&text, start.span()).into();
            tokens.next();
        } else {
            let error =
                Diagnostic::error(Span::of(token.span()), "`~` must join two parts of a name");
            let help = "as in `VReg_~width`; bind a computed part with `let`, and write bitwise not as `!`";
            // Dropping the `~` leaves tokens that would only give further errors.
            session.report(error.help(help).fatal());
        }
    }
    replaced.into_iter().collect()
}

/// The text of a token that may follow a `~`.
fn segment(token: &TokenTree) -> Option<String> {
    match look_through(token) {
        TokenTree::Ident(ident) => Some(unraw(&ident)),
        TokenTree::Literal(literal) => Some(literal.to_string())
            .filter(|text| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')),
        _ => None,
    }
}

pub(super) fn unraw(ident: &Ident) -> String {
    let text = ident.to_string();
    // rustc normalises the macro's identifiers, and the command must read a block as it does.
    crate::names::normalized(text.strip_prefix("r#").unwrap_or(&text))
}

/// The name that an identifier or a placeholder stands for.
pub(super) fn name(ident: &Ident) -> Name {
    let segments = unraw(ident).split(JOINT).map(Into::into).collect();
    Name { segments, span: Span::of(ident.span()) }
}

/// `text` with each placeholder as the user wrote it.
pub(super) fn as_written(text: &str) -> String {
    text.replace(JOINT, "~")
}
