//! Evaluates the keys that give a `reg` or a `tuple` its structure.

use super::evaluate::Nouns;
use super::value::SetExpr;
use super::{Attributes, BehaviourDef, Keys, Nth, Origin, SelectionDef, ViewExpr};
use crate::collections::Arrange;
use crate::diagnostics::{Diagnostic, Failure, Result, Span};
use crate::ids::IndexId;
use crate::syntax::ast::{Expr, Spanned};
use crate::syntax::keys::{Parts, RegKeys, TupleKeys};
use std::cell::OnceCell;
use std::cmp::Reverse;
use std::rc::Rc;

/// An index, where a declaration names it.
#[derive(Clone, Copy)]
pub(crate) struct IndexUse {
    pub id: IndexId,
    pub span: Span,
}

/// One entry of `parts(...)`.
pub(crate) struct PartDef {
    pub index: IndexUse,
    pub regs: Rc<SetExpr>,
    pub span: Span,
}

pub(crate) struct RegDef {
    pub bits: Option<Spanned<u32>>,
    pub parts: Vec<PartDef>,
    pub aliases: Option<Rc<SetExpr>>,
    pub is_constant: bool,
    pub is_scalable: bool,
    pub is_big_endian: bool,
    pub view: Option<Spanned<Rc<ViewExpr>>>,
    /// Where it is said to grow with the square of the scale.
    pub squared: Option<Span>,
    pub selection: Option<SelectionDef>,
    pub behaviour: Option<BehaviourDef>,
    pub attributes: Attributes,
}

pub(crate) struct TupleDef {
    pub recipe: Recipe,
    /// The first is written, and all are read.
    pub prefixes: Vec<Spanned<Rc<str>>>,
    pub is_distinct: bool,
    pub is_big_endian: bool,
    /// The keys of its first register, once they are known to be those of all.
    pub(super) shared: OnceCell<Attributes>,
}

/// How a tuple takes its members.
pub(crate) enum Recipe {
    Windows(Windows),
    Zipped(Vec<PartDef>),
}

pub(crate) struct Windows {
    pub of: Rc<SetExpr>,
    pub of_span: Span,
    /// One for each member.
    pub indices: Vec<IndexUse>,
    pub stride: usize,
    pub spacing: usize,
    pub wraps: bool,
}

