//! The path after `struct Name:`, and the errors about it.

use super::files::{BlockRef, FileId, Files};
use super::report::Problem;
use super::resolve::{Miss, TARGETS};
use super::scopes::Path;
use super::{quoted, target_names};
use proc_macro2::TokenTree;
use regdef_compiler::diagnostics::did_you_mean;

pub struct BasePath {
    pub path: Path,
    tokens: Vec<TokenTree>,
}

impl BasePath {
    pub fn of(files: &Files, block: BlockRef) -> Option<Self> {
        let tokens = Vec::from_iter(regdef_compiler::base_path(&files[block].tokens)?);
        Some(Self { path: Path::default().extended(&mut &tokens[..]), tokens })
    }

    fn error(&self, message: String, help: impl Into<String>) -> Problem {
        let ends = [&self.tokens[0], &self.tokens[self.tokens.len() - 1]].map(TokenTree::span);
        Problem { ends, message, help: Some(help.into()), related: Vec::new(), lint: None }
    }

    fn text(&self) -> String {
        self.tokens.iter().map(TokenTree::to_string).collect()
    }

    /// It leads back to `base`, which is in `chain`.
    pub fn cycle(&self, files: &Files, chain: &[BlockRef], base: BlockRef) -> Problem {
        let name = |block: &BlockRef| files[*block].struct_name().unwrap_or_default();
        let ring = Vec::from_iter(chain.iter().skip_while(|link| **link != base).map(name));
        let last = &ring[ring.len() - 1];
        let others = ring[..ring.len() - 1].iter().map(String::as_str);
        let message = match ring.len() {
            1 => format!("`{last}` extends itself"),
            _ => format!("`{last}` extends itself, through {}", quoted(others)),
        };
        self.error(message, "a chain of extensions starts at a block with no base")
    }

    pub fn closed(&self, files: &Files, base: BlockRef) -> Problem {
        let message = format!("`{}` is not `#[extensible]`", self.text());
        let problem = self.error(message, "write `#[extensible]` before its `struct`");
        problem.related(files[base].call, "its block")
    }

    pub fn missed(&self, files: &Files, miss: Miss) -> Problem {
        let because = |cause: &str, help: String| {
            self.error(format!("cannot read the base `{}`: {cause}", self.text()), help)
        };
        match miss {
            Miss::Unknown(name) => {
                because(&format!("this file has no `{name}` there"), self.at_hand(files))
            }
            Miss::OtherFile => because("it is in another file", self.at_hand(files)),
            Miss::NoTarget(name) => {
                let targets = target_names();
                let help = did_you_mean(&name, targets.iter().copied())
                    .unwrap_or_else(|| format!("this version ships {}", quoted(targets)));
                because(&format!("no shipped target is called `{name}`"), help)
            }
            Miss::NotInTarget(target) => {
                let names =
                    Vec::from_iter(files[target].blocks.iter().flat_map(|it| it.struct_name()));
                let help = format!("it has {}", quoted(names.iter().map(String::as_str)));
                because("that target has no such block", help)
            }
            Miss::InMacro => because(
                "it depends on where the `macro_rules!` is called",
                format!("write its path from `crate::` or `{TARGETS}::`"),
            ),
            Miss::Ambiguous { name, places: [one, other] } => because(
                &format!("`{name}` has two meanings"),
                "the command does not evaluate `cfg`: give a path that has one meaning".into(),
            )
            .related(one, "one is here")
            .related(other, "and one is here"),
            Miss::Private { name, place } => {
                because(&format!("`{name}` is private"), "make it `pub`".into())
                    .related(place, "it is declared here")
            }
            Miss::NoBlock => because(
                "it is not a `register_file!` block",
                "name the `struct` of an `#[extensible]` block".into(),
            ),
            Miss::TooDeep => {
                because("too many imports lead to it", "write its own path instead".into())
            }
        }
    }

    /// Says what the command can read, and which of that the path may have meant.
    fn at_hand(&self, files: &Files) -> String {
        let rule = "the command reads only bases in the same file, and the shipped targets";
        let Some((name, modules)) = self.path.segments.split_last() else { return rule.into() };
        let namesakes = |file: FileId| {
            let blocks = files[file].blocks.entries();
            let same = blocks.filter(|(_, block)| block.struct_name().as_ref() == Some(name));
            Vec::from_iter(same.map(|(id, _)| id))
        };
        let target = modules.last().filter(|module| {
            FileId::shipped(module).is_some_and(|target| !namesakes(target).is_empty())
        });
        match (target, &namesakes(FileId::Given)[..]) {
            (Some(target), _) => format!("{rule}, such as `{TARGETS}::{target}::{name}`"),
            (None, []) => format!("{rule}: copy the base into this file"),
            (None, own) => format!("{rule}; the path does not lead to {}", files.given.listed(own)),
        }
    }
}
