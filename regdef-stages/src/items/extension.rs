//! What lets one block extend another.
//!
//! An `#[extensible]` block leaves a macro that holds its tokens, under the name of its `struct`:
//! types and macros have separate namespaces. An extension calls that macro, which calls back.
//!
//! ```text
//! register_file! { struct Mine: Base; .. }
//!     -> Base! { $crate struct Mine: Base; .. }
//!     -> __extend_file! { $crate [{ struct Base; .. }] struct Mine: Base; .. }
//! ```

use super::ident;
use super::statics::Statics;
use crate::compiled::Compiled;
use crate::encode::Packed;
use crate::extension::Conversions;
use crate::ids::{Id, IdVec};
use crate::syntax::ast::Header;
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// The macro that holds `layers`, if the `header` of the last asks for it.
pub(super) fn holder(header: &Header, layers: &[TokenStream]) -> Option<TokenStream> {
    header.attributes.extensible?;
    let visibility = &header.visibility;
    let name = ident(&header.name, header.span.first);
    // An exported macro lands at the crate's root, beside those of every other block.
    let place = format!("{:?} {:?}", Span::call_site(), header.span.first);
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(place);
    let hidden = format_ident!("__regdef_{}_{hash:016x}", *header.name);
    let export = is_public(visibility.clone())
        .then(|| quote!(#[macro_export] #[allow(non_local_definitions)]));
    let layers = layers.iter().map(|layer| anchored(layer.clone()));
    Some(quote! {
        #[doc(hidden)]
        #export
        macro_rules! #hidden {
            ($regdef:tt $($block:tt)*) => {
                $regdef::__extend_file! { $regdef [#({ #layers })*] $($block)* }
            };
        }

        #[doc(hidden)]
        #visibility use #hidden as #name;
    })
}

/// Whether `visibility` is plain `pub`, perhaps in the invisible group of a `$vis`.
fn is_public(visibility: TokenStream) -> bool {
    match &Vec::from_iter(visibility)[..] {
        [TokenTree::Group(group)] => is_public(group.stream()),
        tokens => tokens.len() == 1,
    }
}

/// `tokens`, with each `crate::` as `$crate::`, so that a path means the same in any extension.
fn anchored(tokens: TokenStream) -> TokenStream {
    let mut all = Vec::new();
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let starts_path =
            matches!(tokens.peek(), Some(TokenTree::Punct(it)) if it.as_char() == ':');
        match token {
            TokenTree::Ident(word) if starts_path && word == "crate" => all.extend(quote!($#word)),
            TokenTree::Group(group) => {
                let mut anchored = Group::new(group.delimiter(), anchored(group.stream()));
                anchored.set_span(group.span());
                all.push(anchored.into());
            }
            other => all.push(other),
        }
    }
    all.into_iter().collect()
}

/// The functions between an extension's `Reg` and `Class` and its base's. They stand beside the
/// block, where the path of the base has its meaning.
pub(super) fn conversions(
    compiled: &Compiled,
    Conversions { regs, classes }: &Conversions,
    module: &Ident,
    statics: &mut Statics<'_>,
    regdef: &TokenStream,
) -> Option<TokenStream> {
    let visibility = &compiled.header.visibility;
    let path = &compiled.header.base.as_ref()?.path;
    let regs = Cells::of(regs, compiled.registers.list.len());
    let classes = Cells::of(classes, compiled.classes.list.len());
    let impls = [("Reg", regs), ("Class", classes)].map(|(name, cells)| {
        let name = format_ident!("{name}");
        let base = quote!(<#path as #regdef::RegisterFile>::#name);
        let from_base = statics.shared_column("from_base", &Packed::narrowest(&cells.from_base));
        let to_base = statics.shared_column("to_base", &Packed::narrowest(&cells.to_base));
        let total = (!cells.from_base.contains(&0)).then(|| {
            quote! {
                /// What a value of the base is in this file.
                #[inline]
                #visibility const fn from_base(of_base: #base) -> Self {
                    Self::try_from_base(of_base).expect("this file should have all of its base")
                }
            }
        });
        quote! {
            impl #module::#name {
                #total

                /// What a value of the base is in this file, unless a parameter took it away.
                #[inline]
                #visibility const fn try_from_base(of_base: #base) -> ::core::option::Option<Self> {
                    Self::from_id(#module::#from_base.optional(of_base.id()))
                }

                /// What this is in the base, unless it is new here.
                #[inline]
                #visibility const fn to_base(self) -> ::core::option::Option<#base> {
                    <#base>::from_id(#module::#to_base.optional(self.id()))
                }
            }
        }
    });
    Some(impls.into_iter().collect())
}

/// A conversion both ways, with an id plus one in each cell, or zero for none.
struct Cells {
    from_base: Vec<u32>,
    to_base: Vec<u32>,
}

impl Cells {
    /// `count` is that of the extension's ids. Where several of the base's lead to one, the way
    /// back is to the first.
    fn of<I: Id>(converted: &IdVec<I, Option<I>>, count: usize) -> Self {
        let mut cells = Self { from_base: vec![0; converted.len()], to_base: vec![0; count] };
        for (old, new) in converted.iter().enumerate().rev() {
            if let Some(new) = new {
                cells.from_base[old] = new.position() as u32 + 1;
                cells.to_base[new.position()] = old as u32 + 1;
            }
        }
        cells
    }
}
