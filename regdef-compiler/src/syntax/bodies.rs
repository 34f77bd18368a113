//! Parses the bodies of items: `key = value, list(..), word`.

use super::ast::{Body, ItemKind, Name, Spanned};
use super::keys::{self, Key, Keys, keys_of};
use super::values::Entries;
use super::{from_syn, guard, is_punct, look_through, paste, shown, tablegen};
use crate::diagnostics::{Diagnostic, Result, Span, did_you_mean, listed};
use crate::session::Session;
use proc_macro2::{Delimiter, Group, TokenTree};
use syn::Meta;

/// The keys that a tuple of windows needs, and those that it may have. A zipped one has `parts` in
/// their place.
const NEEDED_FOR_WINDOWS: [&str; 3] = ["of", "size", "index"];
const ONLY_FOR_WINDOWS: [&str; 6] = ["of", "size", "index", "stride", "spacing", "wrap"];
/// The keys of `gdb` that are about the whole machine. Any other adds registers to a feature.
const FOR_ALL_OF_GDB: [&str; 3] = ["architecture", "osabi", "big_endian"];

/// Parses the body of an item that has keys. Reports every mistake, and then gives `None`.
pub(super) fn parse(
    kind: ItemKind,
    name: &Name,
    braces: &Group,
    session: &Session,
) -> Option<Body> {
    let tokens: Vec<_> = braces.stream().into_iter().collect();
    let mut check = KeyCheck { kind, known: keys_of(kind), given: Vec::new() };
    let mut entries = Entries { given: Vec::new(), session };
    let mut is_whole = true;
    for entry in tokens.split(|token| is_punct(token, ',')).filter(|entry| !entry.is_empty()) {
        match session.check(check.take(entry).and_then(|name| Ok((name, parse_entry(entry)?)))) {
            Some(entry) => entries.given.push(entry),
            None => is_whole = false,
        }
    }
    // After a mistake, a key that seems to be missing may be the one that was meant.
    is_whole = is_whole && session.check(check.check_combination(name)).is_some();
    let body = match kind {
        ItemKind::Flags | ItemKind::Mode | ItemKind::Data => return None,
        ItemKind::Index => keys::IndexKeys::read(&entries).map(Box::new).map(Body::Index),
        ItemKind::Reg => keys::RegKeys::read(&entries).map(Box::new).map(Body::Reg),
        ItemKind::Tuple => keys::TupleKeys::read(&entries).map(Box::new).map(Body::Tuple),
        ItemKind::Class => keys::ClassKeys::read(&entries).map(Box::new).map(Body::Class),
        ItemKind::Set => keys::SetKeys::read(&entries).map(Box::new).map(Body::Set),
        ItemKind::Roles => keys::RoleKeys::read(&entries).map(Box::new).map(Body::Roles),
        ItemKind::Gdb => keys::GdbKeys::read(&entries).map(Box::new).map(Body::Gdb),
        ItemKind::Syntax => keys::SyntaxKeys::read(&entries).map(Box::new).map(Body::Syntax),
    };
    body.filter(|_| is_whole)
}

fn parse_entry(entry: &[TokenTree]) -> Result<Meta> {
    guard::check_expression(entry)?;
    let tokens = [look_through(&entry[0])].into_iter().chain(entry[1..].iter().cloned());
    syn::parse2(tokens.collect()).map_err(|error| from_syn(error, entry[entry.len() - 1].span()))
}

/// The keys of one body, as far as it has been read.
struct KeyCheck {
    kind: ItemKind,
    known: Vec<Key>,
    given: Vec<Spanned<&'static str>>,
}

impl KeyCheck {
    fn find_given(&self, name: &str) -> Option<Span> {
        self.given.iter().find(|key| key.value == name).map(|key| key.span)
    }

