//! Finds the block that a path names, by Rust's rules for modules, `use` and privacy.
//!
//! Only the given file and the shipped targets are at hand. A path that leaves them, or that could
//! mean two things, gets no block. What a glob of another file might bring in is no such doubt: a
//! base is also a macro, and rustc lets no glob shadow a name on the path of a macro.

use super::blocks::File;
use super::files::{BlockRef, FileId, Files};
use super::scopes::{Binding, Kind, Path, Reach, ScopeId, Scopes, Target};
use proc_macro2::Span;
use std::collections::HashMap;
use std::rc::Rc;

/// The name of the shipped targets' crate.
pub const TARGETS: &str = "regdef_targets";
/// How many imports may lead to one another. It bounds the stack.
const MAX_DEPTH: usize = 256;

/// Why a path names no block.
#[derive(Clone)]
pub enum Miss {
    /// Nothing at hand has this name, where the path looks for it.
    Unknown(String),
    /// It leads into another file of the crate.
    OtherFile,
    /// It leads into `regdef_targets`, which has no such module.
    NoTarget(String),
    /// It leads into a shipped target, which has no such block.
    NotInTarget(FileId),
    /// It is written in a `macro_rules!`, so it depends on where that is called.
    InMacro,
    /// A name on it has two meanings.
    Ambiguous {
        name: String,
        places: [Span; 2],
    },
    Private {
        name: String,
        place: Span,
    },
    /// It names a module, or a plain Rust type.
    NoBlock,
    TooDeep,
}

/// A scope of any file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    file: FileId,
    scope: ScopeId,
}

/// What a path has led to so far.
#[derive(Clone, PartialEq)]
enum Meaning {
    Block(BlockRef),
    Module(Place),
    /// A module that holds `file`, this many levels below its crate's root.
    Around {
        file: FileId,
        depth: usize,
    },
    /// The root of `regdef_targets`.
    Targets,
    Type,
}

/// One thing that a name means in a scope.
struct Candidate {
    meaning: Result<Meaning, Miss>,
    reach: Reach,
    span: Span,
}

/// The block that `path` names, where `user` is written.
pub fn block(files: &Files, user: BlockRef, path: &Path) -> Result<BlockRef, Miss> {
    let mut resolver = Resolver { files, known: HashMap::new(), depth: 0, is_too_deep: false };
    let meaning = resolver.path(Place { file: user.file, scope: files[user].scope }, path);
    match meaning {
        _ if resolver.is_too_deep => Err(Miss::TooDeep),
        Ok(Meaning::Block(block)) => Ok(block),
        Ok(_) => Err(Miss::NoBlock),
        Err(miss) => Err(miss),
    }
}

struct Resolver<'a> {
    files: &'a Files,
    /// A name means nothing while it is being looked up, so imports may form a ring.
    known: HashMap<(Place, String), Rc<[Candidate]>>,
    depth: usize,
    is_too_deep: bool,
}

