//! Errors and warnings.

mod lint;
mod suggest;

pub use lint::Lint;

use std::fmt::{self, Display};
use std::sync::atomic::{AtomicU32, Ordering};

/// A stretch of the user's tokens.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    /// The first token.
    pub first: proc_macro2::Span,
    /// The last token. Stable Rust cannot join the two.
    pub last: proc_macro2::Span,
    /// Tells one place in the block from another, so that a loop reports each mistake once.
    pub id: u32,
}

impl Span {
    /// From one token to another.
    pub fn new(first: proc_macro2::Span, last: proc_macro2::Span) -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self { first, last, id: NEXT.fetch_add(1, Ordering::Relaxed) }
    }

    /// One token.
    pub fn of(token: proc_macro2::Span) -> Self {
        Self::new(token, token)
    }

    /// Whether both are the same tokens of the block.
    pub fn is_same_place(self, other: Span) -> bool {
        self.id == other.id
    }

    /// From the start of this span to the end of `end`.
    pub fn to(self, end: Span) -> Self {
        Self::new(self.first, end.last)
    }
}

/// An error, or a lint's warning.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// The tokens to change.
    pub span: Span,
    /// What is wrong, and in which turn of a loop or family.
    pub message: String,
    /// The way out.
    pub help: Option<String>,
    /// Another place that takes part, and what it is.
    pub related: Option<(Span, String)>,
    /// The lint, if this is a warning.
    pub lint: Option<Lint>,
    /// Whether compiling must stop here.
    is_fatal: bool,
    /// Whether it is the same in every turn, so that naming one would mislead.
    pub(crate) is_for_all_turns: bool,
    /// Whether other numbers in the same expression might be right.
    pub(crate) depends_on_numbers: bool,
}

impl Diagnostic {
    /// An error at `span`.
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            help: None,
            related: None,
            lint: None,
            is_fatal: false,
            is_for_all_turns: false,
            depends_on_numbers: false,
        }
    }

    pub(crate) fn warning(lint: Lint, span: Span, message: impl Into<String>) -> Self {
        Self { lint: Some(lint), ..Self::error(span, message) }
    }

    /// The same, with what to do about it.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Replaces the help, if there is a better one.
    pub fn prefer_help(self, help: Option<impl Into<String>>) -> Self {
        Self { help: help.map(Into::into).or(self.help), ..self }
    }

    /// Points to another place too, unless that is this one in an earlier turn.
    pub fn related(self, span: Span, note: impl Into<String>) -> Self {
        let related = (!span.is_same_place(self.span)).then(|| (span, note.into()));
        Self { related, ..self }
    }

    /// The same, after which no more work is done.
    pub fn fatal(self) -> Self {
        Self { is_fatal: true, ..self }
    }

    pub(crate) fn for_all_turns(self) -> Self {
        Self { is_for_all_turns: true, ..self }
    }

    pub(crate) fn for_these_numbers(self) -> Self {
        Self { depends_on_numbers: true, ..self }
    }

    pub(crate) fn is_fatal(&self) -> bool {
        self.is_fatal
    }

    /// Fails with this error.
    pub fn fail<T>(self) -> Result<T> {
        Err(self.into())
    }
}

/// Writes the message, and the help on a second line.
impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "\nhelp: {help}"))
    }
}

/// Why a step gave no result.
#[derive(Debug)]
pub enum Failure {
    /// It found a mistake.
    New(Box<Diagnostic>),
    /// It depends on something whose mistake is already reported.
    Reported,
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::New(Box::new(diagnostic))
    }
}

/// A value, or a mistake that may be reported already.
pub type Result<T> = std::result::Result<T, Failure>;

/// Proposes the candidate that `name` is likely a slip for.
pub fn did_you_mean<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    suggest::closest(name, candidates).map(|closest| format!("did you mean `{closest}`?"))
}

/// Lists names for a message: `` `a`, `b` and `c` ``. A long list is cut short.
pub fn listed(names: impl IntoIterator<Item = impl Display>) -> String {
    /// Enough for every key of an item.
    const SHOWN: usize = 24;
    let mut names = names.into_iter();
    let mut shown: Vec<_> = names.by_ref().take(SHOWN).map(|name| format!("`{name}`")).collect();
    match names.count() {
        0 => {}
        more => shown.push(format!("{more} more")),
    }
    match shown.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => shown.concat(),
    }
}

/// A count with its noun: `1 register`, `2 registers`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
