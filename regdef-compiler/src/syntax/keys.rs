//! The bodies of items, which darling parses: `key = value, list(...), word`.

use super::ast::{Body, Expr, ExprKind, ItemKind, Name};
use super::{expressions, from_syn, guard, is_punct, look_through, paste, shown, tablegen};
use crate::diagnostics::{Diagnostic, Failure, Result, Session, Span, did_you_mean, listed};
use darling::FromMeta;
use darling::ast::NestedMeta;
use proc_macro2::{Delimiter, Group, TokenTree};
use syn::Meta;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;

/// Declares a struct for darling, and `KEYS`, the names of its own keys.
macro_rules! keys {
    ($name:ident { $($key:ident: $type:ty,)* $(..$shared:ident: $shared_type:ty)? }) => {
        #[derive(FromMeta)]
        pub(crate) struct $name {
            $(pub $key: $type,)*
            $(#[darling(flatten)] pub $shared: $shared_type,)?
        }

        impl $name {
            const KEYS: &[&str] = &[$(stringify!($key)),*];
        }
    };
}

keys!(IndexKeys { bits: Expr, offset: Expr, name: Option<Expr>, scalable: Option<Switch>, });

keys!(RegisterKeys {
    name: Option<Expr>,
    asm: Option<Expr>,
    also: Option<Expr>,
    encoding: Option<Expr>,
    dwarf: Option<Expr>,
    also_dwarf: Option<Expr>,
    cost: Option<Expr>,
    flags: Option<Names>,
});

keys!(RegKeys {
    bits: Option<Expr>,
    parts: Option<Parts>,
    aliases: Option<Expr>,
    constant: Option<Switch>,
    scalable: Option<Switch>,
    ..register: RegisterKeys
});

keys!(TupleKeys {
    of: Option<Expr>,
    size: Option<Expr>,
    stride: Option<Expr>,
    spacing: Option<Expr>,
    wrap: Option<Switch>,
    index: Option<Expr>,
    parts: Option<Parts>,
    prefix: Option<Expr>,
    distinct: Option<Switch>,
    ..register: RegisterKeys
});

keys!(ClassKeys {
    regs: Expr,
    order: Option<Expr>,
    types: Option<Names>,
    bits: Option<Expr>,
    spill_bits: Option<Expr>,
    align: Option<Expr>,
    copy_cost: Option<Expr>,
    priority: Option<Expr>,
    allocatable: Option<Switch>,
    flags: Option<Names>,
});

keys! {
    SetKeys { regs: Expr, }
}

keys!(RoleKeys {
    stack_pointer: Option<Expr>,
    frame_pointer: Option<Expr>,
    return_address: Option<Expr>,
    program_counter: Option<Expr>,
});

/// The keys of a tuple that is made of windows. A zipped one has `parts` in their place.
const WINDOW_KEYS: [&str; 6] = ["of", "size", "index", "stride", "spacing", "wrap"];

/// `word`, or `word = condition`.
pub(crate) struct Switch(pub Expr);

/// `key(a, b)`
pub(crate) struct Names(pub Vec<Expr>);

/// `parts(index = value, ...)`, in the order written.
pub(crate) struct Parts(pub Vec<(Name, Expr)>);

fn keys_of(kind: ItemKind) -> Vec<&'static str> {
    match kind {
        ItemKind::Flags | ItemKind::Mode => Vec::new(),
        ItemKind::Index => IndexKeys::KEYS.into(),
        ItemKind::Reg => [RegKeys::KEYS, RegisterKeys::KEYS].concat(),
        ItemKind::Tuple => [TupleKeys::KEYS, RegisterKeys::KEYS].concat(),
        ItemKind::Class => ClassKeys::KEYS.into(),
        ItemKind::Set => SetKeys::KEYS.into(),
        ItemKind::Roles => RoleKeys::KEYS.into(),
    }
}

