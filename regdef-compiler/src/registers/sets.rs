//! Resolves sets of registers.

use super::RegId;
use super::builder::{Builder, EarlyAnswer, State};
use crate::declarations::{
    Declared, ItemKind, Meaning, Modal, ModeMask, Selection, SetBase, SetExpr, Step,
};
use crate::diagnostics::{Diagnostic, Failure, Result, Span};
use std::rc::Rc;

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
            context.failures.sort_by_key(|failure| matches!(failure, Failure::Reported));
            self.all_of::<()>(context.failures.drain(..).map(Err).collect())?;
        }
        Ok(regs)
    }

    /// Fails only at a limit. Other mistakes go to `context`.
    fn evaluate(&mut self, set: &SetExpr, context: &mut Context) -> Result<Vec<RegId>> {
        let mut steps = &set.steps[..];
        let mut regs = match &set.base {
            SetBase::Name(name) => {
                let regs = self.named(name, set.span, &mut steps, context);
                context.or_empty(regs)?
            }
            SetBase::Union(sets) => self.union(Vec::new(), sets.iter(), context)?,
            SetBase::Interleave(sets) => {
                let lists = sets
                    .iter()
                    .map(|set| self.evaluate(set, context))
                    .collect::<Result<Vec<_>>>()?;
                let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
                self.session.spend(5 * longest * lists.len(), set.span)?;
                let at = |position| {
                    lists.iter().filter_map(move |list: &Vec<_>| list.get(position).copied())
                };
                self.without_repeats((0..longest).flat_map(at).collect())
            }
        };
        while let [(step, span), rest @ ..] = steps {
            self.session.spend(20 + 3 * regs.len(), *span)?;
            match step {
                Step::Union(_) => {
                    let operands = steps.iter().map_while(|(step, _)| {
                        if let Step::Union(set) = step { Some(set) } else { None }
                    });
                    steps = &steps[operands.clone().count()..];
                    regs = self.union(regs, operands, context)?;
                    continue;
                }
                Step::Difference(other) | Step::Intersection(other) => {
                    let other = self.evaluate(other, context)?;
                    self.marks.reset(self.regs.len());
                    other.iter().for_each(|reg| _ = self.marks.insert(*reg));
                    regs.retain(|reg| {
                        self.marks.contains(*reg) == matches!(step, Step::Intersection(_))
                    });
                }
                // What is not ready counts as empty, so that one try finds all that is needed.
                _ if self.ready().is_err() || !context.failures.is_empty() => {}
                Step::Select(selection) => {
                    regs = context.or_empty(selection.apply(&regs, "set", *span))?
                }
                Step::SubReg(index) => {
                    regs = context.or_empty(self.parts_at(&regs, index, *span))?
                }
            }
            steps = rest;
        }
        Ok(regs)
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

    fn without_repeats(&mut self, mut regs: Vec<RegId>) -> Vec<RegId> {
        self.marks.reset(self.regs.len());
        regs.retain(|reg| self.marks.insert(*reg));
        regs
    }

    /// What `name` stands for. A family takes the first of `steps` if that picks by number.
    fn named(
        &mut self,
        name: &str,
        span: Span,
        steps: &mut &[(Step, Span)],
        context: &mut Context,
    ) -> Result<Vec<RegId>> {
        let (names, mut regs) = (&self.declarations.names, Vec::new());
        match names.get(name) {
            Some((Meaning::One(declared), _)) => {
                // A family may pick from a long tuple once for each of its own registers.
                if let [(Step::Select(at @ Selection::At(_)), at_span), rest @ ..] = steps
                    && let Some(Modal::Fixed(list)) = self.done(declared)
                {
                    *steps = rest;
                    return at.apply(list, "set", *at_span);
                }
                self.add_registers(declared, span, context, &mut regs)?
            }
            Some((Meaning::Family(family), _)) => {
                let family = &names.families[family];
                let mut members = &family.members[..];
                if let [(Step::Select(selection), span), rest @ ..] = steps
                    && let Some(numbered) = family.numbered(*selection, *span)
                {
                    // The number may belong to a piece of the family that a mistake hid.
                    let is_doubtful =
                        numbered.is_err() && self.declarations.is_incomplete(family.kind);
                    (members, *steps) =
                        (if is_doubtful { Err(Failure::Reported) } else { numbered }?, rest);
                }
                for (_, id) in members {
                    self.add_registers(
                        Declared { kind: family.kind, id: *id },
                        span,
                        context,
                        &mut regs,
                    )?;
                }
                if family.kind != ItemKind::Reg {
                    regs = self.without_repeats(regs);
                }
            }
            None => match self.tuple_names.get(name) {
                Some((reg, _)) => regs.push(*reg),
                None if self.names_are_final => return Err(self.unknown(name, span)),
                None => self.is_blocked = true,
            },
        }
        Ok(regs)
    }

    fn add_registers(
        &mut self,
        declared: Declared,
        span: Span,
        context: &mut Context,
        regs: &mut Vec<RegId>,
    ) -> Result<()> {
        match self.state(declared) {
            State::Pending if declared.kind == ItemKind::Tuple && self.tuples_must_wait => {
                self.is_blocked = true
            }
            State::Pending | State::Active => self.needs.push((declared, span)),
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
                return self.session.spend(10 + 10 * list.len(), span);
            }
        }
        self.session.spend(10, span)
    }

    /// The declared index that a `.sub_reg` names, where no inferred one has that name.
    fn declared_index(&self, name: &str, span: Span) -> Result<usize> {
        let looks_inferred = name
            .match_indices('_')
            .any(|(at, _)| self.declarations.index_names.get(&name[..at]).is_some());
        match self.declarations.index(name, span, self.session) {
            Err(Failure::New(error)) if looks_inferred && self.sub_regs.is_none() => {
                error.help("indices are inferred from all registers, so no `reg` or `tuple` can depend on one; declare it").fail()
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
            .and_then(|all| all.indices.iter().position(|known| &*known.name == index));
        let id = inferred.map_or_else(|| self.declared_index(index, span), Ok)?;
        self.session.spend(200 * regs.len(), span)?;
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
