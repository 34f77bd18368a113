//! Tables as Rust.
//!
//! Each column but the shortest is a byte string in a `static` of its own, which rustc handles far faster than a
//! list of integers, and which a program links only if it reads it. The table that points to the
//! columns is a `const`, so that their addresses, lengths and widths are known wherever it is used.
//!
//! ```text
//! static REGS_7: [u8; 12] = *b"...";
//! RoleTable { regs: Column { bytes: &REGS_7, width: Width::One } }
//! ```

use super::number;
use crate::encode::Packed;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use regdef_tables::{FileTables, Names, Visitor, Width};

/// A column this short is written in place, so that the optimiser sees its values. A native
/// one never is, since it must be aligned.
const INLINE_BYTES: usize = 8;

/// The tables whose every column is written in place. An emulator's loop is fast only if the
/// optimiser sees them, and from another crate it cannot see into a `static`.
const TABLES_IN_PLACE: [&str; 3] = ["DecodingTable", "SelectionTable", "WindowTable"];

/// Collects the statics, while it turns tables into expressions that point to them.
pub(super) struct Statics<'a> {
    /// The path of the `regdef` crate.
    regdef: &'a TokenStream,
    items: TokenStream,
    /// The columns so far. It makes each static's name unique.
    column_count: usize,
    /// Whether the table at hand is in one of [`TABLES_IN_PLACE`].
    is_in_place: bool,
}

/// A table or a column, as a field of the table around it.
struct Field {
    name: Ident,
    /// The name of its type in `tables`.
    type_name: Ident,
    value: TokenStream,
}

impl<'a> Statics<'a> {
    pub fn new(regdef: &'a TokenStream) -> Self {
        Self { regdef, items: TokenStream::new(), column_count: 0, is_in_place: false }
    }

