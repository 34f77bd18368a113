//! Errors and warnings as Rust, and the items that stand in for a block that has errors.

use super::{extension, ident, ident_of, module_of, outline};
use crate::compiled::{Outline, Rejected};
use crate::diagnostics::{Diagnostic, Lint, Span};
use crate::names::GENERATED_TYPES;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

/// `compile_error!`, spread over `span`. rustc underlines from its first token to its last.
fn error(span: Span, message: &str) -> TokenStream {
    let first = span.first;
    let last = span.last;
    let path = quote_spanned!(first=> ::core::compile_error!);
    let arguments = quote_spanned!(last=> { #message });
    quote!(#path #arguments)
}

/// A warning. On stable Rust, the only way to raise one is to use something deprecated.
pub(super) fn warning(warning: &Diagnostic) -> TokenStream {
    let name = warning.lint.map_or("lint", Lint::name);
    let note = warning.to_string();
    let declared = format_ident!("{name}");
    let used = Ident::new(name, warning.span.first);
    quote! {
        const _: () = {
            #[deprecated(note = #note)]
            const #declared: () = ();
            #used
        };
    }
}

/// The errors of a block, and stand-ins for its types.
///
/// Each stand-in holds an array whose length failed to expand. rustc says nothing more about such a
/// type, so `Reg::R0.bits()` elsewhere adds no noise, whatever registers the block would have had.
/// The error is a statement, since rust-analyzer expands it to nothing, which is no expression.
pub(crate) fn stubs(
    rejected: &Rejected,
    outline: Option<&Outline>,
    layers: &[TokenStream],
    regdef: &TokenStream,
) -> TokenStream {
    let mut errors = Vec::new();
    for diagnostic in rejected.diagnostics.iter().filter(|diagnostic| diagnostic.lint.is_none()) {
        errors.push(error(diagnostic.span, &diagnostic.to_string()));
        errors.extend(
            diagnostic.related.iter().map(|(span, note)| error(*span, &format!("note: {note}"))),
        );
    }
    let failed = (0..errors.len()).map(|nth| format_ident!("Failed{nth}"));
    let Rejected { header, types, classes, .. } = rejected;
    let visibility = header.as_ref().map_or_else(|| quote!(pub), |it| it.visibility.clone());
    let holder = header.as_ref().and_then(|header| extension::holder(header, layers));
    let module = module_of(types.first().map_or("unnamed", |file| &*file.name));
    let file = types.iter().take(1).map(ident_of);
    let generated = GENERATED_TYPES.iter().map(|name| ident(name, proc_macro2::Span::call_site()));
    let types: Vec<_> = generated.chain(types.iter().map(ident_of)).collect();
    let type_stubs = stand_ins(&types, &quote!(super::Failed0));
    let class_stubs =
        stand_ins(&Vec::from_iter(classes.iter().map(ident_of)), &quote!(super::super::Failed0));
    let for_editors = outline.and_then(|outline| outline::items(outline, layers, regdef)).map(|items| {
        quote!(#[cfg(rust_analyzer)] pub mod incomplete { #items } #[cfg(not(rust_analyzer))])
    });
    quote! {
        #[doc(hidden)]
        #[allow(unexpected_cfgs)]
        mod #module {
            #(pub type #failed = [(); { #errors 0 }];)*

            #for_editors
            pub mod incomplete {
                #type_stubs
                #(#[doc = "Not generated."] pub const #file: #file = __wrappers::#file([]);)*

                /// Not generated.
                pub mod class {
                    #class_stubs
                }
            }
        }

        #visibility use #module::incomplete::{class, #(#types),*};
        #holder
    }
}

/// Each is a `struct` of its own, so that the user's `impl`s are legal and do not collide.
fn stand_ins(names: &[Ident], failed: &TokenStream) -> TokenStream {
    quote! {
        mod __wrappers {
            #(pub struct #names<__T>(pub __T);)*
        }
        #(#[doc = "Not generated."] pub type #names = __wrappers::#names<#failed>;)*
    }
}
