//! The outline of a block: its `struct`, items, loops and variables.
//!
//! After a mistake, parsing resumes behind the next `;` or `{ .. }`.

use super::ast::{
    Attributes, Block, Body, Branch, Expr, ExprKind, Header, Item, ItemKind, Name, Pattern,
    Spanned, Statement,
};
use super::header::{self, visibility};
use super::tokens::{braces, expected, expression, is_word, name, take, take_word};
use super::{attributes, bodies, data, is_punct, look_through, paste, shown, tablegen};
use crate::diagnostics::{Diagnostic, Result, Span, did_you_mean, listed};
use crate::session::Session;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use std::rc::Rc;

/// The keywords that start no item.
const OTHER_KEYWORDS: [&str; 4] = ["let", "param", "for", "if"];

pub(super) fn parse_block(tokens: TokenStream, session: &Session) -> Block {
    let mut parser = Parser { session, header: None, is_incomplete: false };
    let statements = parser.statements(tokens, true);
    if parser.header.is_none() && !parser.is_incomplete {
        let error = Diagnostic::error(
            Span::of(proc_macro2::Span::call_site()),
            "this register file has no name",
        );
        session.report(error.help("start the block with `pub struct MyMachine;`"));
    }
    Block { header: parser.header, statements, is_incomplete: parser.is_incomplete }
}

struct Parser<'a> {
    session: &'a Session,
    header: Option<Header>,
    is_incomplete: bool,
}

