//! Shows the compiler's errors and warnings as rustc would, with their source lines.

use super::Source;
use super::files::{BlockRef, Files};
use crate::failure::{self, Failure};
use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use proc_macro2::{LexError, Span};
use regdef_compiler::diagnostics::{Diagnostic, Lint};
use std::ops::Range;

/// The first and the last of some tokens.
type Ends = [Span; 2];

/// An error or a warning, of the compiler or of the command.
pub struct Problem {
    pub ends: Ends,
    pub message: String,
    pub help: Option<String>,
    /// Other places that take part, and what each is.
    pub related: Vec<(Ends, String)>,
    pub lint: Option<Lint>,
}

impl Problem {
    pub fn related(mut self, token: Span, note: &str) -> Self {
        self.related.push(([token; 2], note.into()));
        self
    }
}

impl From<&Diagnostic> for Problem {
    fn from(diagnostic: &Diagnostic) -> Self {
        let related = diagnostic.related.iter();
        Self {
            ends: [diagnostic.span.first, diagnostic.span.last],
            message: diagnostic.message.clone(),
            help: diagnostic.help.clone(),
            related: related.map(|(span, note)| ([span.first, span.last], note.clone())).collect(),
            lint: diagnostic.lint,
        }
    }
}

impl Files {
    /// Writes a problem of `block` to standard error. Its places may lie in the sources of bases.
    pub fn report(&self, problem: &Problem, block: BlockRef) {
        let (source, range) = self.locate(problem.ends, block);
        let mut snippets = vec![source.snippet(AnnotationKind::Primary.span(range))];
        for (ends, note) in &problem.related {
            let (other, range) = self.locate(*ends, block);
            let annotation = AnnotationKind::Context.span(range).label(note);
            if std::ptr::eq(source, other) {
                snippets[0] = snippets[0].clone().annotation(annotation);
            } else {
                snippets.push(other.snippet(annotation));
            }
        }
        let level = if problem.lint.is_some() { Level::WARNING } else { Level::ERROR };
        let allow = problem.lint.map(|lint| format!("`#[allow({})]`", lint.name()));
        let allow = allow
            .filter(|allow| problem.help.iter().all(|help| !help.contains(allow)))
            .map(|allow| Level::NOTE.message(format!("{allow} on the item silences this")));
        render(
            Group::with_title(level.primary_title(&problem.message))
                .elements(snippets)
                .elements(problem.help.iter().map(|help| Level::HELP.message(help)))
                .elements(allow),
        );
    }

    fn locate(&self, [first, last]: Ends, block: BlockRef) -> (&Source, Range<usize>) {
        match self.source_of(first) {
            Some(source) => (source, first.join(last).unwrap_or(first).byte_range()),
            // What concerns no token in particular is about the whole call.
            None => (&self[block.file].source, self[block].call.byte_range()),
        }
    }
}

impl Source {
    /// Reports the place at which the text stops being Rust's tokens.
    pub(super) fn report_bad_token(&self, error: &LexError) -> Failure {
        let start = error.span().byte_range().start.min(self.text.len());
        let rest = self.text.get(start..).unwrap_or_default();
        let first = rest.chars().next().unwrap_or_default();
        let message = match first {
            '(' | '[' | '{' => format!("this `{first}` is never closed"),
            ')' | ']' | '}' => format!("this `{first}` does not match the last open bracket"),
            '"' => "this string is never closed, or has a bad escape".into(),
            '/' if rest.starts_with("/*") => "this comment is never closed".into(),
            _ => format!("no Rust token starts with this `{}`", first.escape_debug()),
        };
        let end = start + if rest.is_empty() { 0 } else { first.len_utf8() };
        let title = Level::ERROR.primary_title(message);
        let place = AnnotationKind::Primary.span(start..end);
        render(Group::with_title(title).element(self.snippet(place)));
        Failure::new(format!("`{}` is not valid Rust", self.path))
    }

    fn snippet<'a>(&'a self, annotation: Annotation<'a>) -> Snippet<'a, Annotation<'a>> {
        Snippet::source(&self.text).path(&self.path).annotation(annotation)
    }
}

fn render(group: Group<'_>) {
    failure::tell(&(Renderer::styled().render(&[group]) + "\n"));
}
