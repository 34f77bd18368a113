//! The `struct` of a block, and the file that it extends.

use super::ast::{Argument, Attributes, Base, Header, Spanned};
use super::tokens::{expected, expression, is_word, name, take, take_word};
use super::{attributes, is_punct};
use crate::diagnostics::{Diagnostic, Result, Span};
use crate::names::Namespace;
use crate::session::Session;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::rc::Rc;

/// Takes the `struct` off `rest`.
pub(super) fn parse(
    attributes: Attributes,
    rest: &mut &[TokenTree],
    session: &Session,
) -> Result<Header> {
    let visibility = visibility(rest);
    *rest = &rest[visibility.len()..];
    let keyword = take(rest, "`struct`", visibility.last())?;
    if !is_word(&keyword, "struct") {
        let help = "only the `struct` has a visibility, and the generated items share it";
        return expected("`struct`", &keyword).help(help).fail();
    }
    let visibility: TokenStream = visibility.iter().cloned().collect();
    syn::parse2::<syn::Visibility>(visibility.clone())
        .map_err(|error| super::from_syn(error, keyword.span()))?;
    let token = take(rest, "a name", Some(&keyword))?;
    let name = name(&token)?;
    let span = name.span;
    let name = Rc::<str>::from(name.segments.concat());
    Namespace::Type.check(&name, span)?;
    let mut next = take(rest, "`;`", Some(&token))?;
    let mut base = None;
    if is_punct(&next, ':') {
        base = Some(Rc::new(self::base(&next, rest, session)?));
        next = take(rest, "`;`", Some(&next))?;
    }
    if !is_punct(&next, ';') {
        let help = format!("write `struct {name};`, and the items after it");
        return expected("`;`", &next).help(help).fail();
    }
    Ok(Header { attributes, visibility, name, span, base })
}

/// The `struct` that `tokens` start with, for a block that is too deep to look into.
pub(super) fn alone(tokens: TokenStream) -> Option<Header> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut rest = &tokens[..];
    let session = Session::default();
    let attributes = attributes::take(&mut rest, &session);
    parse(attributes, &mut rest, &session).ok()
}

/// The path after `struct Name:`, if that is well formed.
pub(super) fn base_path(tokens: &TokenStream) -> Option<TokenStream> {
    let mut tokens = tokens.clone().into_iter().skip_while(|token| !is_word(token, "struct"));
    let colon = tokens.nth(2).filter(|colon| is_punct(colon, ':'))?;
    let tokens: Vec<_> = tokens.take_while(|token| !is_punct(token, ';')).collect();
    take_path(&colon, &mut &tokens[..]).ok().map(|path| path.value)
}

/// Takes `path::Base(param = value, ..)`, which follows `colon`, off `rest`.
fn base(colon: &TokenTree, rest: &mut &[TokenTree], session: &Session) -> Result<Base> {
    let Spanned { value: path, span } = take_path(colon, rest)?;
    let mut arguments = Vec::new();
    if let [TokenTree::Group(list), after @ ..] = rest
        && list.delimiter() == Delimiter::Parenthesis
    {
        let tokens: Vec<_> = list.stream().into_iter().collect();
        for entry in tokens.split(|token| is_punct(token, ',')).filter(|entry| !entry.is_empty()) {
            arguments.extend(session.check(argument(entry, session)));
        }
        *rest = after;
    }
    Ok(Base { path, span, arguments })
}

/// Takes names joined by `::`. A `$path` from a `macro_rules!` is an invisible group.
fn take_path(colon: &TokenTree, rest: &mut &[TokenTree]) -> Result<Spanned<TokenStream>> {
    let mut path: Vec<TokenTree> = Vec::new();
    while let [token, after @ ..] = rest {
        let is_due = path.last().is_none_or(|last| is_punct(last, ':'));
        match token {
            TokenTree::Group(group) if is_due && group.delimiter() == Delimiter::None => {
                path.extend(group.stream());
            }
            TokenTree::Ident(_) if is_due => path.push(token.clone()),
            _ if is_punct(token, ':') => path.push(token.clone()),
            _ => break,
        }
        *rest = after;
    }
    let shape = path.iter().map(|token| match token {
        TokenTree::Ident(_) => 'a',
        _ if is_punct(token, ':') => ':',
        _ => '?',
    });
    let shape: String = shape.collect();
    if shape.strip_prefix("::").unwrap_or(&shape).split("::").any(|segment| segment != "a") {
        let span = Span::of(path.last().unwrap_or(colon).span());
        return Diagnostic::error(span, "expected the path of a register file to extend")
            .help("as in `struct Mine: regdef_targets::arm::Arm;`")
            .fail();
    }
    let span = Span::new(path[0].span(), path[path.len() - 1].span());
    Ok(Spanned { value: path.into_iter().collect(), span })
}

fn argument(mut entry: &[TokenTree], session: &Session) -> Result<Argument> {
    let first = take(&mut entry, "a parameter", None)?;
    let name = name(&first)?;
    let equals = take_word(&mut entry, "=", &first)?;
    Ok(Argument {
        name: Spanned { value: name.segments.join("~").into(), span: name.span },
        value: expression(entry, &equals, session),
    })
}

/// The visibility that `tokens` start with. A `$vis` from a `macro_rules!` is an invisible group.
pub(super) fn visibility(tokens: &[TokenTree]) -> &[TokenTree] {
    let is_group = |token: &TokenTree, delimiter| matches!(token, TokenTree::Group(group) if group.delimiter() == delimiter);
    match tokens {
        [first, scope, ..] if is_word(first, "pub") && is_group(scope, Delimiter::Parenthesis) => {
            &tokens[..2]
        }
        [first, ..] if is_word(first, "pub") || is_group(first, Delimiter::None) => &tokens[..1],
        _ => &[],
    }
}
