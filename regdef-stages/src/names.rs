//! Which names generated items can have.

use crate::diagnostics::{Diagnostic, Result, Span};
use crate::function_names::{CLASS, ENUM, FLAGS, MODE, REG, SET, SUB_IDX};
use crate::limits;
use unicode_normalization::UnicodeNormalization;

/// Words that need `r#` to be identifiers, in any edition.
const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

/// Words that are no identifiers even with `r#`.
const PATH_KEYWORDS: &[&str] = &["_", "crate", "self", "Self", "super"];

/// The types that every file has.
pub(crate) const GENERATED_TYPES: [&str; 7] =
    ["Reg", "Class", "SubIdx", "Set", "ValueType", "Flags", "Mode"];

/// The derives on a type name `bool`, so no type beside it may have that name.
const PRIMITIVES: &[&str] = &["bool"];

/// Where a name ends up in the generated code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    /// A variant or constant of `Reg`.
    Reg,
    /// A variant of `Class`, and a type in `class`.
    Class,
    /// A variant of `SubIdx`.
    SubIdx,
    /// A variant of `Set`.
    Set,
    /// A variant of `ValueType`, or of a mode.
    Variant,
    /// A constant of `Flags`.
    Flags,
    /// A type beside the generated ones: the file, or a mode.
    Type,
    /// A function of `Mode`.
    Mode,
}

impl Namespace {
    /// The generated item that holds such names, as a message calls it.
    fn holder(self) -> &'static str {
        match self {
            Self::Reg => "`Reg`",
            Self::Class => "`Class`",
            Self::SubIdx => "`SubIdx`",
            Self::Set => "`Set`",
            Self::Variant => "every generated enum",
            Self::Flags => "`Flags`",
            Self::Type => "the generated code",
            Self::Mode => "`Mode`",
        }
    }

    /// The names that the generated code has here.
    fn own_names(self) -> &'static [&'static [&'static str]] {
        match self {
            Self::Reg => &[ENUM, REG],
            Self::Class => &[ENUM, CLASS, PRIMITIVES],
            Self::SubIdx => &[ENUM, SUB_IDX],
            Self::Set => &[ENUM, SET],
            Self::Variant => &[ENUM],
            Self::Flags => &[FLAGS],
            Self::Type => &[&GENERATED_TYPES, &["class"], PRIMITIVES],
            Self::Mode => &[MODE, &["default"]],
        }
    }

    /// Whether the generated code uses `name` here.
    pub fn is_reserved(self, name: &str) -> bool {
        // Every function's name is short and starts in lower case, and few users' names are both.
        let may_be_function = name.len() < 32 && name.starts_with(|c: char| c.is_ascii_lowercase());
        (may_be_function || self == Self::Type)
            && self.own_names().iter().any(|names| names.contains(&name))
    }

    /// Fails unless an item here can be called `name`.
    pub fn check(self, name: &str, span: Span) -> Result<()> {
        limits::STRING_BYTES.check(name.len(), span)?;
        if !is_identifier(name) {
            return Diagnostic::error(span, format!("{name:?} is not a Rust identifier"))
                .help("a name has letters, digits and `_`, and starts with no digit; a spelling goes in `asm`")
                .fail();
        }
        if self.is_reserved(name) {
            let message = format!("the name `{name}` is taken by {}", self.holder());
            return Diagnostic::error(span, message).help("choose another name").fail();
        }
        Ok(())
    }
}

/// Whether `name` is an identifier, perhaps only with `r#`.
pub fn is_identifier(name: &str) -> bool {
    let mut chars = name.chars();
    chars.next().is_some_and(|first| first == '_' || unicode_ident::is_xid_start(first))
        && chars.all(unicode_ident::is_xid_continue)
        && !PATH_KEYWORDS.contains(&name)
}

/// Whether `word` is an identifier only with `r#`.
pub fn is_keyword(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_lowercase()) && KEYWORDS.contains(&word)
}

/// `name` as rustc compares it.
pub fn normalized(name: &str) -> String {
    if name.is_ascii() { name.into() } else { name.nfc().collect() }
}

/// `WaveSize` as `wave_size`.
pub(crate) fn snake_case(name: &str) -> String {
    let chars: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (at, &c) in chars.iter().enumerate() {
        let follows_word = at > 0 && chars[at - 1] != '_';
        let ends_acronym = chars.get(at + 1).is_some_and(char::is_ascii_lowercase);
        if c.is_ascii_uppercase()
            && follows_word
            && (!chars[at - 1].is_ascii_uppercase() || ends_acronym)
        {
            snake.push('_');
        }
        snake.push(c.to_ascii_lowercase());
    }
    snake
}

/// `wanted`, or if that is taken, the first of `wanted_2`, `wanted_3`, ... that is not.
pub(crate) fn unique(wanted: String, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = wanted.clone();
    let mut number = 1;
    while is_taken(&name) {
        number += 1;
        name = format!("{wanted}_{number}");
    }
    name
}
