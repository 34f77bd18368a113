//! Decides whether an unknown name is a mistake of its own.
//!
//! It may be the name of a register that a failed tuple would have made. Such a *doubt* is reported
//! only if nothing else explains why the block failed.

use super::builder::{Builder, State};
use crate::declarations::{Declared, ItemKind};
use crate::diagnostics::{Diagnostic, Failure, Span};

/// Any more would not be shown.
const MAX_DOUBTS: usize = 100;

pub(super) struct Doubt {
    error: Diagnostic,
    /// Whether it kept a tuple from being built, and so may be the cause of the others.
    stopped_a_tuple: bool,
}

impl Builder<'_> {
    pub fn unknown(&mut self, name: &str, span: Span) -> Failure {
        let declarations = self.declarations;
        let kinds = [ItemKind::Reg, ItemKind::Tuple, ItemKind::Class, ItemKind::Set];
        if kinds.iter().any(|kind| declarations.is_incomplete(*kind))
            || self.session.has_reported(span)
            || self.doubts.len() == MAX_DOUBTS
            || self.doubts.iter().any(|doubt| doubt.error.span.is_same_place(span))
        {
            return Failure::Reported;
        }
        let known = declarations.names.all().chain(self.tuple_names.keys().map(|name| &**name));
        let index = declarations.index_names.get(name).map(|_| {
            format!("`{name}` is an index; take the parts of a set with `.sub_reg({name})`")
        });
        let error = Diagnostic::error(
            span,
            format!("there is no register, family, tuple, class or set `{name}`"),
        )
        .prefer_help(index)
        .prefer_help(self.session.did_you_mean(span, name, known));

        let looks_joined =
            name.match_indices('_').any(|(at, _)| declarations.names.get(&name[..at]).is_some());
        let mut may_be_made = false;
        let mut stopped_a_tuple = false;
        for tuple in declarations.tuples.ids().map(Declared::Tuple) {
            match self.state(tuple) {
                State::Done(_) => {}
                State::Active => stopped_a_tuple = true,
                _ => may_be_made |= looks_joined || declarations.origin(tuple).has_name_key(),
            }
        }
        if may_be_made {
            self.doubts.push(Doubt { error, stopped_a_tuple });
            return Failure::Reported;
        }
        error.into()
    }

    pub fn report_doubts(&mut self) {
        if self.session.has_errors() {
            return;
        }
        let only_causes = self.doubts.iter().any(|doubt| doubt.stopped_a_tuple);
        for doubt in self.doubts.drain(..).filter(|doubt| doubt.stopped_a_tuple == only_causes) {
            self.session.report(doubt.error);
        }
    }
}
