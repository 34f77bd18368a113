//! The enums `Reg`, `Class`, `SubIdx`, `Set` and `ValueType`.

use super::{docs, ident, ident_of, number};
use crate::classes::{Class, Question};
use crate::compiled::Compiled;
use crate::declarations::{Declarations, Nth};
use crate::diagnostics::counted;
use crate::ids::{ClassId, IndexId, RegId};
use crate::registers::{FurtherName, Index, Owner, Register};
use crate::syntax::ast::Attributes;
use proc_macro2::{Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};

/// In a file with more registers than this, rustdoc shows only the ends of a long family or tuple.
/// A page with 20,000 variants would take many seconds to open.
const LARGE_FILE: usize = 2_000;
const LONG_RUN: usize = 8;

pub(super) struct Documented {
    /// With no tokens, it is hidden.
    pub docs: TokenStream,
    pub name: Ident,
}

/// A fieldless enum. `Debug` is left to a table: deriving it for a large enum takes gigabytes.
pub(super) fn declare(
    Documented { docs, name }: Documented,
    variants: Vec<Documented>,
    attributes: &Attributes,
) -> TokenStream {
    let is_large = variants.len() > LARGE_FILE;
    let mut body = Vec::<TokenTree>::with_capacity(4 * variants.len());
    let comma = TokenTree::from(Punct::new(',', Spacing::Alone));
    // Each step through a stream is a call to rustc, so this one is taken apart only once.
    let hidden = Vec::from_iter(quote!(#[doc(hidden)]));
    for Documented { docs, name } in variants {
        match docs.is_empty() {
            true => body.extend_from_slice(&hidden),
            false => body.extend(docs),
        }
        body.push(name.into());
        body.push(comma.clone());
    }
    // An enum with no variants cannot have a `repr`.
    let repr = (!body.is_empty()).then(|| quote!(#[repr(u16)]));
    // Few derives can deal with one either.
    let derives = attributes.derives.as_ref().filter(|_| !body.is_empty());
    let derives = derives.into_iter().flat_map(|derives| &derives.value);
    let non_exhaustive = attributes.non_exhaustive.map(|_| quote!(#[non_exhaustive]));
    let body: TokenStream = body.into_iter().collect();
    let common = (!is_large).then(|| quote!(Clone, Copy, PartialOrd, Ord, Hash,));
    let written_out = is_large.then(|| common_impls(&name));
    quote! {
        #docs
        #[derive(#common PartialEq, Eq #(, #derives)*)]
        #non_exhaustive
        #repr
        pub enum #name { #body }
        #written_out
    }
}

/// What the derives give that need not be derived. rustc copies the whole enum for each derive.
fn common_impls(name: &Ident) -> TokenStream {
    quote! {
        #[automatically_derived]
        impl ::core::marker::Copy for #name {}

        #[automatically_derived]
        impl ::core::clone::Clone for #name {
            #[inline]
            fn clone(&self) -> Self {
                *self
            }
        }

        #[automatically_derived]
        impl ::core::cmp::PartialOrd for #name {
            #[inline]
            fn partial_cmp(&self, __other: &Self) -> ::core::option::Option<::core::cmp::Ordering> {
                ::core::option::Option::Some(::core::cmp::Ord::cmp(self, __other))
            }
        }

        #[automatically_derived]
        impl ::core::cmp::Ord for #name {
            #[inline]
            fn cmp(&self, __other: &Self) -> ::core::cmp::Ordering {
                ::core::cmp::Ord::cmp(&(*self as ::core::primitive::u16), &(*__other as _))
            }
        }

        #[automatically_derived]
        impl ::core::hash::Hash for #name {
            #[inline]
            fn hash<__H: ::core::hash::Hasher>(&self, __state: &mut __H) {
                ::core::hash::Hash::hash(&(*self as ::core::primitive::u16), __state)
            }
        }
    }
}

/// What lets a module two below the block see the user's derives, if there are any.
pub(super) fn derive_imports(attributes: &Attributes) -> Option<TokenStream> {
    attributes.derives.as_ref().map(|_| {
        quote!(
            use super::super::*;
        )
    })
}

/// Vouches that the values of `name` are the ids below `count`.
pub(super) fn dense(name: &dyn ToTokens, count: &Literal, regdef: &TokenStream) -> TokenStream {
    quote! {
        // SAFETY: the type is a `u16` with these values, and `IDS` counts up from 0.
        unsafe impl #regdef::__private::Dense for #name {
            const __COUNT: usize = #count;
            const __IDS: &'static [u8] = &IDS.0;
        }
    }
}

/// The variants of the five enums.
pub(super) struct Variants {
    pub regs: Vec<Documented>,
    pub classes: Vec<Documented>,
    pub indices: Vec<Documented>,
    pub sets: Vec<Documented>,
    pub types: Vec<Documented>,
}

impl Variants {
    /// With these, and the sets and value types that are declared.
    pub fn new(
        regs: Vec<Documented>,
        classes: Vec<Documented>,
        indices: Vec<Documented>,
        declarations: &Declarations,
    ) -> Self {
        let sets = declarations.sets.iter().map(|set| Documented {
            docs: docs::or(set.origin.docs(), "A named set."),
            name: ident_of(&set.origin.variant()),
        });
        let types = declarations.value_types.iter();
        let types =
            types.map(|it| Documented { docs: docs::or(&[], "A value type."), name: ident_of(it) });
        Self { regs, classes, indices, sets: sets.collect(), types: types.collect() }
    }
}

pub(super) fn variants(compiled: &Compiled) -> Variants {
    let Compiled { declarations, registers, classes, .. } = compiled;
    let regs = registers.list.entries().map(|(id, reg)| register(compiled, id, reg));
    let classes = classes.list.entries().map(|(id, it)| class(compiled, id, it));
    let indices = registers.sub_regs.indices.entries().map(|(id, it)| index(compiled, id, it));
    Variants::new(regs.collect(), classes.collect(), indices.collect(), declarations)
}

pub(super) fn all(
    variants: Variants,
    attributes: &Attributes,
    regdef: &TokenStream,
) -> TokenStream {
    let Variants { regs, classes, indices, sets, types } = variants;
    let mut enums = TokenStream::new();
    let mut items = TokenStream::new();
    let mut add = |name: &str, names_table: &str, summary: &str, variants: Vec<Documented>| {
        let name = format_ident!("{name}");
        let names_table = format_ident!("{names_table}");
        let count = number(variants.len());
        enums.extend(declare(
            Documented { docs: docs::or(&[], summary), name: name.clone() },
            variants,
            attributes,
        ));
        items.extend(dense(&name, &count, regdef));
        items.extend(quote!(#regdef::__private::__impl_enum!(#name, Tables::#names_table());));
    };
    add("Reg", "reg_names", "A register, or a tuple of registers.", regs);
    add("Class", "class_names", "A register class, declared or inferred.", classes);
    add("SubIdx", "index_names", "Where a sub-register lies in a register.", indices);
    add("Set", "set_names", "A named list of registers.", sets);
    add("ValueType", "type_names", "A type of value that some class holds.", types);
    // The user's names stay out of the module that has all the other generated code.
    if let Some(imports) = derive_imports(attributes) {
        enums = quote! {
            mod derived { #imports #enums }
            pub use derived::{Class, Reg, Set, SubIdx, ValueType};
        };
    }
    quote!(#enums #items)
}

/// The constants for the names of tuples that turned out to be other registers.
pub(super) fn further_names(compiled: &Compiled) -> TokenStream {
    let names = compiled.registers.further_names().into_iter();
    let constants = names.map(|name| further_name(compiled, name));
    quote!(impl Reg { #(#constants)* })
}

fn further_name(
    compiled: &Compiled,
    FurtherName { name, reg, tuple }: FurtherName<'_>,
) -> TokenStream {
    let origin = &compiled.declarations.tuples[tuple].origin;
    let same = &compiled.registers.list[reg].name;
    let docs = docs::after(origin.docs(), &format!("Another name for `{same}`."));
    let name = ident(name, origin.span().first);
    let same = ident(same, Span::call_site());
    quote!(#docs pub const #name: Self = Self::#same;)
}

fn register(compiled: &Compiled, id: RegId, reg: &Register) -> Documented {
    let origin = compiled.declarations.origin(reg.owner.declared());
    let Nth { position, count } = match reg.owner {
        Owner::Reg(_) => origin.nth(),
        Owner::Tuple(_, nth) => nth,
    };
    let is_long = compiled.registers.list.len() > LARGE_FILE && count > LONG_RUN;
    let name = ident(&reg.name, origin.span().first);
    if is_long && 0 < position && position < count - 1 {
        return Documented { docs: TokenStream::new(), name };
    }
    let mut facts = counted(reg.bits as usize, "bit", "bits");
    if let Some(view) = &reg.view {
        facts += &format!(", a view of `{}`", compiled.registers.list[view.owner].name);
    }
    if let Some(asm) = compiled.registers.values[id].asm.by_default() {
        facts += &format!(", spelled {}", docs::code(asm));
    }
    facts.push('.');
    if is_long && position == 0 {
        facts += &format!(" The first of {count}; only the last is also shown.");
    }
    Documented { docs: docs::after(origin.docs(), &facts), name }
}

fn class(compiled: &Compiled, id: ClassId, class: &Class) -> Documented {
    let size = counted(class.members.len(), "register", "registers");
    let Some(derivation) = class.derivation else {
        let origin = &compiled.declarations.classes[id].origin;
        let facts =
            format!("{size}, for values of {}.", counted(class.bits as usize, "bit", "bits"));
        return Documented {
            docs: docs::after(origin.docs(), &facts),
            name: ident_of(&origin.variant()),
        };
    };
    let facts = format!(
        "Inferred, under a name that may change: {}. {size}.",
        describe(compiled, derivation)
    );
    Documented { docs: docs::or(&[], &facts), name: ident(&class.name, Span::call_site()) }
}

fn describe(compiled: &Compiled, question: Question<ClassId>) -> String {
    let name = |class: ClassId| &compiled.classes.list[class].name;
    let index_name = |index: IndexId| &compiled.registers.sub_regs.indices[index].name;
    match question {
        Question::Common(a, b) => format!("what `{}` and `{}` share", name(a), name(b)),
        Question::WithSubReg { class, index } => {
            format!("the members of `{}` that have `{}`", name(class), index_name(index))
        }
        Question::WithSubRegIn { class, index, part_class } => {
            format!(
                "the members of `{}` whose `{}` is in `{}`",
                name(class),
                index_name(index),
                name(part_class)
            )
        }
    }
}

fn index(compiled: &Compiled, id: IndexId, index: &Index) -> Documented {
    let ranges = index.map.iter().map(|segment| format!("{:?}", segment.addresses().positions()));
    let facts = format!("Bits {}.", Vec::from_iter(ranges).join(", "));
    match compiled.declarations.indices.get(id) {
        Some(declared) => Documented {
            docs: docs::after(declared.origin.docs(), &facts),
            name: ident_of(&declared.origin.variant()),
        },
        None => Documented {
            docs: docs::or(&[], &format!("Inferred. {facts}")),
            name: ident(&index.name, Span::call_site()),
        },
    }
}
