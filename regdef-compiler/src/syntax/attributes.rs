//! Doc comments, `#[allow]`, and the attributes of the `struct`.

use super::ast::{Attributes, Spanned};
use super::{guard, is_punct};
use crate::diagnostics::{Diagnostic, Lint, Result, Span, did_you_mean, listed};
use crate::session::Session;
use darling::FromMeta;
use darling::ast::NestedMeta;
use darling::util::{PathList, path_to_string};
use proc_macro2::{Group, TokenTree};
use quote::ToTokens;
use syn::Path;
use syn::spanned::Spanned as _;

/// What may stand in `#[..]`.
#[derive(FromMeta)]
#[darling(rename_all = "snake_case")]
enum Attribute {
    Doc(String),
    Allow(Allow),
    Derive(PathList),
    NonExhaustive,
    Extensible,
    NoSerde,
}

#[derive(FromMeta)]
struct Allow {
    #[darling(rename = "reason")]
    _reason: Option<String>,
    #[darling(flatten)]
    lints: PathList,
}

/// How each of those is written, for messages.
const EXAMPLES: [(&str, &str); 6] = [
    ("doc", " = \"text\""),
    ("allow", "(lint_name, reason = \"text\")"),
    ("derive", "(Trait, path::Trait)"),
    ("non_exhaustive", ""),
    ("extensible", ""),
    ("no_serde", ""),
];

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
            let span = Span::of(group.span());
            match session.check(parse(group)) {
                Some(Attribute::Doc(line)) => docs.push(line),
                Some(Attribute::Allow(Allow { lints, .. })) => {
                    attributes
                        .allowed
                        .extend(lints.iter().filter_map(|path| session.check(lint(path))));
                }
                Some(Attribute::Derive(paths)) => {
                    let derives =
                        attributes.derives.get_or_insert(Spanned { value: Vec::new(), span });
                    let new = paths
                        .iter()
                        .filter(|path| session.check(is_new_derive(path)) == Some(true));
                    derives.value.extend(new.map(ToTokens::to_token_stream));
                }
                Some(Attribute::NonExhaustive) => attributes.non_exhaustive = Some(span),
                Some(Attribute::Extensible) => attributes.extensible = Some(span),
                Some(Attribute::NoSerde) => attributes.no_serde = Some(span),
                None => {}
            }
        }
    }
}

/// Reports those that only the `struct` takes.
pub(super) fn check_not_for_struct(attributes: &Attributes, session: &Session) {
    let Attributes { docs: _, allowed: _, no_serde, extensible, non_exhaustive, derives } =
        attributes;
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

fn parse(brackets: &Group) -> Result<Attribute> {
    guard::check_attribute(brackets.stream(), 0)?;
    let whole = Span::of(brackets.span());
    let Ok(meta) = syn::parse2::<syn::Meta>(brackets.stream()) else { return unknown(whole, "") };
    let name = path_to_string(meta.path());
    let Some((_, example)) = EXAMPLES.iter().find(|(known, _)| *known == name) else {
        return unknown(whole, &name);
    };
    Attribute::from_list(&[NestedMeta::Meta(meta)]).or_else(|errors| {
        let first = errors.flatten().into_iter().find(darling::Error::has_span);
        let span = first.as_ref().map_or(whole, |error| Span::of(error.span()));
        // syn says what it expected. darling's own messages speak of Rust's syntax tree.
        let expected =
            first.map(|error| error.to_string()).filter(|text| text.starts_with("expected"));
        let cause = expected.and_then(|text| Some(format!(": {}", text.split(" at ").next()?)));
        Diagnostic::error(span, format!("this `{name}` is malformed{}", cause.unwrap_or_default()))
            .help(format!("write `#[{name}{example}]`"))
            .fail()
    })
}

fn unknown<T>(span: Span, name: &str) -> Result<T> {
    let cfg = "a register file is the same in every build: use a mode, or put `cfg` on the whole macro call";
    let help = "it takes doc comments and `#[allow(lint_name)]`; the `struct` also takes \
                `#[derive(..)]`, `#[non_exhaustive]`, `#[extensible]` and `#[no_serde]`";
    Diagnostic::error(span, "a register file does not take this attribute")
        .help(help)
        .prefer_help(did_you_mean(name, EXAMPLES.map(|(known, _)| known)))
        .prefer_help(name.starts_with("cfg").then_some(cfg))
        .fail()
}

/// Whether deriving `path` asks for something that the enums lack.
fn is_new_derive(path: &Path) -> Result<bool> {
    let Some(last) = path.segments.last() else { return Ok(false) };
    if last.ident == "Default" {
        return Diagnostic::error(Span::of(last.span()), "no register or class is the default")
            .help("write `impl Default for Reg` beside the block")
            .fail();
    }
    Ok(!IMPLEMENTED.iter().any(|name| last.ident == name))
}

fn lint(path: &Path) -> Result<Lint> {
    let name = path_to_string(path);
    Lint::ALL.into_iter().find(|lint| lint.name() == name).ok_or_else(|| {
        Diagnostic::error(Span::of(path.span()), format!("unknown lint `{name}`"))
            .help(format!("the lints are {}", listed(Lint::ALL.map(Lint::name))))
            .prefer_help(did_you_mean(&name, Lint::ALL.map(Lint::name)))
            .into()
    })
}
