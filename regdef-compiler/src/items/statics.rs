//! Tables as Rust.
//!
//! Each column is a byte string in a `static` of its own, which rustc handles far faster than a
//! list of integers, and which a program links only if it reads it. The table that points to the
//! columns is a `const`, so that their addresses, lengths and widths are known wherever it is used.

use super::number;
use crate::tables::Packed;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use regdef_core::tables::{FileTables, Names, Visitor, Width};

/// A column this short is written in place, so that the optimiser sees its values.
const INLINE_BYTES: usize = 8;

pub(super) struct Statics<'a> {
    regdef: &'a TokenStream,
    items: TokenStream,
    count: usize,
    /// The tables being written, outermost first: the field, the type and the fields so far.
    open: Vec<(Ident, Ident, TokenStream)>,
    /// The depth of the tables that are wanted, and those so far: the field, the type, the value.
    wanted_depth: usize,
    done: Vec<(Ident, Ident, TokenStream)>,
}

impl<'a> Statics<'a> {
    pub fn new(regdef: &'a TokenStream) -> Self {
        Self {
            regdef,
            items: TokenStream::new(),
            count: 0,
            open: Vec::new(),
            wanted_depth: 0,
            done: Vec::new(),
        }
    }

    /// `Tables`, with a `const fn` for each table, and the impl that hands them to generic code.
    pub fn file_tables(&mut self, tables: &FileTables<Packed>, file: &Ident) -> TokenStream {
        self.wanted_depth = 1;
        tables.visit("all", self);
        let (regdef, mut functions, mut forwards) =
            (self.regdef, TokenStream::new(), TokenStream::new());
        for (field, kind, value) in self.done.drain(..) {
            let signature = quote!(fn #field() -> &'static #regdef::__private::tables::#kind);
            functions.extend(quote!(#[inline(always)] const #signature { const { &#value } }));
            forwards.extend(quote!(#[inline(always)] #signature { Tables::#field() }));
        }
        quote! {
            struct Tables;
            impl Tables { #functions }
            impl #regdef::__private::tables::HasTables for named::#file { #forwards }
        }
    }

    /// An expression for `names`.
    pub fn names(&mut self, names: &Names<Packed>) -> TokenStream {
        self.wanted_depth = 0;
        names.visit("names", self);
        self.done.drain(..).map(|(_, _, value)| value).collect()
    }

    /// The statics, with `IDS`, which counts from 0 to below `id_count`.
    pub fn finish(mut self, id_count: usize) -> TokenStream {
        let ids: Vec<u32> = (0..id_count as u32).collect();
        self.add_native(&format_ident!("IDS"), &Packed::native(&ids, id_count).bytes);
        self.items
    }

    /// Adds aligned `u16`s, in both byte orders: the target's need not be this machine's.
    fn add_native(&mut self, name: &Ident, bytes: &[u8]) {
        let (regdef, len) = (self.regdef, number(bytes.len()));
        let mut swapped = bytes.to_vec();
        swapped.as_chunks_mut().0.iter_mut().for_each(|[low, high]| std::mem::swap(low, high));
        let (ours, theirs) =
            if cfg!(target_endian = "little") { ("little", "big") } else { ("big", "little") };
        for (endian, bytes) in [(ours, bytes), (theirs, &swapped)] {
            let bytes = Literal::byte_string(bytes);
            self.items.extend(quote! {
                #[cfg(target_endian = #endian)]
                static #name: #regdef::__private::Aligned<#len> = #regdef::__private::Aligned(*#bytes);
            });
        }
    }

    fn add_field(&mut self, field: &Ident, value: &TokenStream) {
        if let Some((_, _, fields)) = self.open.last_mut() {
            fields.extend(quote!(#field: #value,));
        }
    }
}

impl Visitor<Packed> for Statics<'_> {
    fn enter(&mut self, field: &'static str, kind: &'static str) {
        self.open.push((format_ident!("{field}"), format_ident!("{kind}"), TokenStream::new()));
    }

    fn column(&mut self, field: &'static str, Packed { bytes, width }: &Packed) {
        let (regdef, name) =
            (self.regdef, format_ident!("{}_{}", field.to_uppercase(), self.count));
        self.count += 1;
        let (literal, len) = (|| Literal::byte_string(bytes), number(bytes.len()));
        let bytes = if *width == Width::Native {
            self.add_native(&name, bytes);
            quote!(&#name.0)
        } else if bytes.len() <= INLINE_BYTES {
            quote::ToTokens::into_token_stream(literal())
        } else {
            let literal = literal();
            self.items.extend(quote!(static #name: [u8; #len] = *#literal;));
            quote!(&#name)
        };
        let width = format_ident!("{}", format!("{width:?}"));
        let column = quote!(#regdef::__private::tables::Column { bytes: #bytes, width: #regdef::__private::tables::Width::#width });
        self.add_field(&format_ident!("{field}"), &column);
    }

    fn leave(&mut self) {
        let (regdef, Some((field, kind, fields))) = (self.regdef, self.open.pop()) else { return };
        let value = quote!(#regdef::__private::tables::#kind { #fields });
        if self.open.len() == self.wanted_depth {
            self.done.push((field, kind, value));
        } else {
            self.add_field(&field, &value);
        }
    }
}
