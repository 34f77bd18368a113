//! The function that reads each `data` column.
//!
//! It stands beside the block, and not in the generated module, so that the type and the values see
//! the user's names.

use super::statics::Statics;
use super::{docs, ident_of};
use crate::data::Column;
use crate::encode::Packed;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

pub(super) fn function(
    column: &Column,
    visibility: &TokenStream,
    module: &Ident,
    statics: &mut Statics<'_>,
) -> TokenStream {
    let Column { variant, holder, value_type, values, value_of } = column;
    let positions = statics.shared_column("data", &Packed::narrowest(value_of));
    let holder = format_ident!("{}", format!("{holder:?}"));
    let docs = docs::or(&variant.docs, "A column of the block's own data.");
    let name = ident_of(variant);
    quote! {
        impl #module::#holder {
            #docs
            #[inline]
            #visibility const fn #name(self) -> #value_type {
                let __values: &'static [#value_type] = const { &[#(#values),*] };
                __values[#module::#positions.of(self.id()) as ::core::primitive::usize]
            }
        }
    }
}
