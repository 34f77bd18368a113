//! The compiler behind `regdef::register_file!`: the parser, in front of `regdef-stages`.
//!
//! This crate is internal: anything in it may change in any release. Depend on `regdef`.

mod syntax;

#[cfg(feature = "runtime")]
pub use regdef_stages::runtime;
pub use regdef_stages::{
    Compiled, ModeDecl, Modes, Packed, Rejected, Variant, diagnostics, limits, names,
};

use proc_macro2::{TokenStream, TokenTree};
use regdef_stages::{expand_layers, session};

/// Expands a block. `regdef` is the path of the `regdef` crate.
pub fn expand(regdef: &TokenStream, block: TokenStream) -> TokenStream {
    match base_path(&block) {
        // The base's macro has its tokens, and hands all to `expand_extension`.
        Some(base) => quote::quote!(#base! { #regdef #block }),
        None => expand_layers(regdef, &[block], syntax::parse),
    }
}

/// Expands a block that extends others. `bases` is one group, with a group for each in it.
pub fn expand_extension(
    regdef: &TokenStream,
    bases: TokenStream,
    block: TokenStream,
) -> TokenStream {
    let inside =
        |token| if let TokenTree::Group(group) = token { group.stream() } else { token.into() };
    let layers: Vec<_> = bases.into_iter().flat_map(inside).map(inside).chain([block]).collect();
    expand_layers(regdef, &layers, syntax::parse)
}

/// The path of the register file that a block extends, as its `struct` names it.
pub fn base_path(block: &TokenStream) -> Option<TokenStream> {
    syntax::base_path(block)
}

/// Compiles the inside of a `register_file!` block that extends no other.
///
/// # Errors
///
/// If the block has mistakes. Each stage goes on past them, leaving out only what depends on them.
pub fn compile(block: TokenStream) -> Result<Compiled, Box<Rejected>> {
    compile_layers(&[block])
}

/// Compiles the last of `layers`, each of which extends the one before.
///
/// # Errors
///
/// As for [`compile`].
pub fn compile_layers(layers: &[TokenStream]) -> Result<Compiled, Box<Rejected>> {
    regdef_stages::compile_layers(layers, syntax::parse)
}
