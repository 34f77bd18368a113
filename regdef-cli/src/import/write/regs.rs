//! Writes the `reg` items: one for each lone register, and one for each piece of a family.
//!
//! A family is cut into pieces where its numbers skip, or where one item could not say it plainly:
//! `reg R[0..13] { .. }`, then `reg R[13..16] { .., constant }`.

use super::keys::{Piece, numbered_names};
use super::lists::union;
use super::text::{self, ident};
use super::{Writer, stretches};
use crate::import::fold::{Home, Sequence};
use crate::import::layout::{Outline, PlaceId};
use crate::import::target::{Reg, RegId};
use std::collections::BTreeSet;

/// What the registers of one item must have in common, since no formula is written for it.
#[derive(PartialEq)]
struct Likeness<'a> {
    bits: u64,
    has_own_storage: bool,
    has_hidden_bits: bool,
    places: &'a [PlaceId],
    alias_count: usize,
    is_constant: bool,
}

/// A formula for each part and each alias of the registers of one item.
struct Links {
    parts: Vec<String>,
    aliases: Vec<String>,
}

impl<'a> Writer<'a> {
    /// The items in the order of the source. A family stands where its lowest member does.
    pub(super) fn reg_items(&self) -> String {
        let items_at = |id: RegId| match self.sequences.home(id) {
            None => Some(self.lone_item(id)),
            Some(Home { sequence, position }) => {
                let sequence = &self.sequences[sequence];
                (sequence.is_family() && position == 0).then(|| self.family_items(sequence))
            }
        };
        self.target.regs.ids().filter_map(items_at).collect()
    }

    fn lone_item(&self, id: RegId) -> String {
        let head = format!("reg {}", ident(&self.target.regs[id].name));
        text::item(&head, &self.reg_keys(Piece::of_family(&[id], 0)))
    }

    fn family_items(&self, family: &Sequence) -> String {
        let mut items = String::new();
        let mut start = 0;
        while start < family.regs.len() {
            let piece = self.longest_piece(family, start);
            items.extend(self.cut_at_jumps(piece).map(|piece| self.piece_item(family, piece)));
            start += piece.regs.len();
        }
        items
    }

    fn piece_item(&self, family: &Sequence, piece: Piece) -> String {
        let start = piece.variables.start;
        let end = start + piece.regs.len() as i64;
        let head = format!("reg {}[{start}..{end}]", ident(&family.name));
        let name = self.name_key(piece, numbered_names(&family.name, start));
        let name = name.map(|key| self.written(key, piece));
        text::item(&head, &Vec::from_iter(name.into_iter().chain(self.reg_keys(piece))))
    }

    /// Cuts `piece` wherever a key changes from one formula to another.
    fn cut_at_jumps<'p>(&self, piece: Piece<'p>) -> impl Iterator<Item = Piece<'p>> {
        let keys = self.asm_key(piece).into_iter().chain(self.further_keys(piece));
        let stretches = keys.flat_map(|key| key.columns).filter_map(move |column| {
            let has_formula = piece.variables.fit(&column).is_some();
            if has_formula { None } else { stretches::find(piece.variables, &column) }
        });
        let ends = stretches.flatten().map(|stretch| stretch.end).chain([piece.regs.len()]);
        let mut start = 0;
        BTreeSet::from_iter(ends).into_iter().map(move |end| {
            let cut =
                Piece { regs: &piece.regs[start..end], variables: piece.variables.skip(start) };
            start = end;
            cut
        })
    }

    /// As many members as one item can declare, from the position `start` on.
    fn longest_piece<'f>(&self, family: &'f Sequence, start: usize) -> Piece<'f> {
        let regs = &family.regs[start..];
        let numbers = &family.numbers[start..];
        let continues = |&at: &usize| {
            // Formulas are linear, so what holds for each three neighbours holds for the piece.
            let neighbours = &regs[at.saturating_sub(2)..=at];
            numbers[at] == numbers[at - 1] + 1 && self.is_regular(neighbours)
        };
        let len = 1 + (1..regs.len()).take_while(continues).count();
        Piece::of_family(&regs[..len], numbers[0])
    }

    /// Whether one item can declare all of `regs`.
    fn is_regular(&self, regs: &[RegId]) -> bool {
        let likeness = self.likeness(regs[0]);
        regs.iter().all(|id| self.likeness(*id) == likeness)
            && self.links(Piece::of_family(regs, 0)).is_some()
    }

    fn likeness(&self, id: RegId) -> Likeness<'a> {
        let Reg {
            aliases,
            is_constant,
            // These have formulas: see `name_key`, `asm_key`, `further_keys` and `links`.
            name: _,
            spellings: _,
            also: _,
            numbers: _,
            parts: _,
            // These have gone into its outline.
            hints: _,
        } = &self.target.regs[id];
        let Outline { bits, places, has_own_storage, has_hidden_bits, is_scalable: _, has_gaps: _ } =
            &self.layout.outlines[id];
        Likeness {
            bits: *bits,
            has_own_storage: *has_own_storage,
            has_hidden_bits: *has_hidden_bits,
            places,
            alias_count: aliases.len(),
            is_constant: *is_constant,
        }
    }

    /// The formulas for registers that are alike, if each part and alias has one.
    fn links(&self, piece: Piece) -> Option<Links> {
        let formula = |link: &dyn Fn(&Reg) -> RegId| {
            let column = piece.regs.iter().map(|id| link(&self.target.regs[*id]));
            self.lists.formula(piece.variables.start, &Vec::from_iter(column))
        };
        let model = &self.target.regs[piece.regs[0]];
        let parts = (0..model.parts.len()).map(|at| formula(&|reg| reg.parts[at].reg));
        let aliases = (0..model.aliases.len()).map(|at| formula(&|reg| reg.aliases[at]));
        Some(Links {
            parts: parts.collect::<Option<_>>()?,
            aliases: aliases.collect::<Option<_>>()?,
        })
    }

    /// Every key but `name`.
    fn reg_keys(&self, piece: Piece) -> Vec<String> {
        let Likeness { bits, has_own_storage, has_hidden_bits, places, alias_count, is_constant } =
            self.likeness(piece.regs[0]);
        let Links { parts, aliases } = self.links(piece).expect("a piece is regular");

        let mut keys = Vec::new();
        keys.extend(has_own_storage.then(|| format!("bits = {bits}")));
        keys.extend((!parts.is_empty()).then(|| self.parts_key(places, parts)));
        keys.extend(has_hidden_bits.then(|| "scalable".into()));
        keys.extend((alias_count > 0).then(|| self.aliases_key(piece, &aliases)));
        keys.extend(self.is_big_endian(piece).then(|| "big_endian".into()));
        let values = self.asm_key(piece).into_iter().chain(self.further_keys(piece));
        keys.extend(values.map(|key| self.written(key, piece)));
        keys.extend(is_constant.then(|| "constant".into()));
        keys
    }

    fn aliases_key(&self, piece: Piece, formulas: &[String]) -> String {
        let set = match piece.regs {
            [only] => self.lists.set(&self.target.regs[*only].aliases),
            _ => union(formulas),
        };
        format!("aliases = {set}")
    }
}