/// How a key is written, for messages.
fn example(key: &str) -> &'static str {
    match key {
        "parts" => "(lo = A, hi = B)",
        "types" => "(i32, f32)",
        "flags" => "(A, B)",
        "regs" | "of" | "order" | "aliases" => " = R[0..8]",
        "index" => " = sub",
        "name" | "asm" | "also" | "prefix" => " = \"r\"",
        "offset" => " = 0",
        _ if RoleKeys::KEYS.contains(&key) => " = R13",
        "bits" | "spill_bits" | "align" => " = 32",
        "scalable" | "constant" | "wrap" | "distinct" | "allocatable" => " = true",
        _ => " = 2",
    }
}

/// Parses the body of an item that has keys. Reports every mistake, and then gives `None`.
pub(super) fn parse(
    kind: ItemKind,
    name: &Name,
    braces: &Group,
    session: &Session,
) -> Option<Body> {
    let tokens: Vec<_> = braces.stream().into_iter().collect();
    let (mut given, mut metas, mut is_whole) = (Vec::new(), Vec::new(), true);
    for entry in tokens.split(|token| is_punct(token, ',')).filter(|entry| !entry.is_empty()) {
        let meta = check_key(kind, entry, &mut given).and_then(|()| parse_entry(entry));
        match session.check(meta) {
            Some(meta) => metas.push(NestedMeta::Meta(meta)),
            None => is_whole = false,
        }
    }
    // After a mistake, a key that seems to be missing may be the one that was meant.
    is_whole = is_whole && session.check(check_combination(kind, name, &given)).is_some();
    let body = match kind {
        ItemKind::Flags | ItemKind::Mode => return None,
        ItemKind::Index => FromMeta::from_list(&metas).map(Body::Index),
        ItemKind::Reg => FromMeta::from_list(&metas).map(Body::Reg),
        ItemKind::Tuple => FromMeta::from_list(&metas).map(Body::Tuple),
        ItemKind::Class => FromMeta::from_list(&metas).map(Body::Class),
        ItemKind::Set => FromMeta::from_list(&metas).map(Body::Set),
        ItemKind::Roles => FromMeta::from_list(&metas).map(Body::Roles),
    };
    let report = |errors: darling::Error| {
        // Those without a span are missing keys, which `check_combination` says better.
        for error in errors.flatten().into_iter().filter(darling::Error::has_span) {
            session.report(from_darling(error));
        }
    };
    body.map_err(report).ok().filter(|_| is_whole)
}

/// Checks that `entry` starts with a key that the item has, and has not been `given` yet.
fn check_key(kind: ItemKind, entry: &[TokenTree], given: &mut Vec<(String, Span)>) -> Result<()> {
    let span = Span::of(entry[0].span());
    let TokenTree::Ident(key) = look_through(&entry[0]) else {
        let doc = is_punct(&entry[0], '#')
            .then_some("a doc comment goes before the item; here, use `//`");
        let message = format!("expected a key, found {}", shown(&entry[0]));
        return Diagnostic::error(span, message).prefer_help(doc).fail();
    };
    let (key, known) = (paste::as_written(&key.to_string()), keys_of(kind));
    if !known.contains(&key.as_str()) {
        let after_let = entry.get(1).filter(|_| key == "let").map(ToString::to_string);
        return Diagnostic::error(span, format!("`{}` has no key `{key}`", kind.keyword()))
            .help(format!("its keys are {}", listed(&known)))
            .prefer_help(did_you_mean(&key, known))
            .prefer_help(key_hint(kind, &key, entry.len() == 1))
            .prefer_help(tablegen::key_hint(&key))
            .prefer_help(after_let.and_then(|field| tablegen::key_hint(&field)))
            .fail();
    }
    if let Some((_, first)) = given.iter().find(|(earlier, _)| *earlier == key) {
        let error = Diagnostic::error(span, format!("the key `{key}` is given twice"));
        return error.related(*first, format!("`{key}` is first given here")).fail();
    }
    given.push((key.clone(), span));
    match entry.get(1) {
        None => Ok(()),
        Some(TokenTree::Group(list)) if list.delimiter() == Delimiter::Parenthesis => Ok(()),
        Some(equals) if is_punct(equals, '=') => Ok(()),
        Some(other) => {
            let expected = if example(&key).starts_with('(') { "`(`" } else { "`=` or `,`" };
            let message = format!("expected {expected} after `{key}`, found {}", shown(other));
            let error = Diagnostic::error(Span::of(other.span()), message);
            error.help(format!("write `{key}{}`", example(&key))).fail()
        }
    }
}

