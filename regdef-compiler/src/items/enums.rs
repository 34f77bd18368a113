//! The enums `Reg`, `Class`, `SubIdx`, `Set` and `ValueType`.

use super::{docs, ident, ident_of, number};
use crate::Compiled;
use crate::classes::Question;
use crate::declarations::ItemKind;
use crate::diagnostics::counted;
use proc_macro2::{Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};

/// In a file with more registers than this, rustdoc shows only the ends of a long family or tuple.
/// A page with 20,000 variants would take many seconds to open.
const LARGE_FILE: usize = 2_000;
const LONG_RUN: usize = 8;

/// A fieldless enum. `Debug` is left to a table: deriving it for a large enum takes gigabytes.
pub(super) fn declare(
    docs: TokenStream,
    name: &Ident,
    variants: impl Iterator<Item = (TokenStream, Ident)>,
) -> TokenStream {
    let (mut body, comma) = (Vec::<TokenTree>::new(), Punct::new(',', Spacing::Alone));
    for (docs, variant) in variants {
        body.extend(docs);
        body.extend([variant.into(), comma.clone().into()]);
    }
    // An enum with no variants cannot have a `repr`.
    let repr = (!body.is_empty()).then(|| quote!(#[repr(u16)]));
    let body: TokenStream = body.into_iter().collect();
    quote! {
        #docs
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #repr
        pub enum #name { #body }
    }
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

pub(super) fn all(compiled: &Compiled, regdef: &TokenStream) -> TokenStream {
    let declarations = &compiled.declarations;
    let sets = declarations
        .sets
        .iter()
        .map(|set| (docs::or(set.origin.docs(), "A named set."), ident_of(&set.origin.variant())));
    let types = declarations
        .value_types
        .iter()
        .map(|name| (docs::or(&[], "A value type."), ident_of(name)));
    let enums = [
        ("Reg", "reg_names", "A register, or a tuple of registers.", registers(compiled)),
        ("Class", "class_names", "A register class, declared or inferred.", classes(compiled)),
        ("SubIdx", "index_names", "Where a sub-register lies in a register.", indices(compiled)),
        ("Set", "set_names", "A named list of registers.", sets.collect()),
        ("ValueType", "type_names", "A type of value that some class holds.", types.collect()),
    ];
    let mut items = TokenStream::new();
    for (name, table, summary, variants) in enums {
        let (name, table, count) =
            (format_ident!("{name}"), format_ident!("{table}"), number(variants.len()));
        items.extend(declare(docs::or(&[], summary), &name, variants.into_iter()));
        items.extend(dense(&name, &count, regdef));
        items.extend(quote!(#regdef::__private::__impl_enum!(#name, Tables::#table());));
    }
    let constants = compiled.registers.further_names().into_iter().map(|(name, reg, tuple)| {
        let (origin, same) =
            (&declarations.tuples[tuple].origin, &compiled.registers.list[reg].name);
        let docs = docs::after(origin.docs(), &format!("Another name for `{same}`."));
        let (name, same) = (ident(name, origin.span().first), ident(same, Span::call_site()));
        quote!(#docs pub const #name: Self = Self::#same;)
    });
    quote!(#items impl Reg { #(#constants)* })
}

fn registers(compiled: &Compiled) -> Vec<(TokenStream, Ident)> {
    let (list, hidden) = (&compiled.registers.list, quote!(#[doc(hidden)]));
    let variants = list.iter().zip(&compiled.registers.values).map(|(reg, values)| {
        let origin = compiled.declarations.origin(reg.owner);
        let (position, count) =
            if reg.owner.kind == ItemKind::Reg { origin.place() } else { reg.place };
        let is_long = list.len() > LARGE_FILE && count > LONG_RUN;
        let name = ident(&reg.name, origin.span().first);
        if is_long && 0 < position && position < count - 1 {
            return (hidden.clone(), name);
        }
        let spelled =
            values.asm.values()[0].as_ref().map(|asm| format!(", spelled {}", docs::code(asm)));
        let run = (is_long && position == 0)
            .then(|| format!(" The first of {count}; only the last is also shown."));
        let facts =
            format!("{} bits{}.{}", reg.bits, spelled.unwrap_or_default(), run.unwrap_or_default());
        (docs::after(origin.docs(), &facts), name)
    });
    variants.collect()
}

fn classes(compiled: &Compiled) -> Vec<(TokenStream, Ident)> {
    let (list, indices) = (&compiled.classes.list, &compiled.registers.sub_regs.indices);
    let variants = list.iter().enumerate().map(|(id, class)| {
        let size = counted(class.members.len(), "register", "registers");
        let Some(derivation) = class.derivation else {
            let origin = &compiled.declarations.classes[id].origin;
            return (
                docs::after(origin.docs(), &format!("{size}, for values of {} bits.", class.bits)),
                ident_of(&origin.variant()),
            );
        };
        let why = match derivation {
            Question::Common(a, b) => {
                format!("what `{}` and `{}` share", list[a].name, list[b].name)
            }
            Question::WithSubReg { class, index } => {
                format!("the members of `{}` that have `{}`", list[class].name, indices[index].name)
            }
            Question::WithSubRegIn { class, index, part_class } => {
                format!(
                    "the members of `{}` whose `{}` is in `{}`",
                    list[class].name, indices[index].name, list[part_class].name
                )
            }
        };
        (
            docs::or(&[], &format!("Inferred, under a name that may change: {why}. {size}.")),
            ident(&class.name, Span::call_site()),
        )
    });
    variants.collect()
}

fn indices(compiled: &Compiled) -> Vec<(TokenStream, Ident)> {
    let variants = compiled.registers.sub_regs.indices.iter().enumerate().map(|(id, index)| {
        let ranges: Vec<_> = index
            .map
            .iter()
            .map(|segment| format!("{}..{}", segment.address, segment.address + segment.len))
            .collect();
        let facts = format!("Bits {}.", ranges.join(", "));
        match compiled.declarations.indices.get(id) {
            Some(declared) => {
                (docs::after(declared.origin.docs(), &facts), ident_of(&declared.origin.variant()))
            }
            None => (
                docs::or(&[], &format!("Inferred. {facts}")),
                ident(&index.name, Span::call_site()),
            ),
        }
    });
    variants.collect()
}
