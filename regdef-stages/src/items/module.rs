//! The types of a file, with their queries: all that its private module has beside the statics.

use super::enums::{self, Variants};
use super::statics::Statics;
use super::{docs, ident_of, modes, number};
use crate::compiled::Compiled;
use crate::declarations::{Declarations, Variant};
use crate::encode::Packed;
use crate::syntax::ast::Attributes;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use regdef_tables::FileTables;

/// What the types are made from.
pub(super) struct Contents<'a> {
    pub file: &'a Variant,
    pub attributes: &'a Attributes,
    pub declarations: &'a Declarations,
    pub variants: Variants,
    pub tables: &'a FileTables<Packed>,
    pub sizes: Sizes,
}

/// The counts that size the file's sets, and the buffers of its algorithms.
#[derive(Default)]
pub(super) struct Sizes {
    lanes: usize,
    registers: usize,
    units: usize,
    classes: usize,
    /// The most that any register and its sub-registers are.
    parts: usize,
    /// The most disjoint pieces that any register has.
    pieces: usize,
    pressure_sets: usize,
    state_bytes: usize,
}

impl Sizes {
    pub fn of(Compiled { registers, classes, .. }: &Compiled) -> Self {
        let most_sub_regs = registers.sub_regs.forms.iter().map(|form| form.indices.len()).max();
        let parts = 1 + most_sub_regs.unwrap_or(0);
        Self {
            lanes: registers.lanes.count,
            registers: registers.list.len(),
            units: registers.unit_count(),
            classes: classes.list.len(),
            parts,
            // Disjoint pieces share no lane.
            pieces: parts.min(registers.lanes.visible_count),
            pressure_sets: classes.pressure.sets.len(),
            state_bytes: registers.layout.state_bytes() as usize,
        }
    }

    fn associated_types(&self, file: &Ident, regdef: &TokenStream) -> TokenStream {
        let Self { units, classes, parts, pieces, pressure_sets, state_bytes, .. } = self;
        let [lane_words, reg_words, unit_words] =
            [self.lanes, self.registers, self.units].map(|bits| number(bits.div_ceil(64)));
        let steps = 2 * pieces;
        quote! {
            type ClassSpace = #regdef::__private::Inline<#classes>;
            type UnitSpace = #regdef::__private::Inline<#units>;
            type LaneBits = [u64; #lane_words];
            type RegBits = [u64; #reg_words];
            type UnitBits = [u64; #unit_words];
            type PartSpace = #regdef::__private::Inline<#parts>;
            type PieceSpace = #regdef::__private::Inline<#pieces>;
            type StepSpace = #regdef::__private::Inline<#steps>;
            type PressureSpace = #regdef::__private::Inline<#pressure_sets>;
            type StateSpace = #regdef::__private::Inline<#state_bytes>;
            type ResetImage = #regdef::__private::ImageOf<named::#file, #state_bytes>;
        }
    }
}

impl Contents<'_> {
    pub fn items(self, statics: &mut Statics<'_>, regdef: &TokenStream) -> TokenStream {
        let Self { file, attributes, declarations, variants, tables, sizes } = self;
        let name = ident_of(file);
        let file_docs = docs::or(&file.docs, "A register file.");
        let tables = statics.file_tables(tables);
        let mode_enums =
            declarations.modes.list.iter().map(|mode| modes::declare(mode, attributes));
        let derive_imports = enums::derive_imports(attributes);
        let modes = modes::impls(&name, &declarations.modes, statics, regdef);
        let serde = attributes.no_serde.is_none().then(|| serde_impls(declarations, regdef));
        let enums = enums::all(variants, attributes, regdef);
        let classes = class_types(&name, declarations, regdef);
        let flags = flags(declarations, regdef);
        let file_impl = file_impl(&name, &sizes, regdef);
        quote! {
            use ::core::prelude::rust_2021::*;

            pub mod named {
                #file_docs
                #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
                pub struct #name;

                #derive_imports
                #(#mode_enums)*
            }

            #enums #flags #modes #serde #classes #file_impl #tables

            #regdef::__private::__impl_queries!([pub const] named::#name);
        }
    }
}

fn file_impl(name: &Ident, sizes: &Sizes, regdef: &TokenStream) -> TokenStream {
    let sizes = sizes.associated_types(name, regdef);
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

fn flags(declarations: &Declarations, regdef: &TokenStream) -> TokenStream {
    let constants = declarations.flags.iter().enumerate().map(|(bit, flag)| {
        let docs = docs::or(&flag.docs, "A flag.");
        let name = ident_of(flag);
        let bit = number(bit);
        let label = &*flag.name;
        quote!(#docs #name = #label at #bit;)
    });
    quote!(#regdef::__private::__declare_flags! { #(#constants)* })
}

/// The impls of serde's traits, which are empty unless the feature is on.
fn serde_impls(declarations: &Declarations, regdef: &TokenStream) -> TokenStream {
    let digits = modes::digits(&declarations.modes);
    let members = declarations.classes.iter().map(|class| ident_of(&class.origin.variant()));
    quote!(#regdef::__impl_serde!(modes { #digits } members { #(class::#members,)* });)
}

/// The module `class`, with a newtype for each declared class.
fn class_types(file: &Ident, declarations: &Declarations, regdef: &TokenStream) -> TokenStream {
    let origins = declarations.classes.iter().map(|class| &class.origin);
    let names: Vec<_> = origins.clone().map(|origin| ident_of(&origin.variant())).collect();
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
