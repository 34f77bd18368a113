//! Finds the `register_file!` blocks in a Rust file.

use super::Source;
use super::scopes::{ScopeId, Scopes, Target};
use super::tokens::{is_punct, unraw};
use crate::failure::{self, Failure, Result};
use crate::ids::{IdVec, id};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};

const MACRO: &str = "register_file";

id! { pub struct BlockId; }

/// A source with at least one block.
pub struct File {
    pub source: Source,
    pub scopes: Scopes,
    /// In the order written.
    pub blocks: IdVec<BlockId, Block>,
}

/// One use of the macro.
pub struct Block {
    /// The macro's name, where it is called.
    pub call: Span,
    /// What is between its brackets.
    pub tokens: TokenStream,
    pub scope: ScopeId,
}

impl Block {
    fn line(&self) -> usize {
        self.call.start().line
    }

    /// The tokens before its `struct`, and the name after it.
    fn header(&self) -> Option<(Vec<TokenTree>, Ident)> {
        let is_keyword = |token: &_| matches!(token, TokenTree::Ident(word) if word == "struct");
        let mut tokens = self.tokens.clone().into_iter();
        let before = tokens.by_ref().take_while(|token| !is_keyword(token)).collect();
        match tokens.next()? {
            TokenTree::Ident(name) => Some((before, name)),
            _ => None,
        }
    }

    pub fn struct_name(&self) -> Option<String> {
        self.header().map(|(_, name)| unraw(&name))
    }

    fn is_called(&self, name: &str) -> bool {
        self.struct_name().is_some_and(|own| own == name) || name.parse() == Ok(self.line())
    }

    /// Whether it has a `$` for an enclosing `macro_rules!` to fill in.
    fn is_template(&self, scopes: &Scopes) -> bool {
        let mut has_variable = false;
        if scopes[self.scope].is_in_macro_rules {
            Scopes::of(self.tokens.clone(), |_, tokens| {
                has_variable |= tokens.iter().any(|token| is_punct(token, '$'));
            });
        }
        has_variable
    }
}

impl File {
    pub fn new(source: Source) -> Result<Self> {
        let no_block = |help: &str| {
            let failure = Failure::new(format!("`{}` has no `{MACRO}!` block", source.path));
            source.other_language().unwrap_or(failure.help(help))
        };
        let elsewhere = "give the file in which the block is written: `mod` items are not followed";
        // This spares splitting a large file of another kind into tokens.
        if !source.text.contains(MACRO) {
            return Err(no_block(elsewhere));
        }
        let tokens = source.text.parse().map_err(|error| {
            source.other_language().unwrap_or_else(|| source.report_bad_token(&error))
        })?;
        let (mut scopes, calls) = calls(tokens);
        let (templates, blocks): (Vec<_>, Vec<_>) =
            calls.into_iter().partition(|block| block.is_template(&scopes));
        let mut skipped = templates.iter().map(|template| {
            let place = source.place(template.call);
            format!("the block at {place} has `$` variables of a `macro_rules!`")
        });
        if blocks.is_empty() {
            let help = "only rustc can fill them in: use `for` and `let` inside the block instead";
            return Err(skipped
                .next()
                .map_or_else(|| no_block(elsewhere), |why| Failure::new(why).help(help)));
        }
        skipped.for_each(|why| failure::warn(&format!("{why}, so it is skipped")));

        let blocks = IdVec::from_iter(blocks);
        for (id, block) in blocks.entries() {
            if let Some((before, name)) = block.header() {
                scopes.bind(block.scope, &before, &name, Target::Block(id));
            }
        }
        Ok(Self { source, scopes, blocks })
    }

    /// Whether `token` is one of this file's.
    pub fn has(&self, token: Span) -> bool {
        self.blocks.iter().next().is_some_and(|block| block.call.join(token).is_some())
    }

    /// The blocks that `--name` picks, or without it all of them. There is at least one.
    pub fn matching(&self, name: Option<&str>) -> Result<Vec<BlockId>> {
        let Some(name) = name else { return Ok(self.blocks.ids().collect()) };
        let (picked, others): (Vec<_>, Vec<_>) =
            self.blocks.ids().partition(|id| self.blocks[*id].is_called(name));
        if picked.is_empty() {
            let path = &self.source.path;
            let failure = Failure::new(format!("`{path}` has no block named `{name}`"));
            return Err(failure.help(format!("it has {}", self.listed(&others))));
        }
        Ok(picked)
    }

    /// The one block that `--name` picks, or that the file has.
    pub fn only(&self, name: Option<&str>) -> Result<BlockId> {
        match &self.matching(name)?[..] {
            [block] => Ok(*block),
            blocks => {
                let path = &self.source.path;
                let listed = self.listed(blocks);
                Err(Failure::new(format!("`{path}` has {} blocks: {listed}", blocks.len()))
                    .help("pick one with `--name`, by its name or its line"))
            }
        }
    }

    pub fn listed(&self, blocks: &[BlockId]) -> String {
        let describe = |block: &Block| match block.struct_name() {
            Some(name) => format!("`{name}` on line {}", block.line()),
            None => format!("one with no `struct` on line {}", block.line()),
        };
        blocks.iter().map(|id| describe(&self.blocks[*id])).collect::<Vec<_>>().join(", ")
    }
}

/// The calls of the macro, under any name that the file gives it, in the order written.
fn calls(tokens: TokenStream) -> (Scopes, Vec<Block>) {
    use TokenTree::{Group, Ident};
    let mut names = vec![MACRO.to_owned()];
    let mut calls = Vec::new();
    let scopes = Scopes::of(tokens, |scope, tokens| {
        for window in tokens.windows(3) {
            match window {
                [Ident(old), Ident(word), Ident(new)] if old == MACRO && word == "as" => {
                    names.push(unraw(new));
                }
                [Ident(name), bang, Group(body)] if is_punct(bang, '!') => {
                    let block = Block { call: name.span(), tokens: body.stream(), scope };
                    calls.push((unraw(name), block));
                }
                _ => {}
            }
        }
    });
    calls.retain(|(name, _)| names.contains(name));
    calls.sort_by_key(|(_, block)| block.call.start());
    (scopes, calls.into_iter().map(|(_, block)| block).collect())
}
