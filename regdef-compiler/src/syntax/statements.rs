//! The outline of a block: its `struct`, items, loops and variables.
//!
//! After a mistake, parsing resumes behind the next `;` or `{ .. }`.

use super::ast::{
    Attributes, Block, Body, Expr, ExprKind, Header, Item, ItemKind, Name, Pattern, Statement,
};
use super::{
    attributes, bodies, expressions, guard, is_punct, look_through, paste, shown, tablegen,
};
use crate::diagnostics::{Diagnostic, Result, Span, did_you_mean, listed};
use crate::names::Namespace;
use crate::session::Session;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use std::rc::Rc;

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

/// The block without its statements, for one that is too deep to look into.
pub(super) fn parse_header_only(tokens: TokenStream) -> Block {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut rest = &tokens[..];
    let attributes = attributes::take(&mut rest, &Session::default());
    Block {
        header: header(attributes, &mut rest).ok(),
        statements: Vec::new(),
        is_incomplete: true,
    }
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
                    let end = before
                        .iter()
                        .position(|token| is_punct(token, ';') || braces(token).is_some());
                    rest = end.map_or(&[], |end| &before[end + 1..]);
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
            attributes.check_not_for_struct(self.session);
        }
        if let Some(kind) = ItemKind::ALL.into_iter().find(|kind| kind.keyword() == keyword) {
            return Ok(Some(Statement::Item(Rc::new(self.item(attributes, kind, rest)?))));
        }
        match keyword.as_str() {
            "let" => self.binding(rest).map(Some),
            "for" => self.for_loop(attributes, rest).map(Some),
            _ if !visibility(rest).is_empty() || keyword == "struct" => {
                let header = header(attributes, rest)?;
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
                let known = ItemKind::ALL.map(ItemKind::keyword).into_iter().chain(["let", "for"]);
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
            attributes.check_not_for_struct(self.session);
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
    fn binding(&self, rest: &mut &[TokenTree]) -> Result<Statement> {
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
                    .chain(["let", "for"])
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
            false => {
                Diagnostic::error(Span::of(equals.span()), "this `let` has no closing `;`").fail()
            }
        });
        let invalid = Expr { kind: ExprKind::Invalid, span: Span::of(target.span()) };
        Ok(Statement::Let { pattern, value: self.session.check(value).unwrap_or(invalid) })
    }

    fn for_loop(&mut self, attributes: Attributes, rest: &mut &[TokenTree]) -> Result<Statement> {
        let (pattern, target) = take_pattern(rest)?;
        let keyword = take_word(rest, "in", &target)?;
        // The body is the first pair of braces that belongs to no `if` or `else`.
        let mut owed = 0usize;
        let body = rest.iter().enumerate().find_map(|(at, token)| {
            let next_is_if = || rest.get(at + 1).is_some_and(|next| is_word(next, "if"));
            owed += usize::from(is_word(token, "if") || is_word(token, "else") && !next_is_if());
            let braces = braces(token)?;
            let is_body = owed == 0;
            owed = owed.saturating_sub(1);
            is_body.then_some((at, braces))
        });
        let Some((end, body)) = body else {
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

    /// Parses the expression that belongs to the token `owner`. A mistake makes it `Invalid`.
    fn expression(&self, tokens: &[TokenTree], owner: &TokenTree) -> Expr {
        let span = Span::of(owner.span());
        let parsed = match tokens {
            [] => Diagnostic::error(span, "a value is missing here").fail(),
            _ => guard::check_expression(tokens).and_then(|()| expressions::parse(tokens)),
        };
        self.session.check(parsed).unwrap_or(Expr { kind: ExprKind::Invalid, span })
    }
}

fn header(attributes: Attributes, rest: &mut &[TokenTree]) -> Result<Header> {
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
    match take(rest, "`;`", Some(&token))? {
        end if is_punct(&end, ';') => Ok(Header { attributes, visibility, name, span }),
        other => expected("`;`", &other)
            .help(format!("write `struct {name};`, and the items after it"))
            .fail(),
    }
}

/// The visibility that `tokens` start with. A `$vis` from a `macro_rules!` is an invisible group.
fn visibility(tokens: &[TokenTree]) -> &[TokenTree] {
    let is_group = |token: &TokenTree, delimiter| matches!(token, TokenTree::Group(group) if group.delimiter() == delimiter);
    match tokens {
        [first, scope, ..] if is_word(first, "pub") && is_group(scope, Delimiter::Parenthesis) => {
            &tokens[..2]
        }
        [first, ..] if is_word(first, "pub") || is_group(first, Delimiter::None) => &tokens[..1],
        _ => &[],
    }
}

/// Takes `let pattern` or `for pattern`, and gives the pattern and its token.
fn take_pattern(rest: &mut &[TokenTree]) -> Result<(Pattern, TokenTree)> {
    let keyword = take(rest, "an item", None)?;
    let target = take(rest, "a variable", Some(&keyword))?;
    Ok((pattern(&target)?, target))
}

/// Takes the next token, which must be `word`.
fn take_word(rest: &mut &[TokenTree], word: &str, previous: &TokenTree) -> Result<TokenTree> {
    match take(rest, &format!("`{word}`"), Some(previous))? {
        token if token.to_string() == word => Ok(token),
        other => expected(&format!("`{word}`"), &other).fail(),
    }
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

fn name(token: &TokenTree) -> Result<Name> {
    match look_through(token) {
        TokenTree::Ident(ident) => Ok(paste::name(&ident)),
        _ => expected("a name", token).fail(),
    }
}

/// Takes the next token, which should be `wanted` and follows `previous`.
fn take(rest: &mut &[TokenTree], wanted: &str, previous: Option<&TokenTree>) -> Result<TokenTree> {
    rest.split_off_first().cloned().ok_or_else(|| {
        let span = previous.map_or_else(proc_macro2::Span::call_site, TokenTree::span);
        Diagnostic::error(Span::of(span), format!("expected {wanted} after this")).into()
    })
}

fn expected(wanted: &str, found: &TokenTree) -> Diagnostic {
    Diagnostic::error(Span::of(found.span()), format!("expected {wanted}, found {}", shown(found)))
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

fn braces(token: &TokenTree) -> Option<&Group> {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(group),
        _ => None,
    }
}
