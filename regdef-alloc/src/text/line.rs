//! Reads the words and signs of one line.

use super::TextError;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Display;
use regdef::prelude::*;

/// What is still to be read of a line, without its comment.
pub(super) struct Line<'a> {
    pub number: usize,
    rest: &'a str,
}

impl<'a> Line<'a> {
    pub fn new(number: usize, text: &'a str) -> Self {
        Self { number, rest: text.split_once(';').map_or(text, |(code, _)| code).trim() }
    }

    /// The next word or sign. It is empty at the end.
    pub fn peek(&self) -> &'a str {
        let is_sign = |letter| ",:=()-#".contains(letter);
        match self.rest.find(|letter: char| letter.is_whitespace() || is_sign(letter)) {
            Some(0) => &self.rest[..1],
            Some(end) => &self.rest[..end],
            None => self.rest,
        }
    }

    pub fn take(&mut self) -> &'a str {
        let token = self.peek();
        self.rest = self.rest[token.len()..].trim_start();
        token
    }

    /// Takes a number, in which a `-` is no sign of its own: `1e-3`.
    pub fn float(&mut self) -> Result<f32, TextError> {
        let word = self.rest.split_whitespace().next().unwrap_or_default();
        let number = word.parse().map_err(|_| self.expected("a number such as `0.25`"))?;
        self.rest = self.rest[word.len()..].trim_start();
        Ok(number)
    }

    /// Takes `token` if it comes next.
    pub fn eat(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        if is_next {
            self.take();
        }
        is_next
    }

    pub fn expect(&mut self, token: &str) -> Result<(), TextError> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(format_args!("`{token}`"))) }
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    /// Takes a word that `read` understands.
    pub fn word<T>(
        &mut self,
        what: impl Display,
        read: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T, TextError> {
        let read = read(self.peek()).ok_or_else(|| self.expected(what))?;
        self.take();
        Ok(read)
    }

    /// Takes the name of a register, which is not its spelling in assembly.
    pub fn reg<R: Register>(&mut self) -> Result<R, TextError> {
        let word = self.peek();
        self.word("the name of a register", R::from_name).map_err(|mut error| {
            let by_case = || named_but_for_case(word);
            if let Some(reg) = word.parse::<R>().ok().or_else(by_case) {
                error.message += &format!(": write `{reg:?}`");
            }
            error
        })
    }

    /// Takes the name of a class or an index, as `what` says.
    pub fn name<T: Enumerated>(&mut self, what: &str) -> Result<T, TextError> {
        let word = self.peek();
        self.word(format_args!("the name of {what}"), T::from_name).map_err(|mut error| {
            if let Some(named) = named_but_for_case::<T>(word) {
                error.message += &format!(": write `{named:?}`");
            }
            error
        })
    }

    /// Takes a decimal number, or a hexadecimal one after `0x`.
    pub fn number<T: TryFrom<u128>>(&mut self, what: &str) -> Result<T, TextError> {
        self.word(what, |word| {
            let (digits, radix) = word.strip_prefix("0x").map_or((word, 10), |hex| (hex, 16));
            T::try_from(u128::from_str_radix(digits, radix).ok()?).ok()
        })
    }

    /// Takes a word such as `v7` or `block7`, and gives its number.
    pub fn id(&mut self, prefix: &str, what: &str) -> Result<u32, TextError> {
        self.word(format_args!("{what}, such as `{prefix}0`"), |word| id_in(word, prefix))
    }

    /// Takes items with commas between them, up to `end`. That is empty for the end of the line.
    pub fn list<T>(
        &mut self,
        end: &str,
        mut item: impl FnMut(&mut Self) -> Result<T, TextError>,
    ) -> Result<Vec<T>, TextError> {
        let mut items = Vec::new();
        while !self.eat(end) {
            items.push(item(self)?);
            if self.peek() != end && !self.eat(",") {
                return Err(self.expected(format_args!("`,` or {}", quoted(end))));
            }
        }
        Ok(items)
    }

    pub fn expected(&self, what: impl Display) -> TextError {
        self.error(format_args!("expected {what}, but found {}", quoted(self.peek())))
    }

    pub fn error(&self, message: impl Display) -> TextError {
        TextError { line: self.number, message: message.to_string() }
    }
}

/// The number of a word such as `v7`.
pub(super) fn id_in(word: &str, prefix: &str) -> Option<u32> {
    word.strip_prefix(prefix)?.parse().ok()
}

fn quoted(token: &str) -> String {
    match token {
        "" => "the end of the line".into(),
        _ => format!("`{}`", token.escape_debug()),
    }
}

fn named_but_for_case<T: Enumerated>(word: &str) -> Option<T> {
    T::all().iter().copied().find(|named| format!("{named:?}").eq_ignore_ascii_case(word))
}
