//! syn's expressions to ours.

use super::ast::{Arm, Case, Expr, ExprKind, Link, LinkKind, Match, Name};
use super::{from_syn, paste, tablegen, template};
use crate::diagnostics::{Diagnostic, Result, Span, did_you_mean, listed};
use proc_macro2::TokenTree;
use syn::spanned::Spanned;
use syn::{BinOp, Lit, Pat, RangeLimits, UnOp};

const METHODS: [&str; 8] =
    ["step_by", "rotate_left", "rev", "sub_reg", "min", "max", "bits", "masked"];

/// Parses one expression from tokens that have passed the guard, and are not empty.
pub(super) fn parse(tokens: &[TokenTree]) -> Result<Expr> {
    let end = tokens.last().map_or_else(proc_macro2::Span::call_site, TokenTree::span);
    lower(&syn::parse2(tokens.iter().cloned().collect()).map_err(|error| from_syn(error, end))?)
}

fn error_at(tokens: &impl Spanned, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Span::of(tokens.span()), message)
}

fn lower_all<'a>(exprs: impl IntoIterator<Item = &'a syn::Expr>) -> Result<Vec<Expr>> {
    exprs.into_iter().map(lower).collect()
}

pub(super) fn lower(mut expr: &syn::Expr) -> Result<Expr> {
    // Walks down the left edge without recursion, since a union may have a thousand terms.
    let mut outer = Vec::new();
    loop {
        let inner = match expr {
            syn::Expr::Binary(binary) => &binary.left,
            syn::Expr::Index(index) => &index.expr,
            syn::Expr::MethodCall(call) => &call.receiver,
            _ => break,
        };
        outer.push(expr);
        expr = inner;
    }
    let first = operand(expr)?;
    let mut end = None;
    let links = outer.into_iter().rev().map(|expr| link(expr, &mut end)).collect::<Result<_>>()?;
    Ok(match end {
        Some(end) => Expr { span: first.span.to(end), kind: ExprKind::Chain(first.into(), links) },
        None => first,
    })
}

/// The last step of `expr`. Sets `end` to where it ends.
fn link(expr: &syn::Expr, end: &mut Option<Span>) -> Result<Link> {
    let (kind, span, last) = match expr {
        syn::Expr::Binary(binary) => {
            let right = lower(&binary.right)?;
            let last = right.span;
            (LinkKind::Binary(operator(&binary.op)?, right), binary.op.span(), last)
        }
        syn::Expr::Index(index) => {
            let brackets = index.bracket_token.span.join();
            (LinkKind::Index(lower(&index.index)?), brackets, Span::of(brackets))
        }
        syn::Expr::MethodCall(call) => {
            (method(call)?, call.method.span(), Span::of(call.paren_token.span.close()))
        }
        other => return unsupported(other),
    };
    *end = Some(last);
    Ok(Link { kind, span: Span::of(span) })
}

fn operator(operator: &BinOp) -> Result<&'static str> {
    Ok(match operator {
        BinOp::Add(_) => "+",
        BinOp::Sub(_) => "-",
        BinOp::Mul(_) => "*",
        BinOp::Div(_) => "/",
        BinOp::Rem(_) => "%",
        BinOp::And(_) => "&&",
        BinOp::Or(_) => "||",
        BinOp::BitXor(_) => "^",
        BinOp::BitAnd(_) => "&",
        BinOp::BitOr(_) => "|",
        BinOp::Shl(_) => "<<",
        BinOp::Shr(_) => ">>",
        BinOp::Eq(_) => "==",
        BinOp::Lt(_) => "<",
        BinOp::Le(_) => "<=",
        BinOp::Ne(_) => "!=",
        BinOp::Ge(_) => ">=",
        BinOp::Gt(_) => ">",
        other => return unsupported(other),
    })
}

fn method(call: &syn::ExprMethodCall) -> Result<LinkKind> {
    let name = paste::as_written(&call.method.to_string());
    if !METHODS.contains(&name.as_str()) {
        return error_at(&call.method, format!("unknown method `{name}`"))
            .help(format!("the methods are {}", listed(METHODS)))
            .prefer_help(did_you_mean(&name, METHODS))
            .prefer_help(tablegen::operator_hint(&name))
            .fail();
    }
    let mut arguments = lower_all(&call.args)?;
    if name == "bits" && !arguments.is_empty() {
        return Ok(LinkKind::Bits(arguments));
    }
    Ok(match (name.as_str(), arguments.pop(), arguments.is_empty()) {
        ("rev", None, _) => LinkKind::Rev,
        ("step_by", Some(step), true) => LinkKind::StepBy(step),
        ("rotate_left", Some(count), true) => LinkKind::RotateLeft(count),
        ("sub_reg", Some(index), true) => LinkKind::SubReg(index),
        ("min", Some(other), true) => LinkKind::Min(other),
        ("max", Some(other), true) => LinkKind::Max(other),
        ("masked", Some(mask), true) => LinkKind::Masked(mask),
        _ => {
            let wanted = match name.as_str() {
                "rev" => "no argument",
                "bits" => "positions or ranges",
                _ => "one argument",
            };
            let message = format!("`{name}` takes {wanted}, but is given {}", call.args.len());
            return error_at(&call.method, message).fail();
        }
    })
}

