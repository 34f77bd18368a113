//! Evaluates the keys that give a `reg` or a `tuple` its structure.

use super::value::SetExpr;
use super::{Attributes, Keys, Origin};
use crate::diagnostics::{Diagnostic, Failure, Result, Span};
use crate::syntax::ast::Expr;
use crate::syntax::keys::{Parts, RegKeys, TupleKeys};
use std::rc::Rc;

/// An index, where a declaration names it.
#[derive(Clone, Copy)]
pub(crate) struct IndexUse {
    pub id: usize,
    pub span: Span,
}

/// One entry of `parts(...)`.
pub(crate) struct PartDef {
    pub index: IndexUse,
    pub regs: Rc<SetExpr>,
    pub span: Span,
}

pub(crate) struct RegDef {
    pub bits: Option<(u32, Span)>,
    pub parts: Vec<PartDef>,
    pub aliases: Option<Rc<SetExpr>>,
    pub is_constant: bool,
    pub is_scalable: bool,
    pub attributes: Attributes,
}

pub(crate) struct TupleDef {
    pub shape: TupleShape,
    pub prefix: Option<(Rc<str>, Span)>,
    pub is_distinct: bool,
}

pub(crate) enum TupleShape {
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
        let bits = self
            .optional(&keys.bits, |bits| Ok((evaluator.bits_key(bits, 1, "`bits`")?, bits.span)));
        let parts = keys.parts.as_ref().map_or(Some(Vec::new()), |parts| self.parts(parts));
        let aliases = self.optional(&keys.aliases, |aliases| evaluator.set_key(aliases));
        let is_constant = self.check(evaluator.switch(&keys.constant, false));
        let is_scalable = self.check(evaluator.switch(&keys.scalable, false));
        let (position, count) = origin.place();
        let attributes = self
            .attributes(&keys.register, position, count, || Ok(origin.name.to_lowercase().into()));
        // Mistakes in the other keys leave the structure sound, so what uses it is still checked.
        let (aliases, is_constant) = (aliases.flatten(), is_constant.unwrap_or(false));
        Some(RegDef {
            bits: bits?,
            parts: parts?,
            aliases,
            is_constant,
            is_scalable: is_scalable?,
            attributes,
        })
    }

    /// `None` in the place of a part leaves it out.
    fn parts(&self, Parts(parts): &Parts) -> Option<Vec<PartDef>> {
        let evaluator = self.evaluator();
        let part = |(index, regs): &(_, Expr)| {
            let set = evaluator
                .evaluate(regs)
                .and_then(|value| value.unless_none(|value| evaluator.set(value.clone())));
            let (index, set, span) =
                (self.check(self.part_index(index)), self.check(set), regs.span);
            index.zip(set).map(|(index, set)| set.map(|regs| PartDef { index, regs, span }))
        };
        let parts: Option<Vec<_>> =
            parts.iter().map(part).collect::<Vec<_>>().into_iter().collect();
        Some(parts?.into_iter().flatten().collect())
    }

    pub(super) fn tuple(&self, keys: &TupleKeys) -> Option<TupleDef> {
        let evaluator = self.evaluator();
        let shape = match &keys.parts {
            Some(parts) => self.parts(parts).map(TupleShape::Zipped),
            None => self.windows(keys).map(TupleShape::Windows),
        };
        let prefix = self.optional(&keys.prefix, |prefix| self.prefix(prefix));
        let is_distinct = self.check(evaluator.switch(&keys.distinct, false));
        Some(TupleDef {
            shape: shape?,
            prefix: prefix.flatten().flatten(),
            is_distinct: is_distinct?,
        })
    }

    fn prefix(&self, expr: &Expr) -> Result<Option<(Rc<str>, Span)>> {
        let evaluator = self.evaluator();
        evaluator.evaluate(expr)?.unless_none(|value| {
            let prefix = evaluator.text(value)?;
            if prefix.contains(['[', ',']) || prefix.trim() != &*prefix {
                return Diagnostic::error(expr.span, format!("{prefix:?} cannot be a prefix"))
                    .help("it is what comes before the `[` in `s[0:1]`, with no `[`, `,` or outer space; `asm` takes any spelling")
                    .fail();
            }
            Ok((prefix, expr.span))
        })
    }

    fn windows(&self, keys: &TupleKeys) -> Option<Windows> {
        let evaluator = self.evaluator();
        let (of, index) = (keys.of.as_ref()?, keys.index.as_ref()?);
        let count = |key, name| {
            self.optional(key, |expr| evaluator.number_key(expr, 1, name))
                .map(|count| count.unwrap_or(1) as usize)
        };
        let (size, stride, spacing) = (
            count(&keys.size, "`size`"),
            count(&keys.stride, "`stride`"),
            count(&keys.spacing, "`spacing`"),
        );
        let (members, wraps) =
            (self.check(evaluator.set_key(of)), self.check(evaluator.switch(&keys.wrap, false)));
        let indices = self.check(evaluator.set_key(index).and_then(|list| self.index_list(&list)));
        let (mut indices, size) = (indices?, size?);
        if indices.len() < size {
            let has = indices.len();
            let error = Diagnostic::error(
                index.span,
                format!("a tuple of {size} needs {size} indices, but has only {has}"),
            );
            return self.check(Err(Failure::from(error.help("each member lies at its own index"))));
        }
        indices.truncate(size);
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
