//! Puts the block's variables into the user's Rust, for a value of a `data` column.
//!
//! Making tokens is slow. So a value is first only its *fillings*, one for each place where a
//! variable may stand, and tokens are made once for each distinct list of them.

use super::evaluate::Evaluator;
use super::value::{Binding, Value, ValueKind};
use super::{ArmDef, End, Ends, Scope};
use crate::diagnostics::{Diagnostic, Result};
use crate::names::{is_identifier, is_keyword};
use crate::session::Session;
use crate::syntax::ast::{Name, Rust};
use proc_macro2::{Group, Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use std::rc::Rc;

const TOKEN_STEPS: usize = 5;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Filling {
    /// The identifier is no variable, and stays.
    Unchanged,
    None,
    Bool(bool),
    Int(i64),
    Wide(u128),
    Text(Rc<str>),
    Identifier(Rc<str>),
}

/// The register or class that a value is for.
pub(crate) struct Subject<'a> {
    pub name: &'a Rc<str>,
    /// Its `n`.
    pub number: Option<i64>,
    /// For a tuple, its first and last members.
    pub ends: Option<Ends<End<'a>>>,
}

impl Subject<'_> {
    /// `outer`, with the variables that tell of this subject.
    pub(super) fn scope(&self, outer: &Scope) -> Scope {
        let scope = match self.number {
            Some(number) => outer.with_n(number),
            None if outer.get("n").is_some() => outer.clone(),
            None => outer.bind("n", Binding::NoNumber(self.name.clone()), false),
        };
        self.ends.as_ref().map_or(scope.clone(), |ends| ends.bind(scope))
    }
}

impl ArmDef {
    pub fn fillings(&self, subject: &Subject<'_>, session: &Session) -> Result<Vec<Filling>> {
        let scope = subject.scope(&self.instance.scope);
        let arm = self.written();
        let mut fillings = Vec::new();
        let evaluator = Evaluator::new(session, &scope);
        scope.blame(evaluator.fill(&arm.value, arm.keys_span, &mut fillings))?;
        Ok(fillings)
    }

    /// The value that has these `fillings`.
    pub fn tokens(&self, fillings: &[Filling]) -> TokenStream {
        tokens(&self.written().value, &mut fillings.iter())
    }
}

impl Evaluator<'_> {
    fn fill(
        &self,
        pieces: &[Rust],
        span: crate::diagnostics::Span,
        fillings: &mut Vec<Filling>,
    ) -> Result<()> {
        self.session.spend(TOKEN_STEPS * pieces.len(), span)?;
        for piece in pieces {
            match piece {
                Rust::Plain(_) => {}
                Rust::Group { inside, .. } => self.fill(inside, span, fillings)?,
                Rust::Value(name, _) if self.is_bare(name) => fillings.push(Filling::Unchanged),
                Rust::Value(name, _) => fillings.push(filling(self.name_or_variable(name)?)?),
                Rust::Identifier(name, _) => fillings.push(self.identifier_filling(name)?),
                Rust::Template(template) => fillings.push(filling(self.evaluate(template)?)?),
            }
        }
        Ok(())
    }

    /// In a path or a call, only a pasted name or a variable that holds an identifier is replaced.
    fn identifier_filling(&self, name: &Name) -> Result<Filling> {
        if let [only] = &name.segments[..]
            && !matches!(self.scope.get(only), Some(Binding::Name(..)))
        {
            return Ok(Filling::Unchanged);
        }
        filling(Value { kind: ValueKind::Name(self.identifier(name)?), span: name.span })
    }
}

fn filling(value: Value) -> Result<Filling> {
    Ok(match value.kind {
        ValueKind::None => Filling::None,
        ValueKind::Bool(bool) => Filling::Bool(bool),
        ValueKind::Int(int) => Filling::Int(int),
        ValueKind::Wide(wide) => Filling::Wide(wide),
        ValueKind::Text(text) => Filling::Text(text),
        ValueKind::Name(name) if is_identifier(&name) => Filling::Identifier(name),
        ValueKind::Name(name) => {
            return Diagnostic::error(value.span, format!("{name:?} is not a Rust identifier"))
                .fail();
        }
        _ => return value.expected("an integer, string or identifier to put in Rust"),
    })
}

fn tokens(pieces: &[Rust], fillings: &mut std::slice::Iter<'_, Filling>) -> TokenStream {
    let mut all = TokenStream::new();
    for piece in pieces {
        let (written, span) = match piece {
            Rust::Plain(token) => {
                token.to_tokens(&mut all);
                continue;
            }
            Rust::Group { delimiter, span, inside } => {
                let mut group = Group::new(*delimiter, tokens(inside, fillings));
                group.set_span(*span);
                group.to_tokens(&mut all);
                continue;
            }
            Rust::Value(_, token) | Rust::Identifier(_, token) => (Some(token), token.span()),
            Rust::Template(template) => (None, template.span.first),
        };
        let filling = fillings.next().expect("each place should have a filling");
        all.extend(filling.tokens(span).unwrap_or_else(|| written.into_token_stream()));
    }
    all
}

impl Filling {
    /// What takes the place of the token at `written`, if anything does.
    fn tokens(&self, written: Span) -> Option<TokenStream> {
        // Lints then leave `8 * n` alone where `n` is 0.
        let span = Span::call_site().located_at(written);
        let literal = |mut literal: Literal| {
            literal.set_span(span);
            literal.into_token_stream()
        };
        Some(match self {
            Self::Unchanged => return None,
            Self::None => quote_spanned!(span=> ::core::option::Option::None),
            Self::Bool(bool) => Ident::new(&bool.to_string(), span).into_token_stream(),
            Self::Int(int) => {
                let magnitude = literal(Literal::u64_unsuffixed(int.unsigned_abs()));
                if *int < 0 { quote_spanned!(span=> (-#magnitude)) } else { magnitude }
            }
            Self::Wide(wide) => literal(Literal::u128_unsuffixed(*wide)),
            Self::Text(text) => literal(Literal::string(text)),
            Self::Identifier(name) if is_keyword(name) => {
                Ident::new_raw(name, written).into_token_stream()
            }
            Self::Identifier(name) => Ident::new(name, written).into_token_stream(),
        })
    }
}
