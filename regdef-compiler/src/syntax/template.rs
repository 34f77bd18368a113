//! String templates: `"s[{first}:{last}]"`.

use super::ast::{Expr, Format, Piece};
use super::{expressions, guard, paste};
use crate::diagnostics::{Diagnostic, Failure, Result, Span};
use crate::limits;
use crate::session::Session;
use proc_macro2::{Group, TokenStream, TokenTree};

pub(super) fn parse(text: &str, span: Span) -> Result<Vec<Piece>> {
    limits::STRING_BYTES.check(text.len(), span)?;
    let mut pieces = Vec::new();
    let mut plain = String::new();
    let mut rest = text;
    while let Some(at) = rest.find(['{', '}']) {
        plain.push_str(&rest[..at]);
        rest = &rest[at..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            plain.push_str(&rest[..1]);
            rest = &rest[2..];
        } else if rest.starts_with('}') {
            let error = Diagnostic::error(span, "this string has a `}` that closes nothing");
            return error.help("write `}}` for a plain `}`").fail();
        } else {
            let end = closing_brace(rest, span)?;
            pieces.push(Piece::Text(std::mem::take(&mut plain)));
            pieces.push(placeholder(&rest[1..end], span)?);
            rest = &rest[end + 1..];
        }
    }
    pieces.push(Piece::Text(plain + rest));
    Ok(pieces)
}

/// Where the brace that `text` starts with is closed.
fn closing_brace(text: &str, span: Span) -> Result<usize> {
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'{' => depth += 1,
            b'}' if depth == 1 => return Ok(at),
            b'}' => depth -= 1,
            _ => {}
        }
        // A string in a placeholder is a template again, and each such level is several in syn.
        limits::NESTING.check(8 * depth, span)?;
    }
    Diagnostic::error(span, "this string has a `{` that is never closed")
        .help("write `{{` for a plain `{`")
        .fail()
}

fn placeholder(inside: &str, span: Span) -> Result<Piece> {
    let (source, format) = match inside.rsplit_once(':') {
        Some((source, spec)) if !spec.contains(['"', '}']) => (source, Some(format(spec, span)?)),
        _ => (inside, None),
    };
    let value = expression(source, span).map_err(|failure| match failure {
        Failure::New(mut error) => {
            error.message = format!("in `{{{inside}}}`: {}", error.message);
            Failure::New(error)
        }
        Failure::Reported => failure,
    })?;
    Ok(Piece::Value(value, format))
}

fn expression(source: &str, span: Span) -> Result<Expr> {
    let not_an_expression = || {
        Diagnostic::error(span, "expected a variable or an expression")
            .help("as in `{n}` or `{n + 8}`; write `{{` and `}}` for plain braces")
    };
    let tokens: TokenStream = source.parse().map_err(|_| not_an_expression())?;
    let tokens = located(tokens, span, 0)?;
    let pastes = Session::default();
    let tokens: Vec<_> = paste::replace(tokens, &pastes).into_iter().collect();
    if tokens.is_empty() || pastes.has_errors() {
        return not_an_expression().fail();
    }
    guard::check_expression(&tokens)?;
    expressions::parse(&tokens)
}

/// `tokens`, all placed at the string that they came from.
fn located(tokens: TokenStream, span: Span, depth: usize) -> Result<TokenStream> {
    limits::NESTING.check(8 * depth, span)?;
    let locate = |mut token| {
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), located(group.stream(), span, depth + 1)?).into();
        }
        token.set_span(span.first);
        Ok(token)
    };
    tokens.into_iter().map(locate).collect()
}

fn format(spec: &str, span: Span) -> Result<Format> {
    let radix = spec.chars().last().filter(|last| matches!(last, 'b' | 'o' | 'x' | 'X'));
    let padding = &spec[..spec.len() - usize::from(radix.is_some())];
    match padding.parse::<u8>() {
        Ok(digits) if padding.starts_with('0') => Ok(Format { digits: digits.into(), radix }),
        _ if padding.is_empty() => Ok(Format { digits: 0, radix }),
        _ => Diagnostic::error(span, format!("unknown format `:{spec}`"))
            .help("a number can be padded with zeros and written in base `b`, `o`, `x` or `X`, as in `{n:02x}`")
            .fail(),
    }
}