    /// `Tables`, with a `const fn` for each table, and the impl that hands them to generic code.
    pub fn file_tables(&mut self, tables: &FileTables<Packed>) -> TokenStream {
        let regdef = self.regdef;
        let mut functions = TokenStream::new();
        let mut forwards = TokenStream::new();
        for Field { name, type_name, value } in self.fields_of(|visitor| tables.visit(visitor)) {
            let signature = quote!(fn #name() -> &'static #regdef::__private::tables::#type_name);
            functions.extend(quote!(#[inline(always)] const #signature { const { &#value } }));
            forwards.extend(quote!(#[inline(always)] #signature { Tables::#name() }));
        }
        quote! {
            #[doc(hidden)]
            pub struct Tables;
            impl Tables { #functions }
            impl #regdef::__private::tables::HasTables for Tables { #forwards }
        }
    }

    /// An expression for `names`.
    pub fn names(&mut self, names: &Names<Packed>) -> TokenStream {
        self.table(&format_ident!("Names"), &|visitor| names.visit(visitor))
    }

    /// Adds `column` as a constant for the code beside the block, and gives its name.
    pub fn shared_column(&mut self, field: &str, column: &Packed) -> Ident {
        let regdef = self.regdef;
        let name = format_ident!("COLUMN_{}", self.column_count);
        let value = self.column(field, column);
        self.items
            .extend(quote!(pub(super) const #name: #regdef::__private::tables::Column = #value;));
        name
    }

    /// The statics. The last is `IDS`, which counts from 0 to below `id_count`, and which each
    /// enum's `all()` reads as its values.
    pub fn finish(mut self, id_count: usize) -> TokenStream {
        let ids: Vec<u32> = (0..id_count as u32).collect();
        self.add_native_static(&format_ident!("IDS"), &Packed::native(&ids, id_count).bytes);
        self.items
    }

    /// The fields of the table that `visit` walks.
    fn fields_of(&mut self, visit: impl FnOnce(&mut dyn Visitor<Packed>)) -> Vec<Field> {
        let mut collector = FieldCollector { statics: self, fields: Vec::new() };
        visit(&mut collector);
        collector.fields
    }

    /// An expression for the table of type `type_name` that `visit` walks.
    fn table(
        &mut self,
        type_name: &Ident,
        visit: &dyn Fn(&mut dyn Visitor<Packed>),
    ) -> TokenStream {
        let regdef = self.regdef;
        if is_empty(visit) {
            return quote!(#regdef::__private::tables::#type_name::EMPTY);
        }
        let outer = self.is_in_place;
        self.is_in_place |= TABLES_IN_PLACE.iter().any(|name| type_name == name);
        let fields = self.fields_of(visit).into_iter();
        self.is_in_place = outer;
        let fields = fields.map(|Field { name, value, .. }| quote!(#name: #value,));
        quote!(#regdef::__private::tables::#type_name { #(#fields)* })
    }

    /// An expression for `column`, whose static is named after `field`.
    fn column(&mut self, field: &str, column: &Packed) -> TokenStream {
        let name = format_ident!("{}_{}", field.to_uppercase(), self.column_count);
        self.column_count += 1;
        let bytes = self.bytes(&name, column);
        let width = format_ident!("{}", format!("{:?}", column.width));
        let regdef = self.regdef;
        let tables = quote!(#regdef::__private::tables);
        quote!(#tables::Column { bytes: #bytes, width: #tables::Width::#width })
    }

    /// An expression for the bytes of `column`. It adds the static `name` if they need one.
    fn bytes(&mut self, name: &Ident, column: &Packed) -> TokenStream {
        if column.width == Width::Native {
            self.add_native_static(name, &column.bytes);
            return quote!(&#name.0);
        }
        let literal = Literal::byte_string(&column.bytes);
        if self.is_in_place || column.bytes.len() <= INLINE_BYTES {
            return quote!(#literal);
        }
        let len = number(column.bytes.len());
        self.items.extend(quote!(static #name: [u8; #len] = *#literal;));
        quote!(&#name)
    }

    /// Adds aligned `u16`s, in both byte orders: the target's need not be this machine's.
    fn add_native_static(&mut self, name: &Ident, bytes: &[u8]) {
        let regdef = self.regdef;
        let len = number(bytes.len());
        let mut swapped = bytes.to_vec();
        swapped.as_chunks_mut().0.iter_mut().for_each(|[low, high]| std::mem::swap(low, high));
        let [ours, theirs] =
            if cfg!(target_endian = "little") { ["little", "big"] } else { ["big", "little"] };
        for (endian, bytes) in [(ours, bytes), (theirs, &swapped)] {
            let bytes = Literal::byte_string(bytes);
            self.items.extend(quote! {
                #[cfg(target_endian = #endian)]
                static #name: #regdef::__private::Aligned<#len> = #regdef::__private::Aligned(*#bytes);
            });
        }
    }
}

/// Whether no column of the table that `visit` walks has a byte. Most files leave most tables so,
/// and rustc would take long over their fields.
fn is_empty(visit: &dyn Fn(&mut dyn Visitor<Packed>)) -> bool {
    struct AllEmpty(bool);

    impl Visitor<Packed> for AllEmpty {
        fn column(&mut self, _: &'static str, column: &Packed) {
            self.0 &= column.bytes.is_empty() && column.width != Width::Native;
        }

        fn table(
            &mut self,
            _: &'static str,
            _: &'static str,
            visit: &dyn Fn(&mut dyn Visitor<Packed>),
        ) {
            visit(self);
        }
    }

    let mut all_empty = AllEmpty(true);
    visit(&mut all_empty);
    all_empty.0
}

/// Turns each field of one table into an expression.
struct FieldCollector<'s, 'a> {
    statics: &'s mut Statics<'a>,
    fields: Vec<Field>,
}

impl Visitor<Packed> for FieldCollector<'_, '_> {
    fn column(&mut self, field: &'static str, column: &Packed) {
        let value = self.statics.column(field, column);
        self.fields.push(Field {
            name: format_ident!("{field}"),
            type_name: format_ident!("Column"),
            value,
        });
    }

    fn table(
        &mut self,
        field: &'static str,
        type_name: &'static str,
        visit: &dyn Fn(&mut dyn Visitor<Packed>),
    ) {
        let type_name = format_ident!("{type_name}");
        let value = self.statics.table(&type_name, visit);
        self.fields.push(Field { name: format_ident!("{field}"), type_name, value });
    }
}
