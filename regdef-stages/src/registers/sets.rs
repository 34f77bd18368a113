//! Resolves sets of registers.

use super::builder::{Builder, EarlyAnswer, State};
use crate::collections::Arrange;
use crate::declarations::{
    Declared, ItemKind, Meaning, Modal, ModeMask, Operation, Operator, Selection, SetBase, SetExpr,
    Spanned,
};
use crate::diagnostics::{Diagnostic, Failure, Result, Span};
use crate::ids::{FamilyId, IndexId, RegId};
use std::rc::Rc;

/// An operation, and each register that it goes through.
const OPERATION_STEPS: usize = 20;
const OPERAND_STEPS: usize = 3;
/// Looking up a declaration, and each register that it stands for.
const NAMED_STEPS: usize = 10;
const INTERLEAVED_STEPS: usize = 5;
const SUB_REG_STEPS: usize = 200;

/// What one resolution works in, and has found.
#[derive(Default)]
struct Context {
    /// The mode, if the set may depend on one.
    choice: Option<usize>,
    consulted: ModeMask,
    /// A set that has a mistake counts as empty, so that one try finds every mistake.
    failures: Vec<Failure>,
}

impl Context {
    fn or_empty(&mut self, regs: Result<Vec<RegId>>) -> Result<Vec<RegId>> {
        regs.or_else(|failure| match failure {
            Failure::New(error) if error.is_fatal() => Err(Failure::New(error)),
            failure => {
                self.failures.push(failure);
                Ok(Vec::new())
            }
        })
    }
}

