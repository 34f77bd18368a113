//! The enum of each mode, and `Mode`, which has a value of each.

use super::enums::{self, Documented};
use super::statics::Statics;
use super::{docs, ident, ident_of, number};
use crate::declarations::{ModeDecl, Modes};
use crate::encode::name_table;
use crate::names::snake_case;
use crate::syntax::ast::Attributes;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

/// The enum of `mode`.
pub(super) fn declare(mode: &ModeDecl, attributes: &Attributes) -> TokenStream {
    let values = mode.values.iter().map(|value| Documented {
        docs: docs::or(&value.docs, "A value of this mode."),
        name: ident_of(value),
    });
    let head =
        Documented { docs: docs::or(&mode.variant.docs, "A mode."), name: ident_of(&mode.variant) };
    enums::declare(head, values.collect(), attributes)
}

/// The impls of each mode's enum, and `Mode`.
pub(super) fn impls(
    file: &Ident,
    modes: &Modes,
    statics: &mut Statics<'_>,
    regdef: &TokenStream,
) -> TokenStream {
    let mut impls = TokenStream::new();
    for (at, mode) in modes.list.iter().enumerate() {
        let name = ident_of(&mode.variant);
        let names = format_ident!("MODE_{at}");
        let table = statics.names(&name_table(mode.values.iter().map(|value| &*value.name)));
        impls.extend(enums::dense(&quote!(named::#name), &number(mode.values.len()), regdef));
        impls.extend(quote! {
            const #names: &#regdef::__private::tables::Names = &#table;
            #regdef::__private::__impl_enum!(named::#name, #names);

            impl Default for named::#name {
                fn default() -> Self {
                    Self::all()[0]
                }
            }
        });
    }
    impls.extend(enums::dense(&quote!(Mode), &number(modes.choice_count()), regdef));
    let digits = digits(modes);
    quote!(#impls #regdef::__private::__declare_mode!(named::#file; #digits);)
}

/// Each mode as a digit of `Mode`, in the form that the macros of `regdef-core` take.
pub(super) fn digits(modes: &Modes) -> TokenStream {
    let digit = |mode: &ModeDecl| {
        let name = ident_of(&mode.variant);
        let label = snake_case(&mode.variant.name);
        let get = ident(&label, mode.variant.span.first);
        let with = ident(&format!("with_{label}"), mode.variant.span.first);
        let stride = number(mode.stride);
        quote!(named::#name, #label, #get, #with, #stride;)
    };
    modes.list.iter().map(digit).collect()
}
