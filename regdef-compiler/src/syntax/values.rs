//! Reads the forms that a key's value can have: `key = value`, `list(..)` and `word`.

use super::ast::{Expr, ExprKind};
use super::keys::{self, Names, Parts, Switch};
use super::{expressions, from_syn};
use crate::diagnostics::{Diagnostic, Result, Span};
use crate::session::Session;
use syn::Meta;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;

/// The keys of one body that are known and well formed, each with its name.
pub(super) struct Entries<'a> {
    pub given: Vec<(&'static str, Meta)>,
    pub session: &'a Session,
}

impl Entries<'_> {
    /// The value of `key`, unless it has a mistake, or is required and missing.
    pub fn value<T: KeyValue>(&self, key: &str) -> Option<T> {
        match self.find(key) {
            Some(meta) => self.session.check(T::read(meta)),
            None => T::ABSENT,
        }
    }

    fn find(&self, key: &str) -> Option<&Meta> {
        self.given.iter().find(|(name, _)| *name == key).map(|(_, meta)| meta)
    }
}

pub(super) trait KeyValue: Sized {
    /// What stands for the key if it is left out.
    const ABSENT: Option<Self> = None;

    fn read(meta: &Meta) -> Result<Self>;
}

impl<T: KeyValue> KeyValue for Option<T> {
    const ABSENT: Option<Self> = Some(None);

    fn read(meta: &Meta) -> Result<Self> {
        T::read(meta).map(Some)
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

impl KeyValue for Expr {
    fn read(meta: &Meta) -> Result<Self> {
        match meta {
            Meta::NameValue(pair) => expressions::lower(&pair.value),
            _ => wrong_form(meta, "a value after `=`"),
        }
    }
}

impl KeyValue for Switch {
    fn read(meta: &Meta) -> Result<Self> {
        match meta {
            Meta::Path(word) => {
                Ok(Self(Expr { kind: ExprKind::Bool(true), span: Span::of(word.span()) }))
            }
            _ => Expr::read(meta).map(Self),
        }
    }
}

impl KeyValue for Names {
    fn read(meta: &Meta) -> Result<Self> {
        arguments(meta)?.iter().map(expressions::lower).collect::<Result<_>>().map(Self)
    }
}

impl KeyValue for Parts {
    fn read(meta: &Meta) -> Result<Self> {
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
        arguments(meta)?.iter().map(part).collect::<Result<_>>().map(Self)
    }
}