    /// The key that `entry` starts with, which the item must have, and not have been given yet.
    fn take(&mut self, entry: &[TokenTree]) -> Result<&'static str> {
        let span = Span::of(entry[0].span());
        let key = self.recognize(entry, span)?;
        let name = key.name;
        if let Some(first) = self.find_given(name) {
            let error = Diagnostic::error(span, format!("the key `{name}` is given twice"));
            return error.related(first, format!("`{name}` is first given here")).fail();
        }
        self.given.push(Spanned { value: name, span });
        match entry.get(1) {
            None => Ok(name),
            Some(TokenTree::Group(list)) if list.delimiter() == Delimiter::Parenthesis => Ok(name),
            Some(equals) if is_punct(equals, '=') => Ok(name),
            Some(other) => {
                let expected = if key.example.starts_with('(') { "`(`" } else { "`=` or `,`" };
                let message = format!("expected {expected} after `{name}`, found {}", shown(other));
                let error = Diagnostic::error(Span::of(other.span()), message);
                error.help(format!("write `{key}`")).fail()
            }
        }
    }

    /// The key that `entry` starts with, at `span`.
    fn recognize(&self, entry: &[TokenTree], span: Span) -> Result<Key> {
        let TokenTree::Ident(word) = look_through(&entry[0]) else {
            let doc = is_punct(&entry[0], '#')
                .then_some("a doc comment goes before the item; here, use `//`");
            let message = format!("expected a key, found {}", shown(&entry[0]));
            return Diagnostic::error(span, message).prefer_help(doc).fail();
        };
        let word = paste::as_written(&word.to_string());
        if let Some(key) = self.known.iter().find(|key| key.name == word) {
            return Ok(*key);
        }
        let known = self.known.iter().map(|key| key.name);
        let after_let = entry.get(1).filter(|_| word == "let").map(ToString::to_string);
        Diagnostic::error(span, format!("`{}` has no key `{word}`", self.kind.keyword()))
            .help(format!("its keys are {}", listed(known.clone())))
            .prefer_help(did_you_mean(&word, known))
            .prefer_help(key_hint(self.kind, &word, entry.len() == 1))
            .prefer_help(tablegen::key_hint(&word))
            .prefer_help(after_let.and_then(|field| tablegen::key_hint(&field)))
            .fail()
    }

    /// Checks that the keys that the item `name` needs are given, and none that exclude each other.
    fn check_combination(&self, name: &Name) -> Result<()> {
        let also_needed: &[&str] = match (self.kind, self.find_given("parts")) {
            (ItemKind::Reg, None) if self.find_given("view").is_none() => &["bits"],
            (ItemKind::Tuple, None) => &NEEDED_FOR_WINDOWS,
            (ItemKind::Tuple, Some(parts)) => return self.check_only_zips(parts),
            (ItemKind::Gdb, _)
                if self.given.iter().any(|key| !FOR_ALL_OF_GDB.contains(&key.value)) =>
            {
                self.check_one_gdb_type()?;
                &["feature", "regs"]
            }
            (ItemKind::Syntax, _)
                if self.find_given("form").or(self.find_given("asm")).is_some() =>
            {
                &["classes", "of"]
            }
            (ItemKind::Syntax, _) if self.given.iter().any(|key| key.value != "sigil") => {
                &["classes"]
            }
            _ => &[],
        };
        let is_needed = |key: &&Key| key.is_required || also_needed.contains(&key.name);
        let needed = self.known.iter().filter(is_needed);
        let missing: Vec<_> = needed.filter(|key| self.find_given(key.name).is_none()).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let names = listed(missing.iter().map(|key| key.name));
        let examples: Vec<_> = missing.iter().map(ToString::to_string).collect();
        let or_parts = if self.kind == ItemKind::Reg { ", or give it `parts(..)`" } else { "" };
        Diagnostic::error(name.span, format!("this `{}` needs {names}", self.kind.keyword()))
            .help(format!("add for example `{}`{or_parts}", examples.join(", ")))
            .fail()
    }

    fn check_one_gdb_type(&self) -> Result<()> {
        let Some((types, fields)) = self.find_given("types").zip(self.find_given("fields")) else {
            return Ok(());
        };
        Diagnostic::error(fields, "a register with `types` takes no `fields`")
            .help("GDB shows a register either as values or as flags")
            .related(types, "`types` is given here")
            .fail()
    }

    /// Checks that a tuple whose `parts` are at that place has no key for windows.
    fn check_only_zips(&self, parts: Span) -> Result<()> {
        let Some(key) = self.given.iter().find(|key| ONLY_FOR_WINDOWS.contains(&key.value)) else {
            return Ok(());
        };
        let help = "a tuple either zips the sets in `parts`, or takes windows with `of`, `size` \
                    and `index`";
        Diagnostic::error(key.span, format!("a tuple with `parts` takes no `{}`", key.value))
            .help(help)
            .related(parts, "`parts` is given here")
            .fail()
    }
}

/// Help for a key that is unknown, but no slip of the finger.
fn key_hint(kind: ItemKind, key: &str, is_word: bool) -> Option<&'static str> {
    match (kind, key) {
        (ItemKind::Index | ItemKind::Reg | ItemKind::Class, "size" | "width") => {
            Some("did you mean `bits`?")
        }
        (ItemKind::Class, "encoding") => {
            Some("an encoding belongs to a register; make it a `match` on a mode if it varies")
        }
        (ItemKind::Class | ItemKind::Set, _) if is_word && key.starts_with(char::is_uppercase) => {
            Some("list registers in brackets: `regs = [A, B]`")
        }
        _ => None,
    }
}
