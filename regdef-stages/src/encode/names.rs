//! Tables of names and spellings.

use super::hashes::{self, Entry};
use super::paged::ByMode;
use super::{Cells, Model, cells, only, patterns};
use crate::collections::{Arrange, Set};
use crate::declarations::{Modal, ModeMask, Modes};
use crate::ids::{RegId, numbers};
use crate::registers::Values;
use regdef_tables::{ModeTable, Names, Texts};
use std::rc::Rc;

/// Where a further spelling comes from, in the order that they are stored.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Also,
    Lent,
    /// Lent too, but only the name of the tuple, in lower case.
    Named,
}

/// A spelling that is only parsed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct FurtherSpelling {
    source: Source,
    /// Its position there. Taking every register's first, then every second, keeps a family's
    /// spellings together.
    nth: usize,
    reg: RegId,
}

pub(super) fn plain<'a>(names: impl Iterator<Item = &'a str>) -> Names<Cells> {
    build(&ByMode::fixed(names), &[], &Modes::default())
}

impl Model<'_> {
    pub(super) fn reg_names(&self) -> Names<Cells> {
        let further = self.registers.further_names();
        let own = self.registers.list.iter().map(|reg| &*reg.name);
        let names = ByMode::fixed(own.chain(further.iter().map(|it| &**it.name)));
        let owners = Vec::from_iter(further.iter().map(|it| it.reg));
        build(&names, &owners, &Modes::default())
    }

    /// The modes on which any spelling depends.
    pub(super) fn modes_of_spellings(&self) -> ModeMask {
        let values = self.registers.values.iter();
        values.fold(0, |mask, it| mask | it.asm.mask() | it.also.mask() | it.lent.mask())
    }

    pub(super) fn spellings(&self) -> Names<Cells> {
        let values = &self.registers.values;
        let modes = &self.declarations.modes;
        let further = self.further_spellings();
        let column = |choice| {
            let own = values.iter().map(|values| values.asm.get(choice, modes).as_deref());
            let further = further.iter().map(|it| {
                let Values { asm, also, lent, .. } = &values[it.reg];
                let list = if it.source == Source::Also { also } else { lent }.get(choice, modes);
                list.get(it.nth).filter(|_| asm.keeps_also_in(choice, modes)).map(|text| &**text)
            });
            own.chain(further).collect()
        };
        let mask = self.modes_of_spellings();
        let spellings =
            ByMode { mask, columns: modes.choices(mask).into_iter().map(column).collect() };
        let owners = Vec::from_iter(further.iter().map(|it| it.reg));
        let first = |source| {
            only(
                further.iter().position(|it| it.source >= source).map_or(0, |at| values.len() + at),
            )
        };
        Names {
            first_lent: first(Source::Lent),
            first_named: first(Source::Named),
            ..build(&spellings, &owners, modes)
        }
    }

    /// Each place that has a further spelling in some mode.
    fn further_spellings(&self) -> Vec<FurtherSpelling> {
        let mut further = Vec::new();
        for (reg, values) in self.registers.values.entries() {
            add_places(&values.also, Source::Also, reg, &mut further);
            add_places(&values.lent, Source::Lent, reg, &mut further);
        }
        let names = self.registers.further_names().into_iter();
        let names = Set::from_iter(names.map(|it| (it.reg, it.name.to_lowercase())));
        for place in further.iter_mut().filter(|place| place.source == Source::Lent) {
            let lists = self.registers.values[place.reg].lent.values();
            let mut texts = lists.iter().filter_map(|list| list.get(place.nth));
            if texts.all(|text| names.contains(&(place.reg, text.to_string()))) {
                place.source = Source::Named;
            }
        }
        further.arrange_by(|it| *it);
        further
    }
}

#[inline(always)]
fn add_places(
    lists: &Modal<Vec<Rc<str>>>,
    source: Source,
    reg: RegId,
    further: &mut Vec<FurtherSpelling>,
) {
    let most = match lists {
        Modal::Fixed(list) => list.len(),
        Modal::Varying(_, lists) => lists.iter().map(Vec::len).max().unwrap_or(0),
    };
    if most > 0 {
        further.extend((0..most).map(|nth| FurtherSpelling { source, nth, reg }));
    }
}

/// Each column of `strings` has that of each id, and then a further one for each of `owners`.
fn build(strings: &ByMode<&str>, owners: &[RegId], modes: &Modes) -> Names<Cells> {
    let choices = modes.choices(strings.mask);
    Names {
        count: only(strings.columns[0].len() - owners.len()),
        texts: patterns::texts(strings, modes),
        further_count: only(owners.len()),
        owners: numbers(owners),
        first_lent: only(0),
        first_named: only(0),
        distinct_mode_count: only(choices.len()),
        distinct_modes: cells(choices),
        by_hash: hashes::buckets(&hashed(&strings.columns)),
    }
}

/// Each position in `columns`, under the hash of each string that it has.
fn hashed(columns: &[Vec<Option<&str>>]) -> Vec<Entry<u64>> {
    let mut entries = Vec::new();
    for position in 0..columns[0].len() {
        let first = entries.len();
        for column in columns {
            let Some(text) = column.as_slice()[position] else { continue };
            let entry =
                Entry { key: Texts::<Cells>::hash(text.as_bytes()), value: position as u32 };
            if entries.len() == first || !entries[first..].contains(&entry) {
                entries.push(entry);
            }
        }
    }
    entries
}

#[test]
fn every_name_comes_back_and_leads_to_its_id() {
    let odd = ["v", "V7", "v007", "v65535", "v65536", "v99999999999", "é1", "é2", "1", "r1_r1"];
    let mut names = Vec::from_iter((0..300).map(|n| format!("v[{n}:{}]", n + 299)));
    names.extend(odd.map(String::from));
    let stored = plain(names.iter().map(String::as_str));
    let table: &Names = Box::leak(Box::new(stored.map(&mut super::readable)));
    struct Written(&'static Names, u16);
    impl std::fmt::Display for Written {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            self.0.write_name(self.1, f)
        }
    }
    for (id, name) in (0..).zip(&names) {
        assert_eq!(&Written(table, id).to_string(), name);
        assert_eq!(table.find(name), id);
    }
    assert!(stored.texts.bytes.lens.len() <= 1 + odd.len(), "the family should share a pattern");
}

pub(super) fn of_modes(modes: &Modes) -> ModeTable<Cells> {
    let mut text = String::new();
    for mode in &modes.list {
        text += &mode.variant.name;
        for value in &mode.values {
            text.push(' ');
            text += &value.name;
        }
        text.push('\n');
    }
    ModeTable { text: text.bytes().map(u32::from).collect() }
}