impl Builder<'_> {
    /// The registers of a set that may not depend on a mode.
    pub fn resolve(&mut self, set: &SetExpr) -> Result<Vec<RegId>> {
        self.resolve_with(set, &mut Context::default())
    }

    /// The registers of a set in the mode `choice`.
    pub fn resolve_in(
        &mut self,
        set: &SetExpr,
        choice: usize,
        consulted: &mut ModeMask,
    ) -> Result<Vec<RegId>> {
        let mut context = Context { choice: Some(choice), ..Context::default() };
        let regs = self.resolve_with(set, &mut context);
        *consulted |= context.consulted;
        regs
    }

    fn resolve_with(&mut self, set: &SetExpr, context: &mut Context) -> Result<Vec<RegId>> {
        let regs = self.evaluate(set, context)?;
        if !context.failures.is_empty() {
            context.failures.arrange_by(|failure| matches!(failure, Failure::Reported));
            self.all_of::<()>(context.failures.drain(..).map(Err).collect())?;
        }
        Ok(regs)
    }

    /// Fails only at a limit. Other mistakes go to `context`.
    fn evaluate(&mut self, set: &SetExpr, context: &mut Context) -> Result<Vec<RegId>> {
        let mut operations = &set.operations[..];
        let mut regs = match &set.base {
            SetBase::Name(name) => {
                let regs = self.named(name, set.span, &mut operations, context);
                context.or_empty(regs)?
            }
            SetBase::Union(sets) => self.union(Vec::new(), sets.iter(), context)?,
            SetBase::Interleave(sets) => self.interleave(sets, set.span, context)?,
        };
        // A run of unions is done as one, so that repeats are sifted out only once.
        let is_union = |operation: &Operation| matches!(operation.operator, Operator::Union(_));
        for run in operations.chunk_by(|one, next| is_union(one) && is_union(next)) {
            self.session.spend(OPERATION_STEPS + OPERAND_STEPS * regs.len(), run[0].span)?;
            regs = self.apply(run, regs, context)?;
        }
        Ok(regs)
    }

    /// Applies `run` to `regs`: one operation, or several unions.
    fn apply(
        &mut self,
        run: &[Operation],
        mut regs: Vec<RegId>,
        context: &mut Context,
    ) -> Result<Vec<RegId>> {
        let Operation { operator, span } = &run[0];
        match operator {
            Operator::Union(_) => {
                let operands = run.iter().filter_map(|operation| match &operation.operator {
                    Operator::Union(set) => Some(set),
                    _ => None,
                });
                self.union(regs, operands, context)
            }
            Operator::Difference(other) | Operator::Intersection(other) => {
                let other = self.evaluate(other, context)?;
                let keeps_shared = matches!(operator, Operator::Intersection(_));
                self.marks.reset_to(self.regs.len(), &other);
                regs.retain(|reg| self.marks.contains(*reg) == keeps_shared);
                Ok(regs)
            }
            // What is not ready counts as empty, so that one try finds all that is needed.
            _ if self.ready().is_err() || !context.failures.is_empty() => Ok(regs),
            Operator::Select(selection) => context.or_empty(select(*selection, &regs, *span)),
            Operator::SubReg(index) => context.or_empty(self.parts_at(&regs, index, *span)),
        }
    }

    fn interleave(
        &mut self,
        sets: &[Rc<SetExpr>],
        span: Span,
        context: &mut Context,
    ) -> Result<Vec<RegId>> {
        let lists =
            sets.iter().map(|set| self.evaluate(set, context)).collect::<Result<Vec<_>>>()?;
        let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
        self.session.spend(INTERLEAVED_STEPS * longest * lists.len(), span)?;
        let at =
            |position| lists.iter().filter_map(move |list: &Vec<_>| list.get(position).copied());
        Ok(self.without_repeats((0..longest).flat_map(at).collect()))
    }

    /// `regs` and the registers of `sets`.
    fn union<'s>(
        &mut self,
        mut regs: Vec<RegId>,
        sets: impl Iterator<Item = &'s Rc<SetExpr>>,
        context: &mut Context,
    ) -> Result<Vec<RegId>> {
        for set in sets {
            regs.extend(self.evaluate(set, context)?);
            if regs.len() > 2 * self.regs.len() {
                regs = self.without_repeats(regs);
            }
        }
        Ok(self.without_repeats(regs))
    }

    pub fn without_repeats(&mut self, mut regs: Vec<RegId>) -> Vec<RegId> {
        self.marks.reset(self.regs.len());
        regs.retain(|reg| self.marks.insert(*reg));
        regs
    }

    /// What `name` stands for. It may take the first of `operations`, if that picks from it.
    fn named(
        &mut self,
        name: &str,
        span: Span,
        operations: &mut &[Operation],
        context: &mut Context,
    ) -> Result<Vec<RegId>> {
        let mut regs = Vec::new();
        match self.declarations.names.get(name) {
            Some(Meaning::One(declared)) => {
                // A family may pick from a long tuple once for each of its own registers.
                if let [first, rest @ ..] = operations
                    && let Operator::Select(at @ Selection::At(_)) = first.operator
                    && let Some(Modal::Fixed(list)) = self.done(declared)
                {
                    let picked = select(at, list, first.span);
                    *operations = rest;
                    return picked;
                }
                self.add_registers(declared, span, context, &mut regs)?
            }
            Some(Meaning::Family(family)) => {
                return self.of_family(family, span, operations, context);
            }
            None => match self.tuple_names.get(name) {
                Some(named) => regs.push(named.value),
                None if self.names_are_final => return Err(self.unknown(name, span)),
                None => self.is_blocked = true,
            },
        }
        Ok(regs)
    }

    /// The registers of `family`, or of those members that the first of `operations` picks.
    fn of_family(
        &mut self,
        family: FamilyId,
        span: Span,
        operations: &mut &[Operation],
        context: &mut Context,
    ) -> Result<Vec<RegId>> {
        let declarations = self.declarations;
        let family = &declarations.names.families[family];
        let members = match family.picked(operations) {
            // The number may belong to a piece of the family that a mistake hid.
            Err(_) if declarations.is_incomplete(family.kind) => return Err(Failure::Reported),
            members => members?,
        };
        let mut regs = Vec::new();
        for member in members {
            self.add_registers(member.id, span, context, &mut regs)?;
        }
        Ok(if family.kind == ItemKind::Reg { regs } else { self.without_repeats(regs) })
    }

    fn add_registers(
        &mut self,
        declared: Declared,
        span: Span,
        context: &mut Context,
        regs: &mut Vec<RegId>,
    ) -> Result<()> {
        match self.state(declared) {
            State::Pending if matches!(declared, Declared::Tuple(_)) && self.tuples_must_wait => {
                self.is_blocked = true
            }
            State::Pending | State::Active => self.needs.push(Spanned { value: declared, span }),
            State::Blocked => self.is_blocked = true,
            State::Failed => return Err(Failure::Reported),
            State::Done(lists) if lists.mask() != 0 && context.choice.is_none() => {
                let origin = self.declarations.origin(declared);
                return Diagnostic::error(
                    span,
                    format!("the set `{}` depends on a mode, but this value cannot", origin.name),
                )
                .help("only an `order` or another `set` can use it")
                .fail();
            }
            State::Done(lists) => {
                let list = lists.consult(
                    context.choice.unwrap_or(0),
                    &self.declarations.modes,
                    &mut context.consulted,
                );
                regs.extend_from_slice(list);
                return self.session.spend(NAMED_STEPS * (1 + list.len()), span);
            }
        }
        self.session.spend(NAMED_STEPS, span)
    }

    /// The declared index that a `.sub_reg` names, where no inferred one has that name.
    fn declared_index(&self, name: &str, span: Span) -> Result<IndexId> {
        let looks_inferred = name
            .match_indices('_')
            .any(|(at, _)| self.declarations.index_names.get(&name[..at]).is_some());
        match self.declarations.index(name, span, self.session) {
            Err(Failure::New(error)) if looks_inferred && self.sub_regs.is_none() => {
                let help = "indices are inferred from all registers, so no `reg` or `tuple` can \
                            depend on one; declare it";
                error.help(help).fail()
            }
            // A register that has a mistake may be what it would have been inferred from.
            Err(_) if looks_inferred && self.session.has_errors() => Err(Failure::Reported),
            index => index,
        }
    }

    /// The sub-register at `index` of each of `regs`.
    fn parts_at(&mut self, regs: &[RegId], index: &str, span: Span) -> Result<Vec<RegId>> {
        let inferred = self
            .sub_regs
            .as_ref()
            .and_then(|all| all.indices.ids().find(|id| &*all.indices[*id].name == index));
        let id = inferred.map_or_else(|| self.declared_index(index, span), Ok)?;
        self.session.spend(SUB_REG_STEPS * regs.len(), span)?;
        let mut parts = Vec::new();
        for &reg in regs {
            let part = match &self.sub_regs {
                Some(sub_regs) => sub_regs.get(reg, id),
                None => self.likely_part(reg, id)?.inspect(|&part| {
                    self.early_answers.push(EarlyAnswer { reg, index: id, part, span })
                }),
            };
            if part.is_none() && !self.names_are_final {
                // A later tuple may make it.
                self.is_blocked = true;
                return Ok(Vec::new());
            }
            parts.push(part.ok_or_else(|| {
                Diagnostic::error(
                    span,
                    format!("`{}` has no sub-register at `{index}`", self.regs[reg].name),
                )
                .help("every member of the set needs one; take the others out first")
            })?);
        }
        Ok(self.without_repeats(parts))
    }
}

/// Applies `selection` to `regs`. Whoever indexes one register is likely to want its bits.
fn select(selection: Selection, regs: &[RegId], span: Span) -> Result<Vec<RegId>> {
    selection.apply(regs, "set", span).map_err(|failure| match failure {
        Failure::New(error) if regs.len() == 1 => error
            .help("it is one register; a `view` takes some of its bits with `.bits(..)`")
            .into(),
        other => other,
    })
}
