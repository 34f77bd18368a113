//! Names the indices of the block, and folds them into families.

use super::names::{Names, ident, numbers_in};
use super::{formulas, text};
use crate::import::layout::{Layout, Place};
use crate::import::notes::Notes;
use crate::import::target::Target;
use regdef_compiler::names::Namespace;
use std::collections::BTreeMap;

struct Entry {
    name: String,
    place: Place,
    /// Its family's name, and its number there.
    family: Option<(String, i64)>,
}

/// The layout's places, then indices that name only indirect parts.
pub struct Indices(Vec<Entry>);

impl Indices {
    pub fn new(target: &Target, layout: &Layout, notes: &mut Notes) -> Self {
        let mut names = Names::default();
        target.indices.iter().for_each(|index| _ = names.take(&index.name, Namespace::SubIdx));
        let entry = |place| named(place, target, layout, &mut names, notes);
        let mut indices = Self(layout.places.iter().map(entry).collect());
        indices.form_families(target, &mut names);
        indices.adopt_compositions(target, &mut names);
        indices
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|entry| entry.name == name)
    }

    /// Makes a family of the indices of one width whose names differ in a final number.
    fn form_families(&mut self, target: &Target, names: &mut Names) {
        let mut by_stem = BTreeMap::<&str, Vec<(i64, usize)>>::new();
        for (id, index) in target.indices.iter().enumerate() {
            if let Some((stem, number, "")) = numbers_in(&index.name).last()
                && index.name == format!("{stem}{number}")
            {
                by_stem.entry(stem).or_default().push((number, id));
            }
        }
        for (stem, members) in by_stem {
            let entry_of = |id: usize| self.find(&target.indices[id].name);
            let used: Vec<Place> =
                members.iter().filter_map(|(_, id)| Some(self.0[entry_of(*id)?].place)).collect();
            let Some(&model) = used.first() else { continue };
            let is_sound = used.iter().all(|place| is_as_declared(place, target));
            let mut joining = Vec::new();
            for (number, id) in members {
                let index = &target.indices[id];
                // One that holds no direct part names indirect ones, if its offset can be trusted.
                let declared = index.size.zip(index.offset).filter(|_| is_sound);
                let declared =
                    declared.map(|(bits, offset)| Place { index: id, bits, offset, ..model });
                let place = entry_of(id).map(|at| self.0[at].place).or(declared);
                let is_alike =
                    |it: &Place| (it.bits, it.is_scalable) == (model.bits, model.is_scalable);
                joining.extend(place.filter(is_alike).map(|place| (number, &index.name, place)));
            }
            if joining.len() < 2 {
                continue;
            }
            let family = names.claim(stem, Namespace::SubIdx);
            for (number, name, place) in joining {
                let entry =
                    Entry { name: name.clone(), place, family: Some((family.clone(), number)) };
                match self.find(name) {
                    Some(at) => self.0[at] = entry,
                    None => self.0.push(entry),
                }
            }
        }
    }

    /// Keeps the names of composed indices. An indirect part takes a declared index only from a
    /// family that holds its like, so each joins the family of its inner index.
    fn adopt_compositions(&mut self, target: &Target, names: &mut Names) {
        for (id, index) in target.indices.iter().enumerate() {
            let Some(halves) = index.composed_of else { continue };
            let [outer, inner] = halves.map(|half| &target.indices[half].name);
            let is_inferred_so = index.name == format!("{outer}_{inner}");
            let (None, Some(outer), Some(inner), false) =
                (self.find(&index.name), self.find(outer), self.find(inner), is_inferred_so)
            else {
                continue;
            };
            let offset = self.0[outer].place.offset + self.0[inner].place.offset;
            let Entry { name, place, family } = &mut self.0[inner];
            let place = Place { index: id, offset, ..*place };
            let found = || (names.claim(&format!("{name}_family"), Namespace::SubIdx), 0);
            let family = family.get_or_insert_with(found).0.clone();
            let next = self.members(&family).last().map_or(0, |(number, _)| number + 1);
            self.0.push(Entry { name: index.name.clone(), place, family: Some((family, next)) });
        }
    }

    /// The numbers and positions of a family's members, ascending.
    fn members(&self, family: &str) -> Vec<(i64, usize)> {
        let number = |(at, entry): (usize, &Entry)| {
            entry
                .family
                .as_ref()
                .filter(|(name, _)| name == family)
                .map(|(_, number)| (*number, at))
        };
        let mut members: Vec<_> = self.0.iter().enumerate().filter_map(number).collect();
        members.sort_unstable();
        members
    }

    pub fn name(&self, place: usize) -> String {
        ident(&self.0[place].name)
    }

    /// The value of a tuple's `index` key.
    pub fn list(&self, places: &[usize]) -> String {
        if let Some((family, _)) = &self.0[places[0]].family {
            let members = self.members(family);
            for step in 1..members.len() {
                let picked = members.iter().map(|(_, at)| at).step_by(step).take(places.len());
                if picked.eq(places) {
                    let family = ident(family);
                    return if step == 1 { family } else { format!("{family}.step_by({step})") };
                }
            }
        }
        format!("[{}]", places.iter().map(|at| self.name(*at)).collect::<Vec<_>>().join(", "))
    }

    pub fn items(&self) -> String {
        let mut order: Vec<usize> = (0..self.0.len()).collect();
        order.sort_by_key(|at| self.0[*at].place.index);
        let mut items = String::new();
        for at in order {
            let Some((family, _)) = &self.0[at].family else {
                items += &self.item(&self.name(at), None, self.0[at].place.offset.to_string(), at);
                continue;
            };
            let members = self.members(family);
            let mut rest = if members[0].1 == at { &members[..] } else { &[] };
            while !rest.is_empty() {
                let pieces = (1..=rest.len()).map_while(|len| self.piece(family, &rest[..len]));
                let Some((item, len)) = pieces.zip(1..).last() else { break };
                items += &item;
                rest = &rest[len..];
            }
        }
        items
    }

    /// One item for these members of a family, if their numbers and offsets are regular.
    fn piece(&self, family: &str, members: &[(i64, usize)]) -> Option<String> {
        let (first, end) = (members[0].0, members[0].0 + members.len() as i64);
        if !members.iter().map(|(number, _)| *number).eq(first..end) {
            return None;
        }
        let entries = || members.iter().map(|(_, at)| &self.0[*at]);
        let offsets: Vec<i64> = entries().map(|entry| entry.place.offset as i64).collect();
        let names: Vec<&str> = entries().map(|entry| &*entry.name).collect();
        let is_default = names.iter().zip(first..).all(|(name, n)| *name == format!("{family}{n}"));
        let name = (!is_default).then(|| format!("name = {}", formulas::texts(first, &names)));
        let head = format!("{}[{first}..{end}]", ident(family));
        Some(self.item(&head, name, formulas::linear(first, &offsets)?, members[0].1))
    }

    fn item(&self, head: &str, name: Option<String>, offset: String, model: usize) -> String {
        let Place { bits, is_scalable, .. } = self.0[model].place;
        let mut keys = Vec::from_iter(name);
        keys.extend([format!("bits = {bits}"), format!("offset = {offset}")]);
        keys.extend(is_scalable.then(|| "scalable".into()));
        text::item(&format!("index {head}"), &keys)
    }
}