/// Help for a key that is unknown, but no slip of the finger.
fn key_hint(kind: ItemKind, key: &str, is_word: bool) -> Option<&'static str> {
    match (kind, key) {
        (ItemKind::Index | ItemKind::Reg | ItemKind::Class, "size" | "width") => {
            Some("did you mean `bits`?")
        }
        (ItemKind::Class, "encoding") => {
            Some("an encoding belongs to a register; make it a `match` on a mode if it varies")
        }
        (ItemKind::Class | ItemKind::Set, _) if is_word && key.starts_with(char::is_uppercase) => {
            Some("list registers in brackets: `regs = [A, B]`")
        }
        _ => None,
    }
}

fn parse_entry(entry: &[TokenTree]) -> Result<Meta> {
    guard::check_expression(entry)?;
    let tokens = [look_through(&entry[0])].into_iter().chain(entry[1..].iter().cloned());
    syn::parse2(tokens.collect()).map_err(|error| from_syn(error, entry[entry.len() - 1].span()))
}

/// Checks that the keys that an item needs are `given`, and none that exclude each other.
fn check_combination(kind: ItemKind, name: &Name, given: &[(String, Span)]) -> Result<()> {
    let find = |wanted: &str| given.iter().find(|(key, _)| key == wanted).map(|(_, span)| *span);
    let required: &[&str] = match (kind, find("parts")) {
        (ItemKind::Index, _) => &["bits", "offset"],
        (ItemKind::Reg, None) => &["bits"],
        (ItemKind::Tuple, None) => &WINDOW_KEYS[..3],
        (ItemKind::Tuple, Some(parts)) => {
            let Some((key, span)) =
                given.iter().find(|(key, _)| WINDOW_KEYS.contains(&key.as_str()))
            else {
                return Ok(());
            };
            return Diagnostic::error(*span, format!("a tuple with `parts` takes no `{key}`"))
                .help("a tuple either zips the sets in `parts`, or takes windows with `of`, `size` and `index`")
                .related(parts, "`parts` is given here")
                .fail();
        }
        (ItemKind::Class | ItemKind::Set, _) => &["regs"],
        _ => &[],
    };
    let missing: Vec<_> = required.iter().filter(|key| find(key).is_none()).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let examples: Vec<_> = missing.iter().map(|key| format!("{key}{}", example(key))).collect();
    let or_parts = if kind == ItemKind::Reg { ", or give it `parts(..)`" } else { "" };
    Diagnostic::error(name.span, format!("this `{}` needs {}", kind.keyword(), listed(&missing)))
        .help(format!("add for example `{}`{or_parts}", examples.join(", ")))
        .fail()
}

/// darling's errors are a span and a text, so the help travels as the text's second line.
fn to_darling<T>(result: Result<T>) -> darling::Result<T> {
    result.map_err(|failure| match failure {
        Failure::New(error) => darling::Error::custom(&error).with_span(&error.span.first),
        Failure::Reported => darling::Error::custom("already reported"),
    })
}

fn from_darling(error: darling::Error) -> Diagnostic {
    let error = syn::Error::from(error);
    let (span, text) = (Span::of(error.span()), error.to_string());
    match text.rsplit_once("\nhelp: ") {
        Some((message, help)) => Diagnostic::error(span, message).help(help),
        None => Diagnostic::error(span, text),
    }
}

fn wrong_form<T>(meta: &Meta, wanted: &str) -> Result<T> {
    let key = meta.path().get_ident().map(ToString::to_string).unwrap_or_default();
    Diagnostic::error(Span::of(meta.path().span()), format!("`{key}` takes {wanted}"))
        .help(format!("write `{key}{}`", example(&key)))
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
