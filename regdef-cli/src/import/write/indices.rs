//! Writes the `index` items, and the lists of indices that tuples have.

use super::formulas::{self, Cell, Variables};
use super::keys::numbered_names;
use super::text::{self, ident, with_commas};
use crate::import::fold::{BlockIndex, IndexFamily, Indices};
use crate::import::layout::{Place, PlaceId};

/// An index, with its number in its family.
struct Member<'a> {
    number: i64,
    index: &'a BlockIndex,
}

/// The items in the order of the source. A family stands where its lowest member does.
pub fn items(indices: &Indices) -> String {
    let mut order: Vec<PlaceId> = indices.list.ids().collect();
    order.sort_by_key(|id| indices.list[*id].place.index);
    let items_at = |id: PlaceId| {
        let index = &indices.list[id];
        let Some(family) = index.family else { return Some(lone_item(index)) };
        let family = &indices.families[family];
        (family.members.values().next() == Some(&id)).then(|| family_items(family, indices))
    };
    order.into_iter().filter_map(items_at).collect()
}

fn lone_item(index: &BlockIndex) -> String {
    let keys = place_keys(index.place, index.place.offset.to_string());
    text::item(&format!("index {}", ident(&index.name)), &keys)
}

/// An item for each stretch of members whose numbers and offsets are regular.
fn family_items(family: &IndexFamily, indices: &Indices) -> String {
    let members =
        family.members.iter().map(|(&number, id)| Member { number, index: &indices.list[*id] });
    let members: Vec<Member> = members.collect();
    let mut items = String::new();
    let mut rest = &members[..];
    while !rest.is_empty() {
        let longer = (2..=rest.len()).take_while(|len| offset_formula(&rest[..*len]).is_some());
        let (piece, after) = rest.split_at(longer.last().unwrap_or(1));
        items += &piece_item(&family.name, piece);
        rest = after;
    }
    items
}

/// The offsets of `members` in terms of `n`, if those are linear and no number is skipped.
fn offset_formula(members: &[Member]) -> Option<String> {
    let offsets: Vec<i64> = members.iter().map(|it| it.index.place.offset as i64).collect();
    let is_unbroken = members.windows(2).all(|pair| pair[0].number + 1 == pair[1].number);
    formulas::linear(members[0].number, &offsets).filter(|_| is_unbroken)
}

fn piece_item(family: &str, piece: &[Member]) -> String {
    let first = piece[0].number;
    let end = first + piece.len() as i64;
    let names: Vec<&str> = piece.iter().map(|member| &*member.index.name).collect();
    let offset = offset_formula(piece).expect("a piece is regular");
    let mut keys = Vec::from_iter(name_key(family, first, &names));
    keys.extend(place_keys(piece[0].index.place, offset));
    text::item(&format!("index {}[{first}..{end}]", ident(family)), &keys)
}

/// The key `name`, unless the indices are named for their family and number.
fn name_key(family: &str, first: i64, names: &[&str]) -> Option<String> {
    let is_default = names.iter().zip(numbered_names(family, first)).all(|(a, b)| *a == b);
    let cells: Vec<Cell> = names.iter().copied().map(Cell::Text).collect();
    let value = Variables::counting_from(first).fit(&cells);
    (!is_default).then(|| format!("name = {}", value.unwrap_or_else(|| formulas::list(&cells))))
}

fn place_keys(place: Place, offset_formula: String) -> Vec<String> {
    let Place { index: _, bits, offset: _, is_scalable } = place;
    let mut keys = vec![format!("bits = {bits}"), format!("offset = {offset_formula}")];
    keys.extend(is_scalable.then(|| "scalable".into()));
    keys
}

/// The value of a tuple's `index` key: `sub`, `sub.step_by(2)` or `[lo, hi]`.
pub fn list(indices: &Indices, places: &[PlaceId]) -> String {
    let family = indices.list[places[0]].family.map(|family| &indices.families[family]);
    family.and_then(|family| start_of_family(family, places)).unwrap_or_else(|| {
        format!("[{}]", with_commas(places.iter().map(|id| ident(&indices.list[*id].name))))
    })
}

/// `places` as the first members of `family`, taken at some step.
fn start_of_family(family: &IndexFamily, places: &[PlaceId]) -> Option<String> {
    let fits = |step: &usize| family.members.values().step_by(*step).take(places.len()).eq(places);
    Some(match (1..family.members.len()).find(fits)? {
        1 => ident(&family.name),
        step => format!("{}.step_by({step})", ident(&family.name)),
    })
}
