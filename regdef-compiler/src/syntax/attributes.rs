//! Doc comments, `#[allow]` and `#[no_serde]`.

use super::ast::Attributes;
use super::{is_punct, look_through, shown};
use crate::diagnostics::{Diagnostic, Lint, Result, Span, did_you_mean, listed};
use crate::session::Session;
use proc_macro2::{Delimiter, Group, TokenTree};

/// Takes the attributes off the front of `tokens`.
pub(super) fn take(tokens: &mut &[TokenTree], session: &Session) -> Attributes {
    let mut docs = Vec::new();
    let mut attributes = Attributes::default();
    loop {
        let (is_inner, group, rest) = match *tokens {
            [hash, TokenTree::Group(group), rest @ ..] if is_punct(hash, '#') => {
                (false, group, rest)
            }
            [hash, bang, TokenTree::Group(group), rest @ ..]
                if is_punct(hash, '#') && is_punct(bang, '!') =>
            {
                (true, group, rest)
            }
            _ => return Attributes { docs: docs.into(), ..attributes },
        };
        *tokens = rest;
        if is_inner {
            let error = Diagnostic::error(
                Span::of(group.span()),
                "a register file takes no inner attribute",
            );
            session.report(error.help("put `///` or `#[allow(..)]` before the `struct`"));
        } else {
            session.check(add(group, &mut docs, &mut attributes));
        }
    }
}

impl Attributes {
    /// Reports those that only the `struct` takes.
    pub(super) fn check_not_for_struct(&self, session: &Session) {
        if let Some(span) = self.no_serde {
            let error = Diagnostic::error(span, "`#[no_serde]` is about the whole register file");
            session.report(error.help("put it before the `struct`"));
        }
    }
}

fn add(brackets: &Group, docs: &mut Vec<String>, attributes: &mut Attributes) -> Result<()> {
    let mut inside: Vec<_> = brackets.stream().into_iter().collect();
    // A `$meta` from a `macro_rules!`.
    while let [TokenTree::Group(group)] = &inside[..]
        && group.delimiter() == Delimiter::None
    {
        inside = group.stream().into_iter().collect();
    }
    let name = inside.first().map(ToString::to_string).unwrap_or_default();
    match (name.as_str(), inside.get(1..).unwrap_or_default()) {
        ("doc", [equals, text]) if is_punct(equals, '=') && string(text).is_some() => {
            docs.extend(string(text));
        }
        ("allow", [TokenTree::Group(list)]) => {
            let list: Vec<_> = list.stream().into_iter().collect();
            for entry in list.split(|token| is_punct(token, ',')) {
                attributes.allowed.extend(lint(entry)?);
            }
        }
        ("no_serde", []) => attributes.no_serde = Some(Span::of(brackets.span())),
        _ => {
            let cfg = "a register file is the same in every build: use a mode, or put `cfg` on the whole macro call";
            return Diagnostic::error(
                Span::of(brackets.span()),
                "a register file does not take this attribute",
            )
            .help("it takes doc comments and `#[allow(lint_name)]`, and `#[no_serde]` on the `struct`")
            .prefer_help(name.starts_with("cfg").then_some(cfg))
            .fail();
        }
    }
    Ok(())
}

fn string(token: &TokenTree) -> Option<String> {
    let TokenTree::Literal(literal) = look_through(token) else { return None };
    syn::parse2::<syn::LitStr>(TokenTree::Literal(literal).into()).ok().map(|text| text.value())
}

/// One entry of an `allow`: a lint, or a reason.
fn lint(entry: &[TokenTree]) -> Result<Option<Lint>> {
    let Some(first) = entry.first() else { return Ok(None) };
    let name = look_through(first).to_string();
    match (entry, Lint::ALL.into_iter().find(|lint| lint.name() == name)) {
        ([_], Some(lint)) => Ok(Some(lint)),
        ([_, equals, text], _)
            if name == "reason" && is_punct(equals, '=') && string(text).is_some() =>
        {
            Ok(None)
        }
        ([_, extra, ..], Some(_)) => Diagnostic::error(
            Span::of(extra.span()),
            format!("expected `,`, found {}", shown(extra)),
        )
        .fail(),
        _ => Diagnostic::error(Span::of(first.span()), format!("unknown lint {}", shown(first)))
            .help(format!("the lints are {}", listed(Lint::ALL.map(Lint::name))))
            .prefer_help(did_you_mean(&name, Lint::ALL.map(Lint::name)))
            .fail(),
    }
}
