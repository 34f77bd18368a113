//! Parses `data Reg::name: Type { set => value, .. }`.
//!
//! The type and the values are the user's own Rust. They stay tokens, for rustc to check.

use super::ast::{
    Attributes, Body, DataArm, DataBody, Expr, ExprKind, Holder, Item, ItemKind, Rust,
};
use super::tokens::{braces, expected, expression, is_word, name, take};
use super::{is_punct, paste, template};
use crate::diagnostics::{Diagnostic, Result, Span};
use crate::session::Session;
use proc_macro2::{Spacing, TokenTree};

const EXAMPLE: &str = "write `data Reg::number: u8 { R => n, _ => 0 }`, or likewise `Class::`";

/// Takes the item off `rest`.
pub(super) fn parse(
    attributes: Attributes,
    rest: &mut &[TokenTree],
    session: &Session,
) -> Result<Item> {
    let keyword = take(rest, "an item", None)?;
    let holder = take_holder(&keyword, rest)?;
    let token = take(rest, "a name", Some(&keyword))?;
    let name = name(&token)?;
    let Some(end) = rest.iter().position(|token| braces(token).is_some() || is_punct(token, ';'))
    else {
        return Diagnostic::error(name.span, "this `data` has no values").help(EXAMPLE).fail();
    };
    let value_type = match &rest[..end] {
        [] => None,
        [colon, written @ ..] if is_punct(colon, ':') && !written.is_empty() => {
            Some(written.iter().cloned().collect())
        }
        [other, ..] => return expected("`: Type` or `{`", other).help(EXAMPLE).fail(),
    };
    let body = braces(&rest[end]).ok_or_else(|| expected("`{`", &rest[end]).help(EXAMPLE))?;
    *rest = &rest[end + 1..];
    let arms = session.check(arms(&body.stream().into_iter().collect::<Vec<_>>(), session));
    let body = arms.map(|arms| Body::Data(DataBody { holder, value_type, arms }));
    Ok(Item { attributes, kind: ItemKind::Data, name, family: None, has_name_key: false, body })
}

/// Takes `Reg::` or `Class::`.
fn take_holder(keyword: &TokenTree, rest: &mut &[TokenTree]) -> Result<Holder> {
    let word = take(rest, "`Reg::` or `Class::`", Some(keyword))?;
    let holder = [("Reg", Holder::Reg), ("Class", Holder::Class)].into_iter();
    match (holder.clone().find(|(name, _)| is_word(&word, name)), *rest) {
        (Some((_, holder)), [one, two, after @ ..]) if is_punct(one, ':') && is_punct(two, ':') => {
            *rest = after;
            Ok(holder)
        }
        _ => expected("`Reg::` or `Class::`", &word).help(EXAMPLE).fail(),
    }
}

/// The position of the first `=>` in `tokens`.
fn find_arrow(tokens: &[TokenTree]) -> Option<usize> {
    tokens.windows(2).position(|pair| {
        matches!(&pair[0], TokenTree::Punct(it) if it.as_char() == '=' && it.spacing() == Spacing::Joint)
            && is_punct(&pair[1], '>')
    })
}

fn arms(mut rest: &[TokenTree], session: &Session) -> Result<Vec<DataArm>> {
    let mut arms = Vec::new();
    while let Some(first) = rest.first() {
        let arrow = find_arrow(rest).filter(|arrow| *arrow > 0);
        let Some(arrow) = arrow else {
            return expected("`keys => value`", first).help(EXAMPLE).fail();
        };
        let written = &rest[..arrow];
        let is_wildcard = matches!(written, [only] if is_word(only, "_"));
        let arrow_token = &rest[arrow];
        rest = &rest[arrow + 2..];
        let value = take_value(arrow_token, &mut rest)?;
        arms.push(DataArm {
            keys: (!is_wildcard).then(|| expression(written, first, session)),
            keys_span: Span::new(first.span(), written[arrow - 1].span()),
            value: rust(value)?,
        });
    }
    Ok(arms)
}

/// Takes the value that follows `arrow`, and its comma. A value may have commas of its own, as in
/// `f::<A, B>()`, but keys have none. So it ends at the last before the next arrow.
fn take_value<'a>(arrow: &TokenTree, rest: &mut &'a [TokenTree]) -> Result<&'a [TokenTree]> {
    let tokens = *rest;
    let comma_before = |end: usize| tokens[..end].iter().rposition(|token| is_punct(token, ','));
    let (value, after) = match find_arrow(tokens).map(|next| (next, comma_before(next))) {
        Some((_, Some(comma))) => (&tokens[..comma], &tokens[comma + 1..]),
        Some((_, None)) if braces(&tokens[0]).is_some() => tokens.split_at(1),
        Some((next, None)) => {
            let span = Span::of(tokens[next.saturating_sub(1)].span());
            return Diagnostic::error(span, "expected `,` before this arm").fail();
        }
        None => match tokens {
            [value @ .., comma] if is_punct(comma, ',') => (value, &[][..]),
            _ => (tokens, &[][..]),
        },
    };
    if value.is_empty() {
        return Diagnostic::error(Span::of(arrow.span()), "a value is missing here").fail();
    }
    *rest = after;
    Ok(value)
}

/// Marks where in `tokens` a variable of the block may stand.
fn rust(tokens: &[TokenTree]) -> Result<Vec<Rust>> {
    let piece = |(at, token): (usize, &TokenTree)| {
        Ok(match token {
            TokenTree::Group(group) => Rust::Group {
                delimiter: group.delimiter(),
                span: group.span(),
                inside: rust(&group.stream().into_iter().collect::<Vec<_>>())?,
            },
            TokenTree::Ident(ident) => identifier(ident, &tokens[..at], &tokens[at + 1..]),
            TokenTree::Literal(literal) if literal.to_string().contains(['{', '}']) => {
                match syn::parse2::<syn::LitStr>(token.clone().into()) {
                    Ok(text) => {
                        let span = Span::of(token.span());
                        let kind = ExprKind::Template(template::parse(&text.value(), span)?);
                        Rust::Template(Expr { kind, span })
                    }
                    Err(_) => Rust::Plain(token.clone()),
                }
            }
            _ => Rust::Plain(token.clone()),
        })
    };
    tokens.iter().enumerate().map(piece).collect()
}

/// What `ident` is, by the tokens `before` and `after` it.
fn identifier(ident: &proc_macro2::Ident, before: &[TokenTree], after: &[TokenTree]) -> Rust {
    let is = |token: Option<&TokenTree>, wanted| token.is_some_and(|token| is_punct(token, wanted));
    let back = |steps: usize| before.len().checked_sub(steps).map(|at| &before[at]);
    let name = paste::name(ident);
    let token = TokenTree::from(ident.clone());
    let is_member = is(back(1), '.') && !is(back(2), '.') || is(back(1), '\'');
    let is_label = is(after.first(), ':') && !is(after.get(1), ':');
    let is_macro = is(after.first(), '!') && !is(after.get(1), '=');
    let is_called = matches!(after.first(), Some(TokenTree::Group(group)) if group.delimiter() == proc_macro2::Delimiter::Parenthesis);
    let is_in_path = is(back(1), ':') && is(back(2), ':') || is(after.first(), ':');
    match () {
        () if name.segments.len() > 1 => Rust::Identifier(name, token),
        () if is_member || is_label => Rust::Plain(token),
        () if is_in_path || is_called || is_macro => Rust::Identifier(name, token),
        () => Rust::Value(name, token),
    }
}
