//! The modules and other scopes of a Rust file, and the names that each declares or imports.
//!
//! The file is only split into tokens, never parsed, and nothing here recurses: the code around a
//! block may use any syntax, to any depth.

use super::blocks::BlockId;
use super::tokens::{is_punct, unraw};
use crate::ids::{Id, IdVec, id};
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use std::collections::HashMap;

/// No real `use` comes near this. It bounds the work on one whose braces nest without end.
const MAX_SEGMENTS: usize = 64;

id! { pub struct ScopeId; }

/// The file itself, or what is directly inside one pair of brackets.
pub struct Scope {
    pub kind: Kind,
    pub parent: Option<ScopeId>,
    /// Whether it is in the body of a `macro_rules!`, at any depth.
    pub is_in_macro_rules: bool,
    /// `cfg` may give one name several meanings.
    pub names: HashMap<String, Vec<Binding>>,
    pub globs: Vec<Glob>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Module,
    /// The body of a `macro_rules!`. The names around it are those of wherever it is called.
    MacroRules,
    /// Any other, such as a function's body. It sees the names around it.
    Nested,
}

/// One declaration or import of a name.
pub struct Binding {
    pub target: Target,
    pub reach: Reach,
    pub span: Span,
}

pub enum Target {
    Block(BlockId),
    Module(ScopeId),
    /// `mod name;`
    OtherFile,
    /// A `struct`, `enum`, `union`, `trait` or `type`.
    Type,
    Import(Path),
}

/// `use path::*;`
pub struct Glob {
    pub path: Path,
    pub reach: Reach,
    pub span: Span,
}

/// Who may use a name.
#[derive(Clone, Copy)]
pub enum Reach {
    Everyone,
    Within(ScopeId),
}

#[derive(Clone, Default)]
pub struct Path {
    /// Whether it starts with `::`, and so with the name of a crate.
    pub is_global: bool,
    pub segments: Vec<String>,
}

impl Path {
    /// Takes names joined by `::` off `rest`, and adds them.
    pub fn extended(mut self, rest: &mut &[TokenTree]) -> Self {
        let mut is_due = true;
        while let [token, after @ ..] = rest {
            match token {
                TokenTree::Ident(name) if is_due => self.segments.push(unraw(name)),
                _ if is_punct(token, ':') => self.is_global |= self.segments.is_empty(),
                _ => break,
            }
            is_due = is_punct(token, ':');
            *rest = after;
        }
        self
    }
}

pub struct Scopes(IdVec<ScopeId, Scope>);

impl std::ops::Index<ScopeId> for Scopes {
    type Output = Scope;

    fn index(&self, id: ScopeId) -> &Scope {
        &self.0[id]
    }
}

impl Scopes {
    /// The scope of the whole file.
    pub fn top() -> ScopeId {
        ScopeId::at(0)
    }

    /// Finds the scopes in a file, and shows `visit` the tokens of each.
    pub fn of(file: TokenStream, mut visit: impl FnMut(ScopeId, &[TokenTree])) -> Self {
        let mut scopes = Self(IdVec::default());
        let mut pending = vec![(scopes.open(Kind::Module, None), file)];
        while let Some((scope, tokens)) = pending.pop() {
            let tokens = Vec::from_iter(tokens);
            visit(scope, &tokens);
            for (at, token) in tokens.iter().enumerate() {
                let before = &tokens[..at];
                match token {
                    TokenTree::Group(group) => {
                        pending.push((scopes.enter(scope, before), group.stream()));
                    }
                    TokenTree::Ident(word) => scopes.item(scope, before, word, &tokens[at + 1..]),
                    _ => {}
                }
            }
        }
        scopes
    }

    /// Gives `name` a meaning in `scope`. `before` ends in the item's visibility, if it has one.
    pub fn bind(&mut self, scope: ScopeId, before: &[TokenTree], name: &Ident, target: Target) {
        let binding = Binding { target, reach: self.reach(scope, before), span: name.span() };
        self.0[scope].names.entry(unraw(name)).or_default().push(binding);
    }