fn operand(expr: &syn::Expr) -> Result<Expr> {
    let at = |span, kind| Ok(Expr { kind, span: Span::of(span) });
    match expr {
        syn::Expr::Group(group) => lower(&group.expr),
        syn::Expr::Paren(paren) => lower(&paren.expr),
        syn::Expr::Block(block) => block_value(&block.block),
        syn::Expr::Lit(literal) => at(literal.lit.span(), self::literal(&literal.lit)?),
        syn::Expr::Path(path) if path.path.is_ident("None") => at(path.span(), ExprKind::None),
        syn::Expr::Path(_) | syn::Expr::Field(_) => {
            let name = variable(expr)?;
            Ok(Expr { span: name.span, kind: ExprKind::Name(name) })
        }
        syn::Expr::Array(list) => {
            at(list.bracket_token.span.join(), ExprKind::List(lower_all(&list.elems)?))
        }
        syn::Expr::Tuple(list) => {
            at(list.paren_token.span.join(), ExprKind::List(lower_all(&list.elems)?))
        }
        syn::Expr::Unary(unary) => {
            let inner = Box::new(lower(&unary.expr)?);
            let span = Span::of(unary.op.span()).to(inner.span);
            match unary.op {
                UnOp::Neg(_) => Ok(Expr { span, kind: ExprKind::Negate(inner) }),
                UnOp::Not(_) => Ok(Expr { span, kind: ExprKind::Not(inner) }),
                _ => unsupported(&unary.op),
            }
        }
        syn::Expr::Range(range) => self::range(range),
        syn::Expr::If(first) => conditional(first),
        syn::Expr::Match(matched) => mode_match(matched),
        syn::Expr::Call(call) => self::call(call),
        syn::Expr::Assign(assign) => {
            error_at(&assign.eq_token, "expected an operator or `,`, found `=`")
                .help("compare with `==`")
                .fail()
        }
        other => unsupported(other),
    }
}

fn unsupported<T>(tokens: &impl Spanned) -> Result<T> {
    error_at(tokens, "this is not a value in a register file")
        .help("a value is an integer, a string, a list, a set of registers or `None`")
        .fail()
}

fn literal(literal: &Lit) -> Result<ExprKind> {
    match literal {
        Lit::Bool(value) => Ok(ExprKind::Bool(value.value)),
        Lit::Str(text) => {
            Ok(ExprKind::Template(template::parse(&text.value(), Span::of(text.span()))?))
        }
        Lit::Int(int) if !int.suffix().is_empty() => {
            error_at(int, format!("an integer here takes no suffix, but has `{}`", int.suffix()))
                .fail()
        }
        Lit::Int(int) => match int.base10_parse() {
            Ok(value) => Ok(ExprKind::Int(value)),
            Err(_) => int.base10_parse().map(ExprKind::Wide).map_err(|_| {
                let help = "integers have 64 bits and a sign; a bit pattern takes 128 as a number, \
                            and more as ranges of positions, such as `0..256`";
                error_at(int, "this integer is too large").help(help).into()
            }),
        },
        other => unsupported(other),
    }
}

/// A name, or a tuple's `first.asm` or `last.asm`.
fn variable(expr: &syn::Expr) -> Result<Name> {
    match expr {
        syn::Expr::Group(group) => variable(&group.expr),
        syn::Expr::Path(path) => match path.path.get_ident() {
            Some(ident) => Ok(paste::name(ident)),
            None => error_at(path, "a name in a register file has no `::`").fail(),
        },
        syn::Expr::Field(field) => match (&*field.base, &field.member) {
            (syn::Expr::Path(base), syn::Member::Named(member))
                if member == "asm"
                    && (base.path.is_ident("first") || base.path.is_ident("last")) =>
            {
                let segments = vec![format!("{}.asm", base.path.segments[0].ident).into()];
                Ok(Name { segments, span: Span::new(base.span(), member.span()) })
            }
            (_, member) => error_at(member, "unknown field")
                .help("the only fields are `first.asm` and `last.asm`; a method needs `()`")
                .fail(),
        },
        other => error_at(other, "expected a name").fail(),
    }
}

