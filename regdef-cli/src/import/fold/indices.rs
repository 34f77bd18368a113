//! Chooses the indices of the block, and folds them into families.
//!
//! Each place of a direct part is an index. An index that names only indirect parts, as `ssub_2`
//! does in `Q0`, has no place. The compiler gives an indirect part a declared index only from a
//! family that holds its like, so such a name survives only by joining a family.

use super::index_names;
use crate::ids::{IdVec, id};
use crate::import::layout::{Layout, Place, PlaceId};
use crate::import::names::Scope;
use crate::import::numbers::{Number, numbers_in};
use crate::import::target::{Composition, IndexId, Target};
use crate::notes::Notes;
use regdef_compiler::names::Namespace;
use std::collections::BTreeMap;

id! {
    /// One of [`Indices::families`].
    pub struct IndexFamilyId;
}

pub struct Indices {
    /// The layout's places, under the same ids, then those that only indirect parts have.
    pub list: IdVec<PlaceId, BlockIndex>,
    pub families: IdVec<IndexFamilyId, IndexFamily>,
}

pub struct BlockIndex {
    pub name: String,
    pub place: Place,
    pub family: Option<IndexFamilyId>,
}

/// Indices of one width, which are all scalable or all not.
pub struct IndexFamily {
    pub name: String,
    /// By their numbers.
    pub members: BTreeMap<i64, PlaceId>,
}

/// One of TableGen's indices whose name ends in a number.
struct Numbered {
    number: i64,
    index: IndexId,
}

/// An index that is about to join a family.
struct Joiner {
    number: i64,
    place: Place,
}

impl Indices {
    pub fn new(target: &Target, layout: &Layout, notes: &mut Notes) -> Self {
        let mut scope = Scope::default();
        for index in target.indices.iter() {
            let is_free = scope.take(&index.name, Namespace::SubIdx);
            assert!(is_free, "a block cannot have the index {}", index.name);
        }
        let list = layout.places.map(|place| {
            let name = index_names::name_of(place, target, layout, &mut scope, notes);
            BlockIndex { name, place: *place, family: None }
        });
        let mut indices = Self { list, families: IdVec::default() };
        for (stem, numbered) in group_by_stem(target) {
            indices.add_family(stem, &numbered, target, &mut scope);
        }
        for index in target.indices.ids() {
            indices.adopt_if_composed(index, target, &mut scope);
        }
        indices
    }

    /// The index of the block that has the name of one of TableGen's.
    fn namesake(&self, index: IndexId, target: &Target) -> Option<PlaceId> {
        self.list.ids().find(|id| self.list[*id].name == target.indices[index].name)
    }

    /// Adds an index under the name that its place has in TableGen.
    fn add(&mut self, place: Place, target: &Target) -> PlaceId {
        let name = target.indices[place.index].name.clone();
        self.list.push(BlockIndex { name, place, family: None })
    }

    fn new_family(&mut self, wanted_name: &str, scope: &mut Scope) -> IndexFamilyId {
        let name = scope.claim(wanted_name, Namespace::SubIdx);
        self.families.push(IndexFamily { name, members: BTreeMap::new() })
    }

    fn join(&mut self, id: PlaceId, family: IndexFamilyId, number: i64) {
        let earlier_family = self.list[id].family.replace(family);
        let earlier_member = self.families[family].members.insert(number, id);
        assert!(earlier_family.is_none(), "{} is in two families", self.list[id].name);
        assert!(earlier_member.is_none(), "{} shares its number", self.list[id].name);
    }

    /// Makes a family of the indices that have one stem, if at least two are alike.
    fn add_family(
        &mut self,
        stem: &str,
        numbered: &[Numbered],
        target: &Target,
        scope: &mut Scope,
    ) {
        let joiners = self.joiners(numbered, target);
        if joiners.len() < 2 {
            return;
        }
        let family = self.new_family(stem, scope);
        for Joiner { number, place } in joiners {
            let id = self.namesake(place.index, target).unwrap_or_else(|| self.add(place, target));
            self.join(id, family, number);
        }
    }

    /// Those of `numbered` that are like the first of them that holds a direct part.
    fn joiners(&self, numbered: &[Numbered], target: &Target) -> Vec<Joiner> {
        let laid_out = |index| Some(self.list[self.namesake(index, target)?].place);
        let used: Vec<Place> = numbered.iter().filter_map(|it| laid_out(it.index)).collect();
        let Some(&model) = used.first() else { return Vec::new() };
        // The offset of one that holds no direct part is believed if those of the others were true.
        let is_believed = used.iter().all(|place| place.is_as_declared(target));
        let declared = |index: IndexId| {
            let bits = target.indices[index].size?;
            let offset = target.indices[index].offset?;
            is_believed.then_some(Place { index, bits, offset, is_scalable: model.is_scalable })
        };
        let joiners = numbered.iter().filter_map(|&Numbered { number, index }| {
            let place = laid_out(index).or_else(|| declared(index))?;
            let is_alike = place.bits == model.bits && place.is_scalable == model.is_scalable;
            is_alike.then_some(Joiner { number, place })
        });
        joiners.collect()
    }

    /// Keeps the name of a composed index, by adding it to the family of its inner index.
    fn adopt_if_composed(&mut self, index: IndexId, target: &Target, scope: &mut Scope) {
        let Some(Composition { outer, inner }) = target.indices[index].composed_of else { return };
        let inferred_name =
            format!("{}_{}", target.indices[outer].name, target.indices[inner].name);
        if target.indices[index].name == inferred_name || self.namesake(index, target).is_some() {
            return;
        }
        let Some(outer) = self.namesake(outer, target) else { return };
        let Some(inner) = self.namesake(inner, target) else { return };
        let offset = self.list[outer].place.offset + self.list[inner].place.offset;
        let adopted = self.add(Place { index, offset, ..self.list[inner].place }, target);
        let family = self.list[inner].family.unwrap_or_else(|| self.family_of_one(inner, scope));
        let last = self.families[family].members.keys().last().expect("no family is empty");
        self.join(adopted, family, last + 1);
    }

    fn family_of_one(&mut self, id: PlaceId, scope: &mut Scope) -> IndexFamilyId {
        let family = self.new_family(&format!("{}_family", self.list[id].name), scope);
        self.join(id, family, 0);
        family
    }
}

/// TableGen's indices whose names end in a plain number, by what comes before it.
fn group_by_stem(target: &Target) -> BTreeMap<&str, Vec<Numbered>> {
    let mut by_stem = BTreeMap::<&str, Vec<Numbered>>::new();
    for (index, declared) in target.indices.entries() {
        if let Some(Number { value, digits, around }) = numbers_in(&declared.name).last()
            && around.after.is_empty()
            && digits == value.to_string()
        {
            by_stem.entry(around.before).or_default().push(Numbered { number: value, index });
        }
    }
    by_stem
}
