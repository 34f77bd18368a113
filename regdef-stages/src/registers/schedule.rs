//! Builds each declaration after those that it names, whatever order they were written in.
//!
//! A declaration is simply tried. If it names something that is not ready, it says so and is tried
//! again after that. An explicit stack keeps a long chain of declarations from overflowing rustc's.

use super::builder::{Builder, State};
use crate::declarations::{Declared, Modal};
use crate::diagnostics::{Diagnostic, Failure, Result, Span};
use crate::ids::RegId;
use std::mem;

/// For each declaration that is looked at after a round.
const ROUND_STEPS: usize = 100;

/// What came of trying a declaration.
enum Attempt {
    Finished(Result<Modal<Vec<RegId>>>),
    /// These must be built first.
    Needs(Vec<Declared>),
    /// It must wait for another round.
    Blocked,
}

impl Builder<'_> {
    pub fn build_all_registers(&mut self) -> Result<()> {
        // A name that nothing declares may be one that a later tuple makes, such as `R0_R1`. So
        // what uses one waits for another round, until a round builds nothing new.
        let mut waiting = self.round(self.declarations.regs.ids().map(Declared::Reg).collect())?;
        self.tuples_must_wait = false;
        waiting.extend(self.declarations.tuples.ids().map(Declared::Tuple));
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
        for declared in waiting.iter().copied().chain(self.classes_and_sets()) {
            self.session.spend(ROUND_STEPS, self.declarations.origin(declared).span())?;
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

    /// The values of `results`. Fails if any did, or is not ready, and reports all but the first.
    pub fn all_of<T>(&self, results: Vec<Result<T>>) -> Result<Vec<T>> {
        self.ready()?;
        let mut results = results.into_iter();
        let values = results.by_ref().collect();
        let scope = self.current.map(|current| self.declarations.origin(current).scope.clone());
        let scope = scope.unwrap_or_default();
        results.for_each(|result| drop(self.session.check(scope.blame(result))));
        values
    }

    /// Builds `root`, and first whatever it needs.
    fn run(&mut self, root: Declared) -> Result<()> {
        let mut stack = vec![root];
        // The active declarations, each of which waits for the next.
        let mut path = Vec::new();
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
            let state = match self.attempt(current, &path) {
                Attempt::Needs(needs) => {
                    stack.extend(needs.iter().rev());
                    continue;
                }
                Attempt::Blocked => State::Blocked,
                Attempt::Finished(regs) => {
                    let regs = self.declarations.origin(current).scope.blame(regs);
                    self.session.check(regs).map_or(State::Failed, State::Done)
                }
            };
            self.set_state(current, state);
            path.pop();
        }
        Ok(())
    }

    /// Tries `current`, the last of `path`.
    fn attempt(&mut self, current: Declared, path: &[Declared]) -> Attempt {
        self.current = Some(current);
        let regs = self.registers_of(current);
        self.current = None;
        let needs = mem::take(&mut self.needs);
        let is_blocked = mem::take(&mut self.is_blocked);
        if matches!(&regs, Err(Failure::New(error)) if error.is_fatal()) {
            return Attempt::Finished(regs);
        }
        match needs.iter().find(|need| matches!(self.state(need.value), State::Active)) {
            Some(need) => Attempt::Finished(self.cycle(path, need.value, need.span).fail()),
            None if !needs.is_empty() => Attempt::Needs(needs.iter().map(|it| it.value).collect()),
            None if is_blocked => Attempt::Blocked,
            None => Attempt::Finished(regs),
        }
    }

    fn registers_of(&mut self, declared: Declared) -> Result<Modal<Vec<RegId>>> {
        let declarations = self.declarations;
        let modes = &declarations.modes;
        match declared {
            Declared::Reg(id) => self.build_reg(id).map(|reg| Modal::Fixed(vec![reg])),
            Declared::Tuple(id) => self.build_tuple(id).map(Modal::Fixed),
            Declared::Class(id) => {
                self.resolve(&declarations.classes[id].def()?.regs).map(Modal::Fixed)
            }
            Declared::Set(id) => {
                let sets = declarations.sets[id].def()?;
                modes.tabulate(|choice, consulted| {
                    self.resolve_in(sets.consult(choice, modes, consulted), choice, consulted)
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
