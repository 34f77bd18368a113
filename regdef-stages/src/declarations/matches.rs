//! Evaluates a `match` on a mode.

use super::Variant;
use super::evaluate::{Choosing, Evaluator, NODE_STEPS};
use super::modes::{ModeDecl, Modes};
use crate::diagnostics::{Diagnostic, Failure, Result, Span, listed};
use crate::syntax::ast::{Arm, Case, CheckedMatch, Expr, Match, Name};
use std::ops::Range;

const MODE_VALUE_STEPS: usize = 4;

impl Evaluator<'_> {
    /// The arm of the current choice.
    pub fn arm<'e>(&self, matched: &'e Match, span: Span) -> Result<&'e Expr> {
        let Some(Choosing { modes, choice }) = self.choosing else {
            let help = "only a register's own spellings, numbers, costs, `exists`, orders, sets and roles \
                        can; for other widths or members, extend the file and set a `param`";
            return Diagnostic::error(span, "this value cannot depend on a mode").help(help).fail();
        };
        let checked_now;
        let checked = match matched.checked.get() {
            Some(known) => known,
            None => {
                checked_now = self.check_match(matched, modes, span)?;
                // Without variables, it is the same for every register and in every turn.
                if matched.names().all(|name| self.is_bare(name)) {
                    matched.checked.get_or_init(|| checked_now)
                } else {
                    &checked_now
                }
            }
        };
        self.consulted.set(self.consulted.get() | 1 << checked.mode);
        let arm = checked.arm_of_value[modes.value(choice, checked.mode)];
        Ok(&matched.arms[arm].value)
    }

    fn check_match(&self, matched: &Match, modes: &Modes, span: Span) -> Result<CheckedMatch> {
        let mode = self.mode(&matched.mode, modes)?;
        let ModeDecl { variant, values, .. } = &modes.list[mode];
        let arm_of_value = self.arm_of_each_value(&matched.arms, variant, values, span)?;
        Ok(CheckedMatch { mode, arm_of_value })
    }

    fn mode(&self, mode: &Name, modes: &Modes) -> Result<usize> {
        let name = self.identifier(mode)?;
        let known = modes.list.iter().map(|mode| &*mode.variant.name);
        match known.clone().position(|known| known == &*name) {
            Some(position) => Ok(position),
            None if self.modes_are_incomplete => Err(Failure::Reported),
            None => Diagnostic::error(mode.span, format!("unknown mode `{name}`"))
                .help(format!(
                    "declare it: `mode {name} {{ A, B }}`; or, for a number or a field, use `if`"
                ))
                .prefer_help(self.session.did_you_mean(mode.span, &name, known))
                .fail(),
        }
    }

    /// Fails unless each value has an arm, and each arm a value.
    fn arm_of_each_value(
        &self,
        arms: &[Arm],
        mode: &Variant,
        values: &[Variant],
        span: Span,
    ) -> Result<Vec<usize>> {
        let mut chosen = vec![None; values.len()];
        for (nth, arm) in arms.iter().enumerate() {
            let mut is_reached = false;
            for case in &arm.cases {
                self.session.spend(NODE_STEPS + MODE_VALUE_STEPS * values.len(), span)?;
                // A spare `_` is harmless, and in a loop some turns may need it.
                is_reached |= matches!(case, Case::Range { start: None, end: None, .. });
                for slot in chosen[self.covered(case, arm.span, mode, values)?]
                    .iter_mut()
                    .filter(|slot| slot.is_none())
                {
                    *slot = Some(nth);
                    is_reached = true;
                }
            }
            if !is_reached {
                let error = Diagnostic::error(arm.span, "this arm is never reached");
                return error.help("the arms above it cover all its values").fail();
            }
        }
        chosen.iter().copied().collect::<Option<_>>().ok_or_else(|| {
            let missed = values.iter().zip(&chosen).filter(|(_, arm)| arm.is_none());
            let missed = listed(missed.map(|(value, _)| &value.name));
            let error = Diagnostic::error(span, format!("this `match` misses {missed}"));
            error
                .help("add an arm, or `_ => None` if there is no value there")
                .for_all_turns()
                .into()
        })
    }

    /// The positions of the values that `case` covers.
    fn covered(
        &self,
        case: &Case,
        span: Span,
        mode: &Variant,
        values: &[Variant],
    ) -> Result<Range<usize>> {
        let name = &mode.name;
        let known = values.iter().map(|known| &*known.name);
        let position = |value: &Name| {
            let wanted = self.identifier(value)?;
            known.clone().position(|known| known == &*wanted).ok_or_else(|| {
                let error = Diagnostic::error(
                    value.span,
                    format!("the mode `{name}` has no value `{wanted}`"),
                )
                .help(format!("its values are {}", listed(known.clone())));
                Failure::from(error.prefer_help(self.session.did_you_mean(
                    value.span,
                    &wanted,
                    known.clone(),
                )))
            })
        };
        let range = match case {
            Case::One(value) => position(value).map(|at| at..at + 1)?,
            Case::Range { start, end, is_inclusive } => {
                let last = end.as_ref().map(position).transpose()?;
                start.as_ref().map_or(Ok(0), position)?
                    ..last.map_or(values.len(), |last| last + usize::from(*is_inclusive))
            }
        };
        if range.is_empty() {
            let error = Diagnostic::error(span, format!("this range holds no value of `{name}`"));
            return error.help(format!("its values are, in order, {}", listed(known))).fail();
        }
        Ok(range)
    }
}

impl Match {
    /// The name of the mode, and those in the patterns.
    fn names(&self) -> impl Iterator<Item = &Name> {
        let ends = self.arms.iter().flat_map(|arm| &arm.cases).flat_map(|case| match case {
            Case::One(value) => [Some(value), None],
            Case::Range { start, end, .. } => [start.as_ref(), end.as_ref()],
        });
        ends.flatten().chain([&self.mode])
    }
}