impl<'a> Resolver<'a> {
    fn file(&self, place: Place) -> &'a File {
        &self.files[place.file]
    }

    fn path(&mut self, from: Place, path: &Path) -> Result<Meaning, Miss> {
        let (first, rest) = path.segments.split_first().ok_or(Miss::NoBlock)?;
        let start = match (&**first, path.is_global) {
            // The second is `extern crate self`.
            ("crate", false) | ("self", true) => self.around(from.file, 0),
            (name, true) => external(name).ok_or_else(|| Miss::Unknown(name.into()))?,
            ("self", _) => Meaning::Module(self.module_of(from)?),
            ("super", _) => self.parent(self.module_of(from)?)?,
            (name, _) => self.nearest(from, name)?,
        };
        rest.iter().try_fold(start, |holder, name| self.member(from, holder, name))
    }

    /// The first name of a path.
    fn nearest(&mut self, from: Place, name: &str) -> Result<Meaning, Miss> {
        let scopes = &self.file(from).scopes;
        for scope in scopes.outward(from.scope) {
            let candidates = self.candidates(Place { scope, ..from }, name);
            if let Some(meaning) = only(name, candidates.iter()) {
                return meaning;
            }
            match scopes[scope].kind {
                Kind::Nested => {}
                Kind::MacroRules => return external(name).ok_or(Miss::InMacro),
                Kind::Module => break,
            }
        }
        external(name).ok_or_else(|| Miss::Unknown(name.into()))
    }

    /// `holder::name`, as code at `from` sees it.
    fn member(&mut self, from: Place, holder: Meaning, name: &str) -> Result<Meaning, Miss> {
        match holder {
            Meaning::Module(module) if name == "super" => self.parent(module),
            Meaning::Module(module) => self.item(from, module, name),
            Meaning::Around { file, depth } => {
                let position = &self.files[file].source.position;
                match depth.checked_sub(1) {
                    Some(above) if name == "super" => Ok(self.around(file, above)),
                    _ if position.modules[depth] == name => Ok(self.around(file, depth + 1)),
                    _ => Err(Miss::OtherFile),
                }
            }
            // A target's module exports all that its source declares.
            Meaning::Targets => FileId::shipped(name)
                .map(|file| Meaning::Module(Place { file, scope: Scopes::top() }))
                .ok_or_else(|| Miss::NoTarget(name.into())),
            Meaning::Block(_) | Meaning::Type => Err(Miss::NoBlock),
        }
    }

    fn item(&mut self, from: Place, module: Place, name: &str) -> Result<Meaning, Miss> {
        let candidates = self.candidates(module, name);
        let is_within = |scope| {
            from.file == module.file
                && self.file(from).scopes.outward(from.scope).any(|around| around == scope)
        };
        let is_visible = |candidate: &&Candidate| match candidate.reach {
            Reach::Everyone => true,
            Reach::Within(scope) => is_within(scope),
        };
        let hidden = || match (candidates.first(), module.file) {
            (Some(hidden), _) => Miss::Private { name: name.into(), place: hidden.span },
            (None, FileId::Given) => Miss::Unknown(name.into()),
            (None, shipped) => Miss::NotInTarget(shipped),
        };
        only(name, candidates.iter().filter(is_visible)).unwrap_or_else(|| Err(hidden()))
    }

    /// What `name` means in one scope: what is declared or imported by name, or else by a glob.
    fn candidates(&mut self, place: Place, name: &str) -> Rc<[Candidate]> {
        let key = (place, name.to_owned());
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        self.is_too_deep |= self.depth == MAX_DEPTH;
        if self.is_too_deep {
            return Rc::default();
        }
        self.known.insert(key.clone(), Rc::default());
        self.depth += 1;
        let found: Rc<[_]> = match self.file(place).scopes[place.scope].names.get(name) {
            Some(bindings) => bindings.iter().map(|it| self.bound(place, it)).collect(),
            None => self.globbed(place, name).into(),
        };
        self.depth -= 1;
        self.known.insert(key, found.clone());
        found
    }

    fn bound(&mut self, place: Place, binding: &Binding) -> Candidate {
        let meaning = match &binding.target {
            &Target::Block(block) => Ok(Meaning::Block(BlockRef { file: place.file, block })),
            &Target::Module(scope) => Ok(Meaning::Module(Place { scope, ..place })),
            Target::OtherFile => Err(Miss::OtherFile),
            Target::Type => Ok(Meaning::Type),
            Target::Import(path) => self.path(place, path),
        };
        Candidate { meaning, reach: binding.reach, span: binding.span }
    }

    fn globbed(&mut self, place: Place, name: &str) -> Vec<Candidate> {
        let mut found = Vec::new();
        for glob in &self.file(place).scopes[place.scope].globs {
            let Ok(holder) = self.path(place, &glob.path) else { continue };
            let meaning = self.member(place, holder, name);
            if matches!(meaning, Ok(_) | Err(Miss::Ambiguous { .. })) {
                found.push(Candidate { meaning, reach: glob.reach, span: glob.span });
            }
        }
        found
    }

    /// The module that `place` is or lies in.
    fn module_of(&self, place: Place) -> Result<Place, Miss> {
        let scopes = &self.file(place).scopes;
        let scope = scopes.outward(place.scope).find(|scope| scopes[*scope].kind != Kind::Nested);
        let scope = scope.filter(|scope| scopes[*scope].kind == Kind::Module);
        scope.map(|scope| Place { scope, ..place }).ok_or(Miss::InMacro)
    }

    fn parent(&self, module: Place) -> Result<Meaning, Miss> {
        let file = self.file(module);
        match file.scopes[module.scope].parent {
            Some(scope) => self.module_of(Place { scope, ..module }).map(Meaning::Module),
            None => {
                let depth = file.source.position.modules.len().checked_sub(1);
                depth.map(|depth| self.around(module.file, depth)).ok_or(Miss::OtherFile)
            }
        }
    }

    /// The module `depth` levels down the way from its crate's root to `file`.
    fn around(&self, file: FileId, depth: usize) -> Meaning {
        let position = &self.files[file].source.position;
        if depth == position.modules.len() {
            Meaning::Module(Place { file, scope: Scopes::top() })
        } else if depth == 0 && position.is_shipped {
            Meaning::Targets
        } else {
            Meaning::Around { file, depth }
        }
    }
}

/// The crate of this name, if it is at hand.
fn external(name: &str) -> Option<Meaning> {
    (name == TARGETS).then_some(Meaning::Targets)
}

/// What `candidates` agree on, unless there are none.
fn only<'a>(
    name: &str,
    mut candidates: impl Iterator<Item = &'a Candidate>,
) -> Option<Result<Meaning, Miss>> {
    let first = candidates.next()?;
    let differs = |other: &&Candidate| other.meaning.as_ref().ok() != first.meaning.as_ref().ok();
    Some(match candidates.find(differs) {
        Some(other) => Err(Miss::Ambiguous { name: name.into(), places: [first.span, other.span] }),
        None => first.meaning.clone(),
    })
}
