//! Tables of names and spellings.

use super::hashes::{self, Entry};
use super::paged::ByMode;
use super::{Cells, Model, cells, only, patterns};
use crate::declarations::Modes;
use crate::ids::{RegId, numbers};
use regdef_core::tables::{Names, Texts};

/// A spelling that is only parsed.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FurtherSpelling<'a> {
    /// Its position in `also`. Taking every register's first, then every second, keeps a family's
    /// spellings together.
    nth: usize,
    reg: RegId,
    text: &'a str,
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

    pub(super) fn spellings(&self) -> Names<Cells> {
        let values = &self.registers.values;
        let modes = &self.declarations.modes;
        let mut further = Vec::new();
        for (reg, values) in values.entries() {
            let also = values.also.iter().enumerate();
            further.extend(also.map(|(nth, text)| FurtherSpelling { nth, reg, text }));
        }
        further.sort_unstable();

        let column = |choice| {
            let own = |reg: RegId| values[reg].asm.get(choice, modes).as_deref();
            // A register that is spelled in no mode has its further spellings in all.
            let is_parsed =
                |reg| own(reg).is_some() || values[reg].asm.values().iter().all(Option::is_none);
            let further = further.iter().map(|it| is_parsed(it.reg).then_some(it.text));
            values.ids().map(own).chain(further).collect()
        };
        let mask = self.modes_of(|values| &values.asm);
        let spellings =
            ByMode { mask, columns: modes.choices(mask).into_iter().map(column).collect() };
        let owners = Vec::from_iter(further.iter().map(|it| it.reg));
        build(&spellings, &owners, modes)
    }
}

/// Each column of `strings` has that of each id, and then a further one for each of `owners`.
fn build(strings: &ByMode<&str>, owners: &[RegId], modes: &Modes) -> Names<Cells> {
    let choices = modes.choices(strings.mask);
    Names {
        count: only(strings.columns[0].len() - owners.len()),
        texts: patterns::texts(strings, modes),
        owners: numbers(owners),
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
        for text in columns.iter().filter_map(|column| column[position]) {
            let entry =
                Entry { key: Texts::<Cells>::hash(text.as_bytes()), value: position as u32 };
            if !entries[first..].contains(&entry) {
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