fn is_as_declared(place: &Place, target: &Target) -> bool {
    let index = &target.indices[place.index];
    (index.size, index.offset) == (Some(place.bits), Some(place.offset))
}

/// Of the places of one index, that which is as declared keeps the name, or else the first.
fn named(
    place: &Place,
    target: &Target,
    layout: &Layout,
    names: &mut Names,
    notes: &mut Notes,
) -> Entry {
    let index = &target.indices[place.index];
    let siblings = layout.places.iter().filter(|other| other.index == place.index);
    let main = siblings.min_by_key(|other| !is_as_declared(other, target)).unwrap_or(place);
    let (mut name, bits) =
        (index.name.clone(), format!("bits {}..{}", place.offset, place.offset + place.bits));
    if main != place {
        let suffix = match (main.bits == place.bits, main.offset == place.offset) {
            (false, _) => format!("{}bits", place.bits),
            (true, false) => format!("at{}", place.offset),
            (true, true) => if place.is_scalable { "scalable" } else { "fixed" }.into(),
        };
        name = names.claim(&format!("{name}_{suffix}"), Namespace::SubIdx);
        let cause = "indices that are used at several widths or offsets were split";
        notes.add(cause, &format!("{name} ({bits}) from {}", index.name));
    } else if index.size.is_none() || index.offset.is_none() {
        notes.add("indices of unknown size or offset were laid out", &format!("{name} ({bits})"));
    } else if !is_as_declared(place, target) {
        let cause = "indices whose size or offset contradicts their use were laid out";
        notes.add(cause, &format!("{name} ({bits})"));
    }
    Entry { name, place: *place, family: None }
}
