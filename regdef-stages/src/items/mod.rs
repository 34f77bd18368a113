//! Tables to Rust items.
//!
//! Everything is generated in a private module, and re-exported by name. That module's own names
//! are all ours; the types that the user names are in modules below it. So neither can shadow the
//! other, and a block works inside a function. What is the same for every file is left to the
//! macros in `regdef-core`.

mod data;
mod diagnostics;
mod docs;
mod enums;
mod extension;
mod links;
mod modes;
mod module;
mod outline;
mod statics;

pub(crate) use diagnostics::stubs;

use crate::compiled::Compiled;
use crate::declarations::Variant;
use crate::extension::Conversions;
use crate::names::{GENERATED_TYPES, is_keyword, snake_case};
use module::{Contents, Sizes};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote};
use statics::Statics;

/// An identifier that tools show at the user's name, but that lints take for the macro's.
fn ident(name: &str, written_at: Span) -> Ident {
    let span = Span::call_site().located_at(written_at);
    if is_keyword(name) { Ident::new_raw(name, span) } else { Ident::new(name, span) }
}

fn ident_of(variant: &Variant) -> Ident {
    ident(&variant.name, variant.span.first)
}

fn number(number: usize) -> Literal {
    Literal::usize_unsuffixed(number)
}

/// The private module of `file`. Editors show its name in each path, so that is plain to read.
fn module_of(file: &str) -> Ident {
    format_ident!("{}_register_file", snake_case(file))
}

/// The items of a block that is compiled from `layers`. `regdef` is the path of the `regdef` crate.
pub(crate) fn generate(
    compiled: &Compiled,
    layers: &[TokenStream],
    conversions: Option<&Conversions>,
    regdef: &TokenStream,
) -> TokenStream {
    let Compiled { file, header, declarations, registers, .. } = compiled;
    let visibility = &header.visibility;
    let module = module_of(&file.name);
    let name = ident_of(file);
    let types = GENERATED_TYPES.map(|name| Ident::new(name, Span::call_site()));
    let mode_names = declarations.modes.list.iter().map(|mode| ident_of(&mode.variant));

    let mut statics = Statics::new(regdef);
    let contents = Contents {
        file,
        attributes: &header.attributes,
        declarations,
        variants: enums::variants(compiled),
        tables: &compiled.tables,
        sizes: Sizes::of(compiled),
    };
    let contents = contents.items(&mut statics, regdef);
    let further_names = enums::further_names(compiled);
    let links = links::of(layers, declarations, Some(registers));
    let columns = compiled.columns.iter();
    let columns: Vec<_> =
        columns.map(|it| data::function(it, visibility, &module, &mut statics)).collect();
    let conversions = conversions
        .and_then(|it| extension::conversions(compiled, it, &module, &mut statics, regdef));
    let holder = extension::holder(header, layers);
    let statics = statics.finish(compiled.largest_count());
    let warnings = compiled.warnings.iter().map(diagnostics::warning);
    quote! {
        #[doc(hidden)]
        mod #module {
            #contents #further_names #links #statics #(#warnings)*
        }

        #[doc(inline)]
        #visibility use #module::{#(#types,)* class, named::{#name, #(#mode_names),*}};

        #(#columns)* #conversions #holder
    }
}
