//! Builds each declaration after those that it names, whatever order they were written in.
//!
//! A declaration is simply tried. If it names something that is not ready, it says so and is tried
//! again after that. An explicit stack keeps a long chain of declarations from overflowing rustc's.

use super::RegId;
use super::builder::{Builder, State};
use crate::declarations::{Declared, ItemKind, Modal};
use crate::diagnostics::{Diagnostic, Failure, Result, Span};
use std::mem;

impl Builder<'_> {
    pub fn build_all_registers(&mut self) -> Result<()> {
        // A name that nothing declares may be one that a later tuple makes, such as `R0_R1`. So
        // what uses one waits for another round, until a round builds nothing new.
        let mut waiting = self.round(self.all(&[ItemKind::Reg]))?;
        self.tuples_must_wait = false;
        waiting.extend(self.all(&[ItemKind::Tuple]));
        while !waiting.is_empty() {
            let before = waiting.len();
            waiting = self.round(waiting)?;
            self.names_are_final = waiting.len() == before;
        }
        self.names_are_final = true;
        Ok(())
    }

    /// Tries each of `waiting`, and gives those that must wait for another round.
    fn round(&mut self, mut waiting: Vec<Declared>) -> Result<Vec<Declared>> {
        self.run_each(&waiting)?;
        waiting.retain(|declared| matches!(self.state(*declared), State::Blocked));
        for declared in waiting.iter().copied().chain(self.all(&[ItemKind::Class, ItemKind::Set])) {
            self.session.spend(100, self.declarations.origin(declared).span())?;
            if matches!(self.state(declared), State::Blocked) {
                self.set_state(declared, State::Pending);
            }
        }
        Ok(waiting)
    }

    pub fn run_each(&mut self, all: &[Declared]) -> Result<()> {
        all.iter().try_for_each(|declared| self.run(*declared))
    }

    /// Fails if the declaration being tried has named something that is not ready.
    pub fn ready(&self) -> Result<()> {
        if self.needs.is_empty() && !self.is_blocked { Ok(()) } else { Err(Failure::Reported) }
    }

    fn run(&mut self, root: Declared) -> Result<()> {
        // `path` is the chain of active declarations, each of which waits for the next.
        let (mut stack, mut path) = (vec![root], Vec::new());
        while let Some(&current) = stack.last() {
            self.session.proceed()?;
            match self.state(current) {
                State::Pending => path.push(current),
                State::Active => {}
                _ => {
                    stack.pop();
                    continue;
                }
            }
            self.set_state(current, State::Active);
            self.current = Some(current);
            let mut outcome = self.attempt(current);
            self.current = None;
            let (needs, is_blocked) = (mem::take(&mut self.needs), mem::take(&mut self.is_blocked));
            let is_fatal = matches!(&outcome, Err(Failure::New(error)) if error.is_fatal());
            match needs.iter().find(|(need, _)| matches!(self.state(*need), State::Active)) {
                _ if is_fatal => {}
                Some(&(need, span)) => outcome = self.cycle(&path, need, span).fail(),
                None if !needs.is_empty() => {
                    stack.extend(needs.iter().rev().map(|(need, _)| *need));
                    continue;
                }
                None if is_blocked => {
                    self.set_state(current, State::Blocked);
                    path.pop();
                    continue;
                }
                None => {}
            }
            let outcome =
                self.session.check(self.declarations.origin(current).scope.blame(outcome));
            self.set_state(current, outcome.map_or(State::Failed, State::Done));
            path.pop();
        }
        Ok(())
    }

    fn attempt(&mut self, Declared { kind, id }: Declared) -> Result<Modal<Vec<RegId>>> {
        let declarations = self.declarations;
        match kind {
            ItemKind::Reg => self.build_reg(id).map(|reg| Modal::Fixed(vec![reg])),
            ItemKind::Tuple => self.build_tuple(id).map(Modal::Fixed),
            ItemKind::Class => {
                self.resolve(&declarations.classes[id].def()?.regs).map(Modal::Fixed)
            }
            _ => {
                let sets = declarations.sets[id].def()?;
                declarations.modes.tabulate(|choice, consulted| {
                    self.resolve_in(
                        sets.consult(choice, &declarations.modes, consulted),
                        choice,
                        consulted,
                    )
                })
            }
        }
    }

    /// The error for the last of `path` naming, at `span`, the earlier `need`.
    fn cycle(&self, path: &[Declared], need: Declared, span: Span) -> Diagnostic {
        let origin = |declared: &Declared| self.declarations.origin(*declared);
        let cycle = path.iter().skip_while(|declared| **declared != need).chain([&need]);
        let mut names: Vec<&str> = cycle.map(|declared| &*origin(declared).name).collect();
        if names.len() > 12 {
            names.splice(6..names.len() - 5, ["..."]);
        }
        let message = format!(
            "`{}` is defined in terms of itself: {}",
            origin(&need).name,
            names.join(" -> ")
        );
        Diagnostic::error(span, message)
            .help("break the cycle; only a class's `order` may name the class itself")
    }
}
