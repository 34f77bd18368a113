//! Doc comments, `#[allow]`, and the attributes of the `struct`.

use super::ast::{Attributes, Spanned};
use super::{is_punct, look_through, shown};
use crate::diagnostics::{Diagnostic, Lint, Result, Span, did_you_mean, listed};
use crate::session::Session;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

/// The traits that every generated enum has, so that deriving them asks for nothing.
const IMPLEMENTED: [&str; 8] =
    ["Clone", "Copy", "Debug", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash"];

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
        let Self { docs: _, allowed: _, no_serde, extensible, non_exhaustive, derives } = self;
        for (name, span) in [
            ("no_serde", *no_serde),
            ("extensible", *extensible),
            ("non_exhaustive", *non_exhaustive),
            ("derive(..)", derives.as_ref().map(|derives| derives.span)),
        ] {
            let Some(span) = span else { continue };
            let message = format!("`#[{name}]` is about the whole register file");
            session.report(Diagnostic::error(span, message).help("put it before the `struct`"));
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
    let span = Span::of(brackets.span());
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
        ("no_serde", []) => attributes.no_serde = Some(span),
        ("extensible", []) => attributes.extensible = Some(span),
        ("non_exhaustive", []) => attributes.non_exhaustive = Some(span),
        ("derive", [TokenTree::Group(list)]) => {
            let derives = attributes.derives.get_or_insert(Spanned { value: Vec::new(), span });
            let list: Vec<_> = list.stream().into_iter().collect();
            for path in list.split(|token| is_punct(token, ',')) {
                derives.value.extend(derive(path)?);
            }
        }
        _ => {
            let cfg = "a register file is the same in every build: use a mode, or put `cfg` on the whole macro call";
            let help = "it takes doc comments and `#[allow(lint_name)]`; the `struct` also takes \
                        `#[derive(..)]`, `#[non_exhaustive]`, `#[extensible]` and `#[no_serde]`";
            return Diagnostic::error(span, "a register file does not take this attribute")
                .help(help)
                .prefer_help(name.starts_with("cfg").then_some(cfg))
                .fail();
        }
    }
    Ok(())
}

/// One entry of a `derive`, unless it asks for nothing new.
fn derive(path: &[TokenTree]) -> Result<Option<TokenStream>> {
    let Some(last) = path.last() else { return Ok(None) };
    let name = look_through(last).to_string();
    if name == "Default" {
        return Diagnostic::error(Span::of(last.span()), "no register or class is the default")
            .help("write `impl Default for Reg` beside the block")
            .fail();
    }
    Ok((!IMPLEMENTED.contains(&name.as_str())).then(|| path.iter().cloned().collect()))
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
