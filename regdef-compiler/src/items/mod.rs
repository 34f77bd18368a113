//! Tables to Rust items.
//!
//! Everything is generated in a private module, and re-exported by name. That module's own names
//! are all ours; the types that the user names are in modules below it. So neither can shadow the
//! other, and a block works inside a function. What is the same for every file is left to the
//! macros in `regdef-core`.

mod diagnostics;
mod docs;
mod enums;
mod statics;

pub(crate) use diagnostics::stubs;

use crate::Compiled;
use crate::declarations::Variant;
use crate::names::{is_keyword, snake_case};
use crate::tables::name_table;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote};
use statics::Statics;

/// The types that every file has.
const GENERATED_TYPES: [&str; 7] = ["Reg", "Class", "SubIdx", "Set", "ValueType", "Flags", "Mode"];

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

/// The items of a compiled block. `regdef` is the path of the `regdef` crate.
pub(crate) fn generate(compiled: &Compiled, regdef: &TokenStream) -> TokenStream {
    let Compiled { file, visibility, declarations, .. } = compiled;
    let (module, name) = (format_ident!("__regdef_{}", *file.name), ident_of(file));
    let types = GENERATED_TYPES.map(|name| Ident::new(name, Span::call_site()));
    let mode_names: Vec<_> =
        declarations.modes.list.iter().map(|mode| ident_of(&mode.variant)).collect();
    let file_docs = docs::or(&file.docs, "A register file.");

    let mut statics = Statics::new(regdef);
    let tables = statics.file_tables(&compiled.tables, &name);
    let (mode_enums, modes) = modes(compiled, &mut statics, regdef);
    let (enums, classes, flags) =
        (enums::all(compiled, regdef), class_types(compiled, regdef), flags(compiled, regdef));
    let file_impl = file_impl(compiled, regdef);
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

                #mode_enums
            }

            #enums #flags #modes #classes #file_impl #tables #statics #(#warnings)*

            #regdef::__private::__impl_queries!([pub const] named::#name);
        }

        #[doc(inline)]
        #visibility use #module::{#(#types,)* class, named::{#name, #(#mode_names),*}};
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
            #sizes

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
    let registers = &compiled.registers;
    let lanes = registers.lanes.count;
    let units = registers.layout.unit_count as usize + registers.overlap.pairs.len();
    let [lane_words, reg_words, unit_words] =
        [lanes, registers.list.len(), units].map(|count| number(count.div_ceil(64)));

    let parts =
        1 + registers.sub_regs.forms.iter().map(|form| form.indices.len()).max().unwrap_or(0);
    // Disjoint pieces share no lane.
    let pieces = parts.min(registers.lanes.visible_count);
    let state_bytes = registers.layout.state_bits.div_ceil(8) as usize;
    let [parts, pieces, steps, pressure, state] =
        [parts, pieces, 2 * pieces, compiled.classes.pressure.sets.len(), state_bytes].map(number);
    let classes = number(compiled.classes.list.len());
    let units = number(units);
    quote! {
        type __ClassSpace = #regdef::__private::Inline<#classes>;
        type __UnitSpace = #regdef::__private::Inline<#units>;
        type LaneWords = [u64; #lane_words];
        type RegWords = [u64; #reg_words];
        type UnitWords = [u64; #unit_words];
        type PartSpace = #regdef::__private::Inline<#parts>;
        type PieceSpace = #regdef::__private::Inline<#pieces>;
        type StepSpace = #regdef::__private::Inline<#steps>;
        type PressureSpace = #regdef::__private::Inline<#pressure>;
        type StateSpace = #regdef::__private::Inline<#state>;
    }
}

fn flags(compiled: &Compiled, regdef: &TokenStream) -> TokenStream {
    let constants = compiled.declarations.flags.iter().enumerate().map(|(bit, flag)| {
        let (docs, name, bit) = (docs::or(&flag.docs, "A flag."), ident_of(flag), number(bit));
        let label = &*flag.name;
        quote!(#docs #name = #label at #bit;)
    });
    quote!(#regdef::__private::__declare_flags! { #(#constants)* })
}

/// The enum of each mode; and their impls, with `Mode`.
fn modes(
    compiled: &Compiled,
    statics: &mut Statics<'_>,
    regdef: &TokenStream,
) -> (TokenStream, TokenStream) {
    let modes = &compiled.declarations.modes;
    let (mut enums, mut impls, mut digits) =
        (TokenStream::new(), TokenStream::new(), TokenStream::new());
    for (at, mode) in modes.list.iter().enumerate() {
        let (name, span, count) =
            (ident_of(&mode.variant), mode.variant.span.first, number(mode.values.len()));
        let values = mode
            .values
            .iter()
            .map(|value| (docs::or(&value.docs, "A value of this mode."), ident_of(value)));
        enums.extend(enums::declare(docs::or(&mode.variant.docs, "A mode."), &name, values));

        let (names, table) =
            (format_ident!("MODE_{at}"), name_table(mode.values.iter().map(|value| &*value.name)));
        let table = statics.names(&table);
        impls.extend(enums::dense(&quote!(named::#name), &count, regdef));
        impls.extend(quote! {
            const #names: &#regdef::__private::tables::Names = &#table;
            #regdef::__private::__impl_enum!(named::#name, #names);

            impl Default for named::#name {
                fn default() -> Self {
                    Self::all()[0]
                }
            }
        });

        let label = snake_case(&mode.variant.name);
        let (get, with, stride) =
            (ident(&label, span), ident(&format!("with_{label}"), span), number(mode.stride));
        digits.extend(quote!(named::#name, #label, #get, #with, #stride;));
    }
    impls.extend(enums::dense(&quote!(Mode), &number(modes.choice_count()), regdef));
    if compiled.wants_serde {
        let members =
            compiled.declarations.classes.iter().map(|class| ident_of(&class.origin.variant()));
        impls.extend(
            quote!(#regdef::__impl_serde!(modes { #digits } members { #(class::#members,)* });),
        );
    }
    (enums, quote!(#impls #regdef::__private::__declare_mode!(#digits);))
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
