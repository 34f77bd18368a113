//! Links the names inside a block to what they declare, for an editor's hover and go-to-definition.
//!
//! An editor knows a token of a macro's input by where its span is in the output. So each mention of
//! a name becomes an import, `use Reg::R0 as _`, which has the mention's span and costs rustc little.

use super::ident;
use crate::collections::Map;
use crate::declarations::{Declarations, Declared, Meaning, Names};
use crate::ids::TupleId;
use crate::names::is_identifier;
use crate::registers::{Owner, Registers};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;

/// The imports for the last of `layers`. A family or a tuple is linked to its first member.
pub(super) fn of(
    layers: &[TokenStream],
    declarations: &Declarations,
    registers: Option<&Registers>,
) -> TokenStream {
    let mut mentions = Vec::new();
    if let Some(block) = layers.last() {
        find_mentions(block.clone(), &mut mentions);
    }
    let first_of_tuple = registers.map(first_of_each_tuple).unwrap_or_default();
    let [mut regs, mut classes, mut sets, mut indices] = [const { Vec::new() }; 4];
    for (written, span) in mentions {
        let written = written.trim_start_matches("r#");
        let link = |links: &mut Vec<Ident>, name: &str| {
            if is_identifier(name) {
                links.push(ident(name, span));
            }
        };
        match first_meant(&declarations.names, written) {
            Some(Declared::Reg(id)) => link(&mut regs, &declarations.regs[id].origin.name),
            Some(Declared::Tuple(id)) => link(&mut regs, first_of_tuple.get(&id).unwrap_or(&"")),
            Some(Declared::Class(id)) => link(&mut classes, &declarations.classes[id].origin.name),
            Some(Declared::Set(id)) => link(&mut sets, &declarations.sets[id].origin.name),
            None => {}
        }
        if let Some(id) = first_meant(&declarations.index_names, written) {
            link(&mut indices, &declarations.indices[id].origin.name);
        }
    }
    quote! {
        use self::{
            Reg::{#(#regs as _),*}, Class::{#(#classes as _),*},
            Set::{#(#sets as _),*}, SubIdx::{#(#indices as _),*},
        };
    }
}

/// Adds each identifier of `tokens` that is no piece of a pasted name, and heads no item.
fn find_mentions(tokens: TokenStream, mentions: &mut Vec<(String, Span)>) {
    let is_paste =
        |token: &TokenTree| matches!(token, TokenTree::Punct(mark) if mark.as_char() == '~');
    let mut tokens = tokens.into_iter().peekable();
    let mut skips_next = false;
    while let Some(token) = tokens.next() {
        let is_skipped = skips_next || tokens.peek().is_some_and(is_paste);
        skips_next = is_paste(&token);
        match token {
            TokenTree::Ident(word) if !is_skipped => {
                let name = word.to_string();
                skips_next = matches!(&*name, "index" | "reg" | "tuple" | "class" | "set");
                mentions.push((name, word.span()));
            }
            TokenTree::Group(group) => find_mentions(group.stream(), mentions),
            _ => {}
        }
    }
}

fn first_meant<T: Copy + PartialEq>(names: &Names<T>, name: &str) -> Option<T> {
    match names.get(name)? {
        Meaning::One(id) => Some(id),
        Meaning::Family(family) => Some(names.families[family].members.first()?.id),
    }
}

fn first_of_each_tuple(registers: &Registers) -> Map<TupleId, &str> {
    let mut firsts = Map::default();
    let mut latest = None;
    for reg in &registers.list {
        if let Owner::Tuple(tuple, _) = reg.owner
            && latest.replace(tuple) != Some(tuple)
        {
            firsts.entry(tuple).or_insert(&*reg.name);
        }
    }
    firsts
}