fn range(range: &syn::ExprRange) -> Result<Expr> {
    let end = |end: &Option<Box<syn::Expr>>| end.as_deref().map(|end| lower(end).map(Box::new));
    let start = end(&range.start).transpose()?;
    let end = end(&range.end).transpose()?;
    let span_of = |end: &Option<Box<Expr>>| {
        end.as_ref().map_or(Span::of(range.limits.span()), |end| end.span)
    };
    let span = span_of(&start).to(span_of(&end));
    let is_inclusive = matches!(range.limits, RangeLimits::Closed(_));
    Ok(Expr { span, kind: ExprKind::Range { start, end, is_inclusive } })
}

fn call(call: &syn::ExprCall) -> Result<Expr> {
    let function = variable(&call.func)?;
    let name = function.segments.join("~");
    if name != "interleave" {
        let as_method =
            METHODS.contains(&name.as_str()).then(|| format!("it is a method: `A.{name}(..)`"));
        return Diagnostic::error(function.span, format!("unknown function `{name}`"))
            .help("the only function is `interleave`")
            .prefer_help((name == "Some").then_some("write the value alone, with no `Some`"))
            .prefer_help(as_method)
            .prefer_help(tablegen::operator_hint(&name))
            .fail();
    }
    let span = function.span.to(Span::of(call.paren_token.span.close()));
    Ok(Expr { span, kind: ExprKind::Interleave(lower_all(&call.args)?) })
}

fn block_value(block: &syn::Block) -> Result<Expr> {
    match &block.stmts[..] {
        [syn::Stmt::Expr(value, None)] => lower(value),
        _ => Diagnostic::error(
            Span::of(block.brace_token.span.join()),
            "expected one value in these braces",
        )
        .help("a list is written in square brackets: `[a, b]`")
        .fail(),
    }
}

fn conditional(first: &syn::ExprIf) -> Result<Expr> {
    let mut branches = Vec::new();
    let mut branch = first;
    let otherwise = loop {
        branches.push((lower(&branch.cond)?, block_value(&branch.then_branch)?));
        match branch.else_branch.as_ref().map(|(_, rest)| &**rest) {
            Some(syn::Expr::If(next)) => branch = next,
            Some(otherwise) => break Box::new(lower(otherwise)?),
            None => {
                let error = error_at(&branch.if_token, "this `if` has no `else`");
                return error.help("add one; `else { None }` says that there is no value").fail();
            }
        }
    };
    Ok(Expr { span: Span::of(first.if_token.span), kind: ExprKind::If { branches, otherwise } })
}

fn mode_match(matched: &syn::ExprMatch) -> Result<Expr> {
    let mode = variable(&matched.expr).map_err(|_| {
        error_at(&matched.expr, "`match` takes the name of a mode")
            .help("choose by a number with `if`")
    })?;
    let arm = |arm: &syn::Arm| {
        let mut cases = Vec::new();
        add_cases(&arm.pat, &mut cases)?;
        Ok(Arm { cases, value: lower(&arm.body)?, span: Span::of(arm.pat.span()) })
    };
    let arms = matched.arms.iter().map(arm).collect::<Result<_>>()?;
    let span = Span::of(matched.match_token.span).to(mode.span);
    Ok(Expr { span, kind: ExprKind::Match(Match { mode, arms, checked: Default::default() }) })
}

fn add_cases(pattern: &Pat, cases: &mut Vec<Case>) -> Result<()> {
    match pattern {
        Pat::Or(or) => return or.cases.iter().try_for_each(|case| add_cases(case, cases)),
        Pat::Paren(paren) => return add_cases(&paren.pat, cases),
        Pat::Wild(_) => cases.push(Case::Range { start: None, end: None, is_inclusive: false }),
        Pat::Ident(name) => cases.push(Case::One(paste::name(&name.ident))),
        Pat::Range(range) => cases.push(Case::Range {
            start: range.start.as_deref().map(variable).transpose()?,
            end: range.end.as_deref().map(variable).transpose()?,
            is_inclusive: matches!(range.limits, RangeLimits::Closed(_)),
        }),
        other => {
            return error_at(other, "expected a value of the mode")
                .help("a pattern is a value's bare name, `A | B`, a range `A..=B`, or `_`; choose by a number with `if`")
                .fail();
        }
    }
    Ok(())
}
