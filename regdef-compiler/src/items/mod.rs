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
mod modes;
mod statics;

pub(crate) use diagnostics::stubs;

use crate::compiled::Compiled;
use crate::declarations::Variant;
use crate::extension::Conversions;
use crate::names::{GENERATED_TYPES, is_keyword};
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

/// The items of a block that is compiled from `layers`. `regdef` is the path of the `regdef` crate.
pub(crate) fn generate(
    compiled: &Compiled,
    layers: &[TokenStream],
    conversions: Option<&Conversions>,
    regdef: &TokenStream,
) -> TokenStream {
    let Compiled { file, header, declarations, .. } = compiled;
    let visibility = &header.visibility;
    let module = format_ident!("__regdef_{}", *file.name);
    let name = ident_of(file);
    let types = GENERATED_TYPES.map(|name| Ident::new(name, Span::call_site()));
    let mode_names: Vec<_> =
        declarations.modes.list.iter().map(|mode| ident_of(&mode.variant)).collect();
    let file_docs = docs::or(&file.docs, "A register file.");

    let mut statics = Statics::new(regdef);
    let tables = statics.file_tables(&compiled.tables);
    let mode_enums =
        declarations.modes.list.iter().map(|mode| modes::declare(mode, &header.attributes));
    let derive_imports = enums::derive_imports(&header.attributes);
    let modes = modes::impls(&declarations.modes, &mut statics, regdef);
    let serde = header.attributes.no_serde.is_none().then(|| serde_impls(compiled, regdef));
    let enums = enums::all(compiled, regdef);
    let classes = class_types(compiled, regdef);
    let flags = flags(compiled, regdef);
    let file_impl = file_impl(compiled, regdef);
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
            use ::core::prelude::rust_2021::*;

            pub mod named {
                #file_docs
                #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
                pub struct #name;

                #derive_imports
                #(#mode_enums)*
            }

            #enums #flags #modes #serde #classes #file_impl #tables #statics #(#warnings)*

            #regdef::__private::__impl_queries!([pub const] named::#name);
        }

        #[doc(inline)]
        #visibility use #module::{#(#types,)* class, named::{#name, #(#mode_names),*}};

        #(#columns)* #conversions #holder
    }
}

fn file_impl(compiled: &Compiled, regdef: &TokenStream) -> TokenStream {
    let name = ident_of(&compiled.file);
    let sizes = sizes(compiled, regdef);
    quote! {
        impl Tables {
            #[inline(always)]
            const fn member_cells() -> &'static [Reg] {
                // SAFETY: this column is aligned, in the target's byte order, and holds ids of
                // registers.
                unsafe { #regdef::__private::cast_ids(Self::members().lists.cells.bytes, usize::MAX) }
            }

            #[inline(always)]
            const fn type_cells() -> &'static [ValueType] {
                // SAFETY: likewise, with ids of value types.
                unsafe { #regdef::__private::cast_ids(Self::classes().types.cells.bytes, usize::MAX) }
            }
        }

        impl #regdef::RegisterFile for named::#name {
            type Reg = Reg;
            type Class = Class;
            type SubIdx = SubIdx;
            type Set = Set;
            type ValueType = ValueType;
            type Flags = Flags;
            type Mode = Mode;
            type __Internals = Tables;
        }

        impl #regdef::__private::Internals<named::#name> for Tables {
            #sizes

            const ONES: #regdef::__private::tables::Edges = Tables::behaviour().ones();

            #[inline]
            fn member_cells() -> &'static [Reg] {
                Tables::member_cells()
            }

            #[inline]
            fn type_cells() -> &'static [ValueType] {
                Tables::type_cells()
            }
        }
    }
}

/// The associated types that size the file's sets and the buffers of its algorithms.
fn sizes(compiled: &Compiled, regdef: &TokenStream) -> TokenStream {
    let name = ident_of(&compiled.file);
    let registers = &compiled.registers;
    let words = |bits: usize| number(bits.div_ceil(64));
    let lane_words = words(registers.lanes.count);
    let reg_words = words(registers.list.len());
    let unit_words = words(registers.unit_count());

    let most_sub_regs = registers.sub_regs.forms.iter().map(|form| form.indices.len()).max();
    let parts = 1 + most_sub_regs.unwrap_or(0);
    // Disjoint pieces share no lane.
    let pieces = parts.min(registers.lanes.visible_count);
    let steps = 2 * pieces;
    let pressure = compiled.classes.pressure.sets.len();
    let state = registers.layout.state_bits.div_ceil(8) as usize;
    let classes = compiled.classes.list.len();
    let units = registers.unit_count();
    quote! {
        type ClassSpace = #regdef::__private::Inline<#classes>;
        type UnitSpace = #regdef::__private::Inline<#units>;
        type LaneBits = [u64; #lane_words];
        type RegBits = [u64; #reg_words];
        type UnitBits = [u64; #unit_words];
        type PartSpace = #regdef::__private::Inline<#parts>;
        type PieceSpace = #regdef::__private::Inline<#pieces>;
        type StepSpace = #regdef::__private::Inline<#steps>;
        type PressureSpace = #regdef::__private::Inline<#pressure>;
        type StateSpace = #regdef::__private::Inline<#state>;
        type ResetImage = #regdef::__private::ImageOf<named::#name, #state>;
    }
}

fn flags(compiled: &Compiled, regdef: &TokenStream) -> TokenStream {
    let constants = compiled.declarations.flags.iter().enumerate().map(|(bit, flag)| {
        let docs = docs::or(&flag.docs, "A flag.");
        let name = ident_of(flag);
        let bit = number(bit);
        let label = &*flag.name;
        quote!(#docs #name = #label at #bit;)
    });
    quote!(#regdef::__private::__declare_flags! { #(#constants)* })
}

/// The impls of serde's traits, which are empty unless the feature is on.
fn serde_impls(compiled: &Compiled, regdef: &TokenStream) -> TokenStream {
    let digits = modes::digits(&compiled.declarations.modes);
    let members =
        compiled.declarations.classes.iter().map(|class| ident_of(&class.origin.variant()));
    quote!(#regdef::__impl_serde!(modes { #digits } members { #(class::#members,)* });)
}

/// The module `class`, with a newtype for each declared class.
fn class_types(compiled: &Compiled, regdef: &TokenStream) -> TokenStream {
    let file = ident_of(&compiled.file);
    let origins = compiled.declarations.classes.iter().map(|class| &class.origin);
    let names: Vec<_> =
        origins.clone().map(|origin| ident(&origin.name, origin.span().first)).collect();
    let docs = origins.map(|origin| {
        docs::after(origin.docs(), &format!("A member of the class `{}`.", origin.name))
    });
    quote! {
        /// A type for each declared class, whose values are known to be its members.
        pub mod class {
            #(
                #docs
                #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
                #[repr(transparent)]
                pub struct #names { pub(super) reg: super::Reg }
            )*
        }
        #(#regdef::__private::__impl_member!(named::#file, class::#names, Class::#names);)*
    }
}