    /// `scope`, and those around it, from the inside out.
    pub fn outward(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |scope| self[*scope].parent)
    }

    fn open(&mut self, kind: Kind, parent: Option<ScopeId>) -> ScopeId {
        let is_in_macro_rules =
            kind == Kind::MacroRules || parent.is_some_and(|it| self[it].is_in_macro_rules);
        let names = HashMap::new();
        self.0.push(Scope { kind, parent, is_in_macro_rules, names, globs: Vec::new() })
    }

    /// Opens the scope of the brackets that follow `before`.
    fn enter(&mut self, parent: ScopeId, before: &[TokenTree]) -> ScopeId {
        use TokenTree::Ident;
        match before {
            [before @ .., Ident(word), Ident(name)] if word == "mod" => {
                let module = self.open(Kind::Module, Some(parent));
                self.bind(parent, before, name, Target::Module(module));
                module
            }
            [.., Ident(word), _bang, _name] if word == "macro_rules" => {
                self.open(Kind::MacroRules, Some(parent))
            }
            _ => self.open(Kind::Nested, Some(parent)),
        }
    }

    /// Notes the names of the item that `word` starts, if it starts one.
    fn item(&mut self, scope: ScopeId, before: &[TokenTree], word: &Ident, after: &[TokenTree]) {
        use TokenTree::Ident;
        match (&*word.to_string(), after) {
            ("use", _) => self.import(scope, before, Path::default(), after),
            ("extern", [Ident(word), after @ ..]) if word == "crate" => {
                self.import(scope, before, Path { is_global: true, segments: Vec::new() }, after);
            }
            ("mod", [Ident(name), end, ..]) if is_punct(end, ';') => {
                self.bind(scope, before, name, Target::OtherFile);
            }
            ("struct" | "enum" | "union" | "trait" | "type", [Ident(name), ..]) => {
                self.bind(scope, before, name, Target::Type);
            }
            _ => {}
        }
    }

    /// Notes what the `tree` of a `use` brings in from under `prefix`.
    fn import(&mut self, scope: ScopeId, before: &[TokenTree], prefix: Path, tree: &[TokenTree]) {
        let mut pending = Vec::new();
        self.branch(scope, before, prefix, tree, &mut pending);
        while let Some((prefix, list)) = pending.pop() {
            for tree in Vec::from_iter(list).split(|token| is_punct(token, ',')) {
                self.branch(scope, before, prefix.clone(), tree, &mut pending);
            }
        }
    }

    /// One path of a `use`. If it ends in a list, that is left in `pending`.
    fn branch(
        &mut self,
        scope: ScopeId,
        before: &[TokenTree],
        prefix: Path,
        tree: &[TokenTree],
        pending: &mut Vec<(Path, TokenStream)>,
    ) {
        use TokenTree::{Group, Ident};
        let mut rest = tree;
        let mut path = prefix.extended(&mut rest);
        // `a::{self}` is `a`.
        if path.segments.len() > 1 {
            path.segments.pop_if(|last| last == "self");
        }
        match (&tree[..tree.len() - rest.len()], rest) {
            _ if path.segments.len() > MAX_SEGMENTS => {}
            (_, [Group(list), ..]) => pending.push((path, list.stream())),
            (_, [star, ..]) if is_punct(star, '*') => {
                let reach = self.reach(scope, before);
                self.0[scope].globs.push(Glob { path, reach, span: star.span() });
            }
            ([_, ..], [Ident(word), Ident(name), ..]) if word == "as" => {
                self.bind(scope, before, name, Target::Import(path));
            }
            ([.., Ident(last)], _) => {
                let name = path.segments.last().cloned().unwrap_or_default();
                let reach = self.reach(scope, before);
                let binding = Binding { target: Target::Import(path), reach, span: last.span() };
                self.0[scope].names.entry(name).or_default().push(binding);
            }
            _ => {}
        }
    }

    /// What the visibility at the end of `before` means in `scope`.
    fn reach(&self, scope: ScopeId, before: &[TokenTree]) -> Reach {
        use TokenTree::{Group, Ident};
        let limit = match before {
            [.., Ident(word)] if word == "pub" => return Reach::Everyone,
            [.., Ident(word), Group(limit)]
                if word == "pub" && limit.delimiter() == Delimiter::Parenthesis =>
            {
                limit.stream()
            }
            _ => return Reach::Within(scope),
        };
        let limit = Vec::from_iter(limit);
        let mut rest = match &limit[..] {
            [Ident(word), path @ ..] if word == "in" => path,
            path => path,
        };
        let path = Path::default().extended(&mut rest);
        if path.segments.first().is_some_and(|first| first == "crate") {
            return Reach::Within(Self::top());
        }
        let levels = path.segments.iter().filter(|segment| *segment == "super").count();
        let mut modules = self.outward(scope).filter(|it| self[*it].kind == Kind::Module);
        Reach::Within(modules.nth(levels).unwrap_or(Self::top()))
    }
}
