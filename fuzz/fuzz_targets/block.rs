//! Any tokens expand to items or to errors, and never panic.
//!
//! A line of `//` starts a block that extends the one before.

#![no_main]

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

fn braced(tokens: TokenStream) -> TokenTree {
    Group::new(Delimiter::Brace, tokens).into()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let layers = text.split("\n//\n").map(str::parse::<TokenStream>);
    let Ok(mut layers) = layers.collect::<Result<Vec<_>, _>>() else { return };
    let block = layers.pop().unwrap();
    // The macro asks this of every block first.
    regdef_compiler::base_path(&block);
    let bases = braced(layers.into_iter().map(braced).collect());
    let regdef = "regdef".parse().unwrap();
    let expanded = regdef_compiler::expand_extension(&regdef, bases.into(), block).to_string();
    // A block that fails must say why.
    assert!(expanded.contains("compile_error") || expanded.contains("__impl_queries"));
});
