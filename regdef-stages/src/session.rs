//! Collects the mistakes of one run of the compiler, and counts its work.
//!
//! A *step* is about one turn of the compiler's cheapest loop. Each stage says beside its work how
//! many steps that takes, in constants whose names end in `_STEPS`. They need only be right within
//! a factor of two or so.

use crate::collections::Set;
use crate::diagnostics::{Diagnostic, Failure, Lint, Result, Span, did_you_mean};
use crate::limits;
use std::cell::{Cell, RefCell};

/// Past this many errors, the rest would only scroll the first ones away.
const MAX_ERRORS: usize = 100;
const MESSAGE_STEPS: usize = 1_000;

/// A place that has a diagnostic of some sort already.
#[derive(PartialEq, Eq, Hash)]
struct Reported {
    span_id: u32,
    lint: Option<Lint>,
}

/// What one run of the compiler has found and spent.
#[derive(Default)]
pub struct Session {
    diagnostics: RefCell<Vec<Diagnostic>>,
    reported: RefCell<Set<Reported>>,
    errors: Cell<usize>,
    is_stopped: Cell<bool>,
    steps: Cell<usize>,
    has_sample_numbers: Cell<bool>,
}

impl Session {
    /// Records a diagnostic, unless its place already has one of its sort.
    pub fn report(&self, diagnostic: Diagnostic) {
        if diagnostic.depends_on_numbers && self.has_sample_numbers.get() {
            return;
        }
        let is_new = self
            .reported
            .borrow_mut()
            .insert(Reported { span_id: diagnostic.span.id, lint: diagnostic.lint });
        // Making a message that a loop then repeats is work too.
        self.steps.set(self.steps.get().saturating_add(MESSAGE_STEPS));
        if self.is_stopped() {
            return;
        }
        self.errors.set(self.errors.get() + usize::from(is_new && diagnostic.lint.is_none()));
        self.is_stopped.set(diagnostic.is_fatal() || self.errors.get() == MAX_ERRORS);
        if is_new {
            self.diagnostics.borrow_mut().push(diagnostic);
        }
    }

    /// The value, or `None` once the failure is recorded.
    pub fn check<T>(&self, result: Result<T>) -> Option<T> {
        match result {
            Ok(value) => return Some(value),
            Err(Failure::New(diagnostic)) => self.report(*diagnostic),
            Err(Failure::Reported) => {}
        }
        None
    }

    /// Runs `work` on numbers that are made up, so that only mistakes for any numbers count.
    pub fn with_sample_numbers(&self, work: impl FnOnce()) {
        self.has_sample_numbers.set(true);
        work();
        self.has_sample_numbers.set(false);
    }

    /// Whether anything but lints was reported.
    pub fn has_errors(&self) -> bool {
        self.errors.get() > 0
    }

    /// Whether `span` has an error already.
    pub fn has_reported(&self, span: Span) -> bool {
        self.reported.borrow().contains(&Reported { span_id: span.id, lint: None })
    }

    /// Whether a limit was passed, so that no more work should be done.
    pub fn is_stopped(&self) -> bool {
        self.is_stopped.get()
    }

    /// Fails if no more work should be done.
    pub fn proceed(&self) -> Result<()> {
        if self.is_stopped() { Err(Failure::Reported) } else { Ok(()) }
    }

    /// Counts work whose amount no other limit bounds, so that no block can hang the build.
    #[inline]
    pub fn spend(&self, steps: usize, span: Span) -> Result<()> {
        let spent = self.steps.get().saturating_add(steps);
        self.steps.replace(spent);
        if spent <= limits::STEPS.max { Ok(()) } else { limits::STEPS.check(spent, span) }
    }

    /// Proposes the candidate that `name`, at `span`, is likely a slip for.
    pub fn did_you_mean<'a>(
        &self,
        span: Span,
        name: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Option<String> {
        // A family would search once for each of its registers, only to be reported once.
        let is_wanted = !self.is_stopped() && !self.has_reported(span);
        is_wanted.then(|| did_you_mean(name, candidates)).flatten()
    }

    /// All that was reported, in order.
    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        self.diagnostics.into_inner()
    }
}