impl Parser<'_> {
    fn statements(&mut self, tokens: TokenStream, is_top: bool) -> Vec<Statement> {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let mut statements = Vec::new();
        let mut rest = &tokens[..];
        while let Some(start) = rest.first() {
            let attributes = attributes::take(&mut rest, self.session);
            let before = rest;
            let statement = self.statement(attributes, start, &mut rest, is_top);
            match self.session.check(statement) {
                Some(statement) => statements.extend(statement),
                None => {
                    self.is_incomplete = true;
                    rest = after_statement(before);
                }
            }
        }
        statements
    }

    /// Takes one statement off `rest`. `start` is its first token, attributes included.
    fn statement(
        &mut self,
        attributes: Attributes,
        start: &TokenTree,
        rest: &mut &[TokenTree],
        is_top: bool,
    ) -> Result<Option<Statement>> {
        let Some(first) = rest.first() else {
            return Diagnostic::error(
                Span::of(start.span()),
                "expected an item after this attribute",
            )
            .fail();
        };
        let keyword = look_through(first).to_string();
        let at_first = |message: String| Diagnostic::error(Span::of(first.span()), message);
        if visibility(rest).is_empty() && keyword != "struct" {
            super::attributes::check_not_for_struct(&attributes, self.session);
        }
        if let Some(kind) = ItemKind::ALL.into_iter().find(|kind| kind.keyword() == keyword) {
            return Ok(Some(Statement::Item(Rc::new(self.item(attributes, kind, rest)?))));
        }
        match keyword.as_str() {
            "let" => {
                self.binding(rest).map(|(pattern, value)| Some(Statement::Let { pattern, value }))
            }
            "param" => self.parameter(rest, is_top).map(Some),
            "if" => self.conditional(attributes, rest).map(Some),
            "for" => self.for_loop(attributes, rest).map(Some),
            _ if !visibility(rest).is_empty() || keyword == "struct" => {
                let header = header::parse(attributes, rest, self.session)?;
                match &self.header {
                    _ if !is_top => at_first("the `struct` cannot be in a loop".into()).fail(),
                    Some(first) => Diagnostic::error(
                        header.span,
                        "a block declares only one register file",
                    )
                    .help("give each register file its own `register_file!`, in its own module")
                    .related(first.span, format!("`{}` is declared here", first.name))
                    .fail(),
                    None => {
                        self.header = Some(header);
                        Ok(None)
                    }
                }
            }
            _ => {
                let known = ItemKind::ALL.map(ItemKind::keyword).into_iter().chain(OTHER_KEYWORDS);
                let stray = matches!(keyword.as_str(), "," | ";")
                    .then_some("remove it: nothing separates items");
                at_first(format!("expected an item, found {}", shown(first)))
                    .help(format!("the keywords are {}", listed(known.clone())))
                    .prefer_help(did_you_mean(&keyword, known))
                    .prefer_help(keyword.starts_with("register").then_some("did you mean `reg`?"))
                    .prefer_help(tablegen::statement_hint(&keyword))
                    .prefer_help(stray)
                    .fail()
            }
        }
    }

    fn item(
        &mut self,
        attributes: Attributes,
        kind: ItemKind,
        rest: &mut &[TokenTree],
    ) -> Result<Item> {
        if kind == ItemKind::Data {
            return data::parse(attributes, rest, self.session);
        }
        let mut last = take(rest, "an item", None)?;
        let name = if !kind.is_named() {
            Name { segments: vec![kind.keyword().into()], span: Span::of(last.span()) }
        } else {
            last = take(rest, "a name", Some(&last))?;
            self::name(&last)?
        };
        let mut family = None;
        let mut next = take(rest, "`{`", Some(&last))?;
        if let TokenTree::Group(range) = &next
            && range.delimiter() == Delimiter::Bracket
            && kind.is_named()
            && kind != ItemKind::Mode
        {
            family = Some(self.expression(&range.stream().into_iter().collect::<Vec<_>>(), &next));
            next = take(rest, "`{`", Some(&next))?;
        }
        let Some(braces) = braces(&next) else {
            let help = match kind {
                ItemKind::Flags => "write `flags { A, B }`".into(),
                ItemKind::Roles => "write `roles { stack_pointer = SP, .. }`".into(),
                ItemKind::Gdb => "write `gdb { feature = \"name\", regs = R, .. }`".into(),
                ItemKind::Syntax => "write `syntax { classes = Pair, form = list, of = R }`".into(),
                ItemKind::Mode => "write `mode Name { A, B }`".into(),
                _ => format!("write `{} Name {{ key = value, .. }}`", kind.keyword()),
            };
            return expected("`{`", &next).help(help).fail();
        };
        let body = match kind {
            ItemKind::Flags | ItemKind::Mode => self.variants(braces),
            _ => bodies::parse(kind, &name, braces, self.session),
        };
        let has_name_key = braces.stream().into_iter().any(|token| is_word(&token, "name"));
        Ok(Item { attributes, kind, name, family, has_name_key, body })
    }

    fn variants(&self, braces: &Group) -> Option<Body> {
        let tokens: Vec<_> = braces.stream().into_iter().collect();
        let variant = |mut entry: &[TokenTree]| {
            let start = entry[0].clone();
            let attributes = attributes::take(&mut entry, self.session);
            super::attributes::check_not_for_struct(&attributes, self.session);
            let name = name(&take(&mut entry, "a name", Some(&start))?)?;
            match entry.first() {
                Some(extra) => expected("`,`", extra)
                    .help("these are bare names, numbered in the order written")
                    .fail(),
                None => Ok((attributes, name)),
            }
        };
        let entries = tokens.split(|token| is_punct(token, ',')).filter(|entry| !entry.is_empty());
        let variants: Vec<_> = entries.map(|entry| self.session.check(variant(entry))).collect();
        variants.into_iter().collect::<Option<_>>().map(Body::Variants)
    }

    /// Once its pattern is read, a `let` binds it whatever follows, so that its uses stay quiet.
    fn binding(&self, rest: &mut &[TokenTree]) -> Result<(Pattern, Expr)> {
        let keyword = look_through(&rest[0]);
        let (pattern, target) = take_pattern(rest)?;
        let starts_statement = |at: &usize| {
            let is_keyword = |keyword| is_word(&rest[*at], keyword);
            let follows_operand = *at > 0
                && !matches!(rest[at - 1], TokenTree::Punct(_))
                && !is_word(&rest[at - 1], "if");
            follows_operand
                && ItemKind::ALL
                    .map(ItemKind::keyword)
                    .into_iter()
                    .chain(["let", "param", "for"])
                    .any(is_keyword)
        };
        let end = (0..rest.len())
            .find(|at| is_punct(&rest[*at], ';') || starts_statement(at))
            .unwrap_or(rest.len());
        let (mut tokens, after) = rest.split_at(end);
        let is_closed = after.first().is_some_and(|token| is_punct(token, ';'));
        *rest = &after[usize::from(is_closed)..];
        let value = take_word(&mut tokens, "=", &target).and_then(|equals| match is_closed {
            true => Ok(self.expression(tokens, &equals)),
            false => Diagnostic::error(
                Span::of(equals.span()),
                format!("this `{keyword}` has no closing `;`"),
            )
            .fail(),
        });
        let invalid = Expr { kind: ExprKind::Invalid, span: Span::of(target.span()) };
        Ok((pattern, self.session.check(value).unwrap_or(invalid)))
    }

    fn for_loop(&mut self, attributes: Attributes, rest: &mut &[TokenTree]) -> Result<Statement> {
        let (pattern, target) = take_pattern(rest)?;
        let keyword = take_word(rest, "in", &target)?;
        let Some((end, body)) = find_body(rest) else {
            return Diagnostic::error(Span::of(keyword.span()), "this `for` has no body").fail();
        };
        let over = self.expression(&rest[..end], &keyword);
        *rest = &rest[end + 1..];
        Ok(Statement::For {
            pattern,
            over,
            body: self.statements(body.stream(), false),
            attributes,
        })
    }

    /// `if condition { .. }`, and each `else` that follows.
    fn conditional(
        &mut self,
        attributes: Attributes,
        rest: &mut &[TokenTree],
    ) -> Result<Statement> {
        let mut branches = Vec::new();
        loop {
            let keyword = take(rest, "`if`", None)?;
            let Some((end, body)) = find_body(rest) else {
                return Diagnostic::error(Span::of(keyword.span()), "this `if` has no body").fail();
            };
            let condition = Some(self.expression(&rest[..end], &keyword));
            branches.push(Branch { condition, body: self.statements(body.stream(), false) });
            *rest = &rest[end + 1..];
            let [word, after @ ..] = *rest else { break };
            if !is_word(word, "else") {
                break;
            }
            *rest = after;
            if !after.first().is_some_and(|next| is_word(next, "if")) {
                let next = take(rest, "`{` or `if`", Some(word))?;
                let body = braces(&next).ok_or_else(|| expected("`{` or `if`", &next))?;
                branches
                    .push(Branch { condition: None, body: self.statements(body.stream(), false) });
                break;
            }
        }
        Ok(Statement::If { branches, attributes })
    }

    /// `param name = default;`
    fn parameter(&self, rest: &mut &[TokenTree], is_top: bool) -> Result<Statement> {
        let span = Span::of(rest[0].span());
        match self.binding(rest)? {
            (Pattern::Variable(name, span), default) if is_top => {
                Ok(Statement::Param { name: Spanned { value: name, span }, default })
            }
            (Pattern::Variable(..), _) => {
                Diagnostic::error(span, "a `param` cannot be in a loop or an `if`").fail()
            }
            _ => Diagnostic::error(span, "a `param` has one name")
                .help("write `param width = 64;`")
                .fail(),
        }
    }

    fn expression(&self, tokens: &[TokenTree], owner: &TokenTree) -> Expr {
        expression(tokens, owner, self.session)
    }
}

