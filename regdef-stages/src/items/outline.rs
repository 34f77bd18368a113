//! The types of a block that has errors, with every name that is known and no tables.
//!
//! They are only for rust-analyzer, so that a typo takes no completions away. rustc gets stand-ins,
//! about which it reports nothing further.

use super::enums::{Documented, Variants};
use super::module::{Contents, Sizes};
use super::statics::Statics;
use super::{docs, ident, links};
use crate::collections::Set;
use crate::compiled::Outline;
use crate::declarations::{Declaration, Origin, Variant};
use crate::encode::Packed;
use crate::names::is_identifier;
use crate::syntax::ast::Attributes;
use proc_macro2::TokenStream;
use quote::quote;
use regdef_tables::FileTables;

/// The inside of the module, unless a class or a set has a name that rustc could not even skip.
pub(super) fn items(
    outline: &Outline,
    layers: &[TokenStream],
    regdef: &TokenStream,
) -> Option<TokenStream> {
    let Outline { header, declarations, registers } = outline;
    let mut lists =
        declarations.classes.iter().map(named).chain(declarations.sets.iter().map(named));
    if !lists.all(|(name, _)| is_identifier(name)) {
        return None;
    }
    let built = registers.iter().flat_map(|registers| &registers.list);
    let built = built.map(|reg| (&*reg.name, declarations.origin(reg.owner.declared())));
    let variants = Variants::new(
        documented(declarations.regs.iter().map(named).chain(built)),
        documented(declarations.classes.iter().map(named)),
        documented(declarations.indices.iter().map(named)),
        declarations,
    );
    let contents = Contents {
        file: &Variant::of_header(header),
        attributes: &Attributes { derives: None, ..header.attributes.clone() },
        declarations,
        variants,
        tables: &FileTables::EMPTY.map(&mut |_| Packed::narrowest(&[])),
        sizes: Sizes::default(),
    };
    let mut statics = Statics::new(regdef);
    let contents = contents.items(&mut statics, regdef);
    let links = links::of(layers, declarations, registers.as_ref());
    let statics = statics.finish(0);
    Some(quote!(#contents #links #statics pub use named::*;))
}

fn named<T>(declaration: &Declaration<T>) -> (&str, &Origin) {
    (&declaration.origin.name, &declaration.origin)
}

/// A variant for each name, once.
fn documented<'a>(names: impl Iterator<Item = (&'a str, &'a Origin)>) -> Vec<Documented> {
    let mut seen = Set::default();
    let distinct = names.filter(|(name, _)| is_identifier(name) && seen.insert(*name));
    let variant = |(name, origin): (&str, &Origin)| Documented {
        docs: docs::after(origin.docs(), "Its block has errors."),
        name: ident(name, origin.span().first),
    };
    distinct.map(variant).collect()
}