impl Keys<'_> {
    pub(super) fn reg(&self, keys: &RegKeys, origin: &Origin) -> Option<RegDef> {
        let evaluator = self.evaluator();
        let bits = self.width(&keys.bits);
        let parts = keys.parts.as_ref().map_or(Some(Vec::new()), |parts| self.parts(parts));
        let aliases = self.optional(&keys.aliases, |aliases| evaluator.set_key(aliases));
        let is_constant = self.check(evaluator.switch(&keys.constant, false));
        let is_scalable = self.check(evaluator.switch(&keys.scalable, false));
        let is_big_endian = self.check(evaluator.switch(&keys.register.big_endian, false));
        let view = self.optional(&keys.view, |view| self.view(view, origin.nth()));
        let is_squared = self.check(evaluator.switch(&keys.squared, false));
        let selection = self.check(self.selection(keys));
        let behaviour = self.behaviour(keys, origin.nth());
        let default_asm = || Ok(origin.name.to_lowercase().into());
        let attributes = self.attributes(&keys.register, origin.nth(), default_asm);
        // Mistakes in the other keys leave the structure sound, so what uses it is still checked.
        Some(RegDef {
            bits: bits?,
            parts: parts?,
            aliases: aliases.flatten(),
            is_constant: is_constant.unwrap_or(false),
            is_scalable: is_scalable?,
            is_big_endian: is_big_endian.unwrap_or(false),
            view: view?.flatten(),
            squared: keys.squared.as_ref().filter(|_| is_squared == Some(true)).map(|it| it.0.span),
            selection: selection.flatten(),
            behaviour,
            attributes,
        })
    }

    fn view(&self, expr: &Expr, nth: Nth) -> Result<Option<Spanned<Rc<ViewExpr>>>> {
        let evaluator = self.evaluator();
        let value = evaluator.entry(expr, nth, Nouns::REGISTERS)?;
        value.unless_none(|value| {
            Ok(Spanned { value: evaluator.view(value.clone())?, span: value.span })
        })
    }

    /// `None` in the place of a part leaves it out.
    fn parts(&self, Parts(parts): &Parts) -> Option<Vec<PartDef>> {
        let evaluator = self.evaluator();
        let part = |(index, regs): &(_, Expr)| {
            let set = evaluator
                .evaluate(regs)
                .and_then(|value| value.unless_none(|value| evaluator.set(value.clone())));
            let index = self.check(self.part_index(index));
            let set = self.check(set);
            let span = regs.span;
            index.zip(set).map(|(index, set)| set.map(|regs| PartDef { index, regs, span }))
        };
        let parts: Option<Vec<_>> =
            parts.iter().map(part).collect::<Vec<_>>().into_iter().collect();
        Some(parts?.into_iter().flatten().collect())
    }

    pub(super) fn tuple(&self, keys: &TupleKeys) -> Option<TupleDef> {
        let evaluator = self.evaluator();
        let is_big_endian = self.check(evaluator.switch(&keys.register.big_endian, false));
        let recipe = match &keys.parts {
            Some(parts) => self.parts(parts).map(Recipe::Zipped),
            None => self.windows(keys, is_big_endian == Some(true)).map(Recipe::Windows),
        };
        let prefix = self.optional(&keys.prefix, |prefix| self.prefixes(prefix));
        let is_distinct = self.check(evaluator.switch(&keys.distinct, false));
        Some(TupleDef {
            recipe: recipe?,
            prefixes: prefix.flatten().unwrap_or_default(),
            is_distinct: is_distinct?,
            is_big_endian: is_big_endian?,
            shared: OnceCell::new(),
        })
    }

    fn prefixes(&self, expr: &Expr) -> Result<Vec<Spanned<Rc<str>>>> {
        let evaluator = self.evaluator();
        let mut values = Vec::new();
        evaluator.flatten(evaluator.evaluate(expr)?, &mut values)?;
        let prefixes = values.iter().map(|value| {
            let prefix = evaluator.text(value)?;
            if prefix.contains(['[', ',']) || prefix.trim() != &*prefix {
                let help = "it is what comes before the `[` in `s[0:1]`, with no `[`, `,` or outer \
                            space; `asm` takes any spelling";
                let message = format!("{prefix:?} cannot be a prefix");
                return Diagnostic::error(expr.span, message).help(help).fail();
            }
            Ok(Spanned { value: prefix, span: expr.span })
        });
        prefixes.collect()
    }

    fn windows(&self, keys: &TupleKeys, is_big_endian: bool) -> Option<Windows> {
        let evaluator = self.evaluator();
        let of = keys.of.as_ref()?;
        let index = keys.index.as_ref()?;
        let count = |key, name| {
            self.optional(key, |expr| evaluator.number_key(expr, 1, name))
                .map(|count| count.unwrap_or(1) as usize)
        };
        let size = count(&keys.size, "`size`");
        let stride = count(&keys.stride, "`stride`");
        let spacing = count(&keys.spacing, "`spacing`");
        let members = self.check(evaluator.set_key(of));
        let wraps = self.check(evaluator.switch(&keys.wrap, false));
        let indices = self.check(evaluator.set_key(index).and_then(|list| self.index_list(&list)));
        let mut indices = indices?;
        let size = size?;
        if indices.len() < size {
            let has = indices.len();
            let error = Diagnostic::error(
                index.span,
                format!("a tuple of {size} needs {size} indices, but has only {has}"),
            );
            return self.check(Err(Failure::from(error.help("each member lies at its own index"))));
        }
        indices.truncate(size);
        if is_big_endian {
            let offset =
                |index: &IndexUse| self.declarations.indices[index.id].def.map(|def| def.offset);
            indices.arrange_by(|index| Reverse(offset(index)));
        }
        Some(Windows {
            of: members?,
            of_span: of.span,
            indices,
            stride: stride?,
            spacing: spacing?,
            wraps: wraps?,
        })
    }
}
