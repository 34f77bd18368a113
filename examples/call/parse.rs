//! Reads a signature, as `Signature` writes it.

use regdef::calls::{Scalar, Signature, Type};

/// As deep as a convention goes.
const MAX_DEPTH: usize = 64;
const PUNCTUATION: [&str; 10] = ["...", "->", ",", ";", "{", "}", "[", "]", "<", ">"];

/// A type borrows its members, and here those last as long as the program.
pub fn signature(text: &str) -> Result<Signature<'static>, String> {
    let mut parser = Parser { text, rest: text.trim_start() };
    let mut named = Vec::new();
    let mut unnamed = None::<Vec<_>>;
    while !["", "->"].contains(&parser.peek()) {
        if unnamed.is_none() && parser.eat("...") {
            unnamed = Some(Vec::new());
            parser.eat(",");
            continue;
        }
        unnamed.as_mut().unwrap_or(&mut named).push(parser.ty(0)?);
        if !["", "->"].contains(&parser.peek()) {
            parser.expect(",")?;
        }
    }
    let mut signature = Signature::new(named.leak());
    signature.unnamed = unnamed.map(|types| &*types.leak());
    if parser.eat("->") && !parser.eat("void") {
        signature.result = Some(parser.ty(0)?);
    }
    if parser.rest.is_empty() { Ok(signature) } else { Err(parser.expected("the end")) }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn ty(&mut self, depth: usize) -> Result<Type<'static>, String> {
        if depth > MAX_DEPTH {
            return Err(format!("a type is nested more than {MAX_DEPTH} deep"));
        }
        if self.eat("union") {
            Ok(Type::Union(self.members(depth)?))
        } else if self.eat("packed") {
            Ok(Type::Packed(self.members(depth)?))
        } else if self.eat("align") {
            let align = self.count()?;
            Ok(Type::Aligned(Box::leak(Box::new(self.ty(depth + 1)?)), align))
        } else if self.eat("memory") {
            Ok(Type::InMemory(Box::leak(Box::new(self.ty(depth + 1)?))))
        } else if self.eat("complex") {
            self.word("a scalar", scalar).map(Type::Complex)
        } else if self.eat("struct") || self.peek() == "{" {
            Ok(Type::Struct(self.members(depth)?))
        } else if self.eat("[") {
            self.array(depth)
        } else if self.eat("<") {
            let count = self.count()?;
            self.expect("x")?;
            let lane = self.word("a scalar", scalar)?;
            self.expect(">").map(|()| Type::Vector(lane, count))
        } else {
            let read = |word: &str| scalar(word).map(Type::Scalar).or_else(|| vector(word));
            match self.word("a type", read)? {
                Type::Scalar(scalar) if self.eat(":") => Ok(Type::Bits(scalar, self.count()?)),
                ty => Ok(ty),
            }
        }
    }

    fn members(&mut self, depth: usize) -> Result<&'static [Type<'static>], String> {
        self.expect("{")?;
        let mut members = Vec::new();
        while !self.eat("}") {
            members.push(self.ty(depth + 1)?);
            if !self.eat(",") && self.peek() != "}" {
                return Err(self.expected("`,` or `}`"));
            }
        }
        Ok(members.leak())
    }

    /// What follows the bracket of `[f32; 4]`, or of LLVM's `[4 x f32]`.
    fn array(&mut self, depth: usize) -> Result<Type<'static>, String> {
        let element;
        let count;
        if self.rest.starts_with(|first: char| first.is_ascii_digit()) {
            count = self.count()?;
            self.expect("x")?;
            element = self.ty(depth + 1)?;
        } else {
            element = self.ty(depth + 1)?;
            self.expect(";")?;
            count = self.count()?;
        }
        self.expect("]").map(|()| Type::Array(Box::leak(Box::new(element)), count))
    }

    fn count(&mut self) -> Result<u32, String> {
        self.word("a count below 2^32", |word| word.parse().ok())
    }

    fn word<T>(&mut self, what: &str, read: impl Fn(&str) -> Option<T>) -> Result<T, String> {
        let word = self.peek();
        let value = read(word).ok_or_else(|| self.expected(what))?;
        self.eat(word);
        Ok(value)
    }

    /// The next token, or nothing at the end.
    fn peek(&self) -> &'a str {
        let mark = PUNCTUATION.into_iter().find(|mark| self.rest.starts_with(mark));
        let word = self.rest.split(|it: char| !it.is_alphanumeric() && it != '_').next();
        let character = &self.rest[..self.rest.chars().next().map_or(0, char::len_utf8)];
        mark.or(word.filter(|word| !word.is_empty())).unwrap_or(character)
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        if is_next {
            self.rest = self.rest[token.len()..].trim_start();
        }
        is_next
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    fn expected(&self, what: &str) -> String {
        let column = self.text.chars().count() - self.rest.chars().count() + 1;
        match self.peek() {
            "" => format!("expected {what}, but the signature ends"),
            found => format!("expected {what} at column {column}, but found `{found}`"),
        }
    }
}

fn scalar(word: &str) -> Option<Scalar> {
    let named = Scalar::ALL.iter().copied().find(|scalar| scalar.to_string() == word);
    named.or((word == "bool").then_some(Scalar::U8))
}

/// `f32x4`, or `v4f32` as a class's `types` has it.
fn vector(word: &str) -> Option<Type<'static>> {
    let (lane, count) = match word.strip_prefix('v') {
        Some(rest) => {
            let (count, lane) = rest.split_at(rest.find(|it: char| !it.is_ascii_digit())?);
            (lane, count)
        }
        None => word.split_once('x')?,
    };
    Some(Type::Vector(scalar(lane)?, count.parse().ok()?))
}
