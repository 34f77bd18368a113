//! Shows the compiler's errors and warnings as rustc would, with their source lines.

use super::Source;
use super::blocks::Block;
use crate::failure::{self, Failure, Result};
use crate::sheet::counted;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use proc_macro2::LexError;
use regdef_compiler::Compiled;
use regdef_compiler::diagnostics::{Diagnostic, Span};
use std::ops::Range;

impl Source {
    /// Compiles `block`. If it has errors, they are reported.
    pub fn compile(&self, block: &Block) -> Result<Compiled> {
        regdef_compiler::compile(block.tokens.clone()).map_err(|rejected| {
            let diagnostics = &rejected.diagnostics;
            diagnostics.iter().for_each(|diagnostic| self.report(diagnostic, block));
            let count = diagnostics.iter().filter(|diagnostic| diagnostic.lint.is_none()).count();
            let place = self.place(block.call);
            Failure::new(format!("the block at {place} has {}", counted(count, "error")))
        })
    }

    /// Writes an error or a warning about `block` to standard error.
    pub fn report(&self, diagnostic: &Diagnostic, block: &Block) {
        let place = |span: Span| {
            let first = span.first.byte_range();
            let last = span.last.byte_range();
            // What concerns no token in particular is about the whole call.
            if first.end == 0 {
                block.call.byte_range()
            } else {
                first.start..last.end.max(first.end)
            }
        };
        let related = diagnostic.related.iter();
        let snippet = self.snippet(place(diagnostic.span)).annotations(
            related.map(|(span, note)| AnnotationKind::Context.span(place(*span)).label(note)),
        );
        let level = if diagnostic.lint.is_some() { Level::WARNING } else { Level::ERROR };
        let allow = diagnostic.lint.map(|lint| format!("`#[allow({})]`", lint.name()));
        let allow = allow
            .filter(|allow| diagnostic.help.iter().all(|help| !help.contains(allow)))
            .map(|allow| Level::NOTE.message(format!("{allow} on the item silences this")));
        render(
            Group::with_title(level.primary_title(&diagnostic.message))
                .element(snippet)
                .elements(diagnostic.help.iter().map(|help| Level::HELP.message(help)))
                .elements(allow),
        );
    }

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
        render(Group::with_title(title).element(self.snippet(start..end)));
        Failure::new(format!("`{}` is not valid Rust", self.path))
    }

    fn snippet(&self, place: Range<usize>) -> Snippet<'_, annotate_snippets::Annotation<'_>> {
        Snippet::source(&self.text).path(&self.path).annotation(AnnotationKind::Primary.span(place))
    }
}

fn render(group: Group<'_>) {
    failure::tell(&(Renderer::styled().render(&[group]) + "\n"));
}
