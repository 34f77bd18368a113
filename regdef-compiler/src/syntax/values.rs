//! Teaches darling the forms that a key's value can have: `key = value`, `list(..)` and `word`.

use super::ast::{Expr, ExprKind};
use super::keys::{self, Names, Parts, Switch};
use super::{expressions, from_syn};
use crate::diagnostics::{Diagnostic, Failure, Result, Span};
use darling::FromMeta;
use syn::Meta;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;

/// darling's errors are a span and a text, so the help travels as the text's second line.
fn to_darling<T>(result: Result<T>) -> darling::Result<T> {
    result.map_err(|failure| match failure {
        Failure::New(error) => darling::Error::custom(&error).with_span(&error.span.first),
        Failure::Reported => darling::Error::custom("already reported"),
    })
}

pub(super) fn from_darling(error: darling::Error) -> Diagnostic {
    let error = syn::Error::from(error);
    let span = Span::of(error.span());
    let text = error.to_string();
    match text.rsplit_once("\nhelp: ") {
        Some((message, help)) => Diagnostic::error(span, message).help(help),
        None => Diagnostic::error(span, text),
    }
}

fn wrong_form<T>(meta: &Meta, wanted: &str) -> Result<T> {
    let key = meta.path().get_ident().map(ToString::to_string).unwrap_or_default();
    Diagnostic::error(Span::of(meta.path().span()), format!("`{key}` takes {wanted}"))
        .prefer_help(keys::find(&key).map(|key| format!("write `{key}`")))
        .fail()
}

/// The comma-separated expressions of `key(...)`.
fn arguments(meta: &Meta) -> Result<Punctuated<syn::Expr, syn::Token![,]>> {
    let Meta::List(list) = meta else { return wrong_form(meta, "a list in parentheses") };
    let parsed = list.parse_args_with(Punctuated::parse_terminated);
    parsed.map_err(|error| from_syn(error, list.delimiter.span().close()))
}

impl FromMeta for Expr {
    fn from_meta(meta: &Meta) -> darling::Result<Self> {
        to_darling(match meta {
            Meta::NameValue(pair) => expressions::lower(&pair.value),
            _ => wrong_form(meta, "a value after `=`"),
        })
    }
}

impl FromMeta for Switch {
    fn from_meta(meta: &Meta) -> darling::Result<Self> {
        match meta {
            Meta::Path(word) => {
                Ok(Self(Expr { kind: ExprKind::Bool(true), span: Span::of(word.span()) }))
            }
            _ => Expr::from_meta(meta).map(Self),
        }
    }
}

impl FromMeta for Names {
    fn from_meta(meta: &Meta) -> darling::Result<Self> {
        let names =
            arguments(meta).and_then(|names| names.iter().map(expressions::lower).collect());
        to_darling(names).map(Self)
    }
}

impl FromMeta for Parts {
    fn from_meta(meta: &Meta) -> darling::Result<Self> {
        let part = |part: &syn::Expr| {
            if let syn::Expr::Assign(assign) = part
                && let ExprKind::Name(index) = expressions::lower(&assign.left)?.kind
            {
                return Ok((index, expressions::lower(&assign.right)?));
            }
            Diagnostic::error(Span::of(part.span()), "expected `index = register`")
                .help("each part says where it lies, as in `parts(lo = A, hi = B)`")
                .fail()
        };
        to_darling(arguments(meta).and_then(|parts| parts.iter().map(part).collect())).map(Self)
    }
}