/// What follows the statement that `tokens` start with, by the look of it.
fn after_statement(tokens: &[TokenTree]) -> &[TokenTree] {
    let is_end = |at: &usize| {
        let goes_on = || tokens.get(at + 1).is_some_and(|next| is_word(next, "else"));
        is_punct(&tokens[*at], ';') || braces(&tokens[*at]).is_some() && !goes_on()
    };
    (0..tokens.len()).find(is_end).map_or(&[], |end| &tokens[end + 1..])
}

/// The position of the body that follows the expression at the start of `tokens`: the first pair
/// of braces that belongs to no `if`, `else` or `match` in it.
fn find_body(tokens: &[TokenTree]) -> Option<(usize, &Group)> {
    let mut owed = 0usize;
    tokens.iter().enumerate().find_map(|(at, token)| {
        let next_is_if = || tokens.get(at + 1).is_some_and(|next| is_word(next, "if"));
        let opens = is_word(token, "if") || is_word(token, "match");
        owed += usize::from(opens || is_word(token, "else") && !next_is_if());
        let braces = braces(token)?;
        let is_body = owed == 0;
        owed = owed.saturating_sub(1);
        is_body.then_some((at, braces))
    })
}

/// Takes `let pattern` or `for pattern`, and gives the pattern and its token.
fn take_pattern(rest: &mut &[TokenTree]) -> Result<(Pattern, TokenTree)> {
    let keyword = take(rest, "an item", None)?;
    let target = take(rest, "a variable", Some(&keyword))?;
    Ok((pattern(&target)?, target))
}

fn pattern(token: &TokenTree) -> Result<Pattern> {
    let span = Span::of(token.span());
    match look_through(token) {
        TokenTree::Ident(ident) if ident == "_" => Ok(Pattern::Ignored),
        TokenTree::Ident(ident) if ident != "None" && paste::name(&ident).segments.len() == 1 => {
            Ok(Pattern::Variable(paste::unraw(&ident).into(), span))
        }
        TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis => {
            let inside: Vec<_> = group.stream().into_iter().collect();
            let entries =
                inside.split(|token| is_punct(token, ',')).filter(|entry| !entry.is_empty());
            let field = |entry: &[TokenTree]| match entry {
                [_, extra, ..] => expected("`,`", extra).fail(),
                _ => pattern(&entry[0]),
            };
            Ok(Pattern::Tuple(entries.map(field).collect::<Result<_>>()?, span))
        }
        _ => expected("a variable", token).fail(),
    }
}
