//! Finds the `register_file!` blocks in a Rust file.
//!
//! The file is only split into tokens, never parsed, and nothing here recurses: the code around a
//! block may use any syntax, to any depth.

use super::Source;
use crate::failure::{self, Failure, Result};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};

const MACRO: &str = "register_file";

/// One use of the macro.
pub struct Block {
    /// The macro's name, where it is called.
    pub call: Span,
    /// What is between its brackets.
    pub tokens: TokenStream,
    is_in_macro_rules: bool,
}

impl Block {
    fn line(&self) -> usize {
        self.call.start().line
    }

    fn struct_name(&self) -> Option<String> {
        let is_keyword = |token: &_| matches!(token, TokenTree::Ident(word) if word == "struct");
        match self.tokens.clone().into_iter().skip_while(|token| !is_keyword(token)).nth(1)? {
            TokenTree::Ident(name) => Some(unraw(&name)),
            _ => None,
        }
    }

    fn is_called(&self, name: &str) -> bool {
        self.struct_name().is_some_and(|own| own == name) || name.parse() == Ok(self.line())
    }

    /// Whether it has a `$` for an enclosing `macro_rules!` to fill in.
    fn is_template(&self) -> bool {
        let mut tokens = levels(self.tokens.clone()).flat_map(|level| level.tokens);
        self.is_in_macro_rules && tokens.any(|token| is_punct(&token, '$'))
    }
}

/// The blocks that `--name` picks, or without it all of them. There is at least one.
pub fn matching(source: &Source, name: Option<&str>) -> Result<Vec<Block>> {
    let blocks = find(source)?;
    let Some(name) = name else { return Ok(blocks) };
    let (picked, others): (Vec<_>, Vec<_>) =
        blocks.into_iter().partition(|block| block.is_called(name));
    if picked.is_empty() {
        let failure = Failure::new(format!("`{}` has no block named `{name}`", source.path));
        return Err(failure.help(format!("it has {}", listed(&others))));
    }
    Ok(picked)
}

/// The one block that `--name` picks, or that the file has.
pub fn only(source: &Source, name: Option<&str>) -> Result<Block> {
    <[Block; 1]>::try_from(matching(source, name)?).map(|[block]| block).map_err(|blocks| {
        Failure::new(format!("`{}` has {} blocks: {}", source.path, blocks.len(), listed(&blocks)))
            .help("pick one with `--name`, by its name or its line")
    })
}

fn listed(blocks: &[Block]) -> String {
    let describe = |block: &Block| match block.struct_name() {
        Some(name) => format!("`{name}` on line {}", block.line()),
        None => format!("one with no `struct` on line {}", block.line()),
    };
    blocks.iter().map(describe).collect::<Vec<_>>().join(", ")
}

fn find(source: &Source) -> Result<Vec<Block>> {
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
    let (templates, blocks): (Vec<_>, Vec<_>) =
        calls(tokens).into_iter().partition(Block::is_template);
    let mut skipped = templates.iter().map(|template| {
        format!(
            "the block at {} has `$` variables of a `macro_rules!`",
            source.place(template.call)
        )
    });
    if blocks.is_empty() {
        let help = "only rustc can fill them in: use `for` and `let` inside the block instead";
        return Err(skipped
            .next()
            .map_or_else(|| no_block(elsewhere), |why| Failure::new(why).help(help)));
    }
    skipped.for_each(|why| failure::warn(&format!("{why}, so it is skipped")));
    Ok(blocks)
}

/// The calls of the macro, under any name that the file gives it, in the order written.
fn calls(tokens: TokenStream) -> Vec<Block> {
    use TokenTree::{Group, Ident};
    let mut names = vec![MACRO.to_owned()];
    let mut calls = Vec::new();
    for Level { tokens, is_in_macro_rules } in levels(tokens) {
        for window in tokens.windows(3) {
            match window {
                [Ident(old), Ident(word), Ident(new)] if old == MACRO && word == "as" => {
                    names.push(unraw(new));
                }
                [Ident(name), bang, Group(body)] if is_punct(bang, '!') => {
                    let block =
                        Block { call: name.span(), tokens: body.stream(), is_in_macro_rules };
                    calls.push((unraw(name), block));
                }
                _ => {}
            }
        }
    }
    calls.retain(|(name, _)| names.contains(name));
    calls.sort_by_key(|(_, block)| block.call.start());
    calls.into_iter().map(|(_, block)| block).collect()
}

/// The tokens at the top, or directly inside one pair of brackets.
struct Level {
    tokens: Vec<TokenTree>,
    /// Whether they are in the body of a `macro_rules!`, at any depth.
    is_in_macro_rules: bool,
}

fn levels(tokens: TokenStream) -> impl Iterator<Item = Level> {
    let mut pending = vec![Level { tokens: Vec::from_iter(tokens), is_in_macro_rules: false }];
    std::iter::from_fn(move || {
        let level = pending.pop()?;
        for (at, token) in level.tokens.iter().enumerate() {
            if let TokenTree::Group(group) = token {
                let is_body = matches!(
                    &level.tokens[..at],
                    [.., TokenTree::Ident(keyword), _bang, _name] if keyword == "macro_rules"
                );
                let is_in_macro_rules = level.is_in_macro_rules || is_body;
                pending.push(Level { tokens: Vec::from_iter(group.stream()), is_in_macro_rules });
            }
        }
        Some(level)
    })
}

fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

fn unraw(name: &Ident) -> String {
    name.to_string().trim_start_matches("r#").into()
}
