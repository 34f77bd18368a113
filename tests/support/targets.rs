//! The blocks of the shipped targets, as tokens.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

pub fn source(target: &str) -> &'static str {
    regdef_targets::SOURCES.iter().find(|(name, _)| *name == target).unwrap().1
}

/// The block of `target`, after those that it extends.
pub fn layers(target: &str) -> Vec<TokenStream> {
    let block = block(target);
    let Some(path) = regdef_compiler::base_path(&block) else { return vec![block] };
    // It is `crate::target::Struct`.
    let mut layers = layers(path.to_string().split("::").nth(1).unwrap().trim());
    layers.push(block);
    layers
}

pub fn block(target: &str) -> TokenStream {
    block_in(source(target))
}

/// The inside of the block in a target's source, without its doc comments.
pub fn block_in(source: &str) -> TokenStream {
    let lines: Vec<_> =
        source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let tokens: TokenStream = lines.join("\n").parse().unwrap();
    let braces = tokens.into_iter().find_map(|token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(group.stream()),
        _ => None,
    });
    braces.unwrap()
}
