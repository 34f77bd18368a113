//! The procedural macro behind `regdef::register_file!`.
//!
//! This crate is internal: anything in it may change in any release. Depend on `regdef`.

use proc_macro::TokenStream;

/// Takes the path of the `regdef` crate as one token, and then the block.
#[proc_macro]
pub fn register_file(input: TokenStream) -> TokenStream {
    let mut tokens = input.into_iter();
    let regdef: TokenStream = tokens.next().into_iter().collect();
    regdef_compiler::expand(&regdef.into(), tokens.collect::<TokenStream>().into()).into()
}

/// Takes the path of the `regdef` crate, then in brackets the blocks that a block extends, and then
/// that block. The macro that `#[extensible]` makes calls this.
#[proc_macro]
pub fn extend_file(input: TokenStream) -> TokenStream {
    let mut tokens = input.into_iter();
    let regdef: TokenStream = tokens.next().into_iter().collect();
    let bases: TokenStream = tokens.next().into_iter().collect();
    let block: TokenStream = tokens.collect();
    regdef_compiler::expand_extension(&regdef.into(), bases.into(), block.into()).into()
}
