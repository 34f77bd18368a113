//! The facts of a register file, from LLVM or from `regdef dump`, and how two differ in structure.

use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// Numbers that refer to a register or an index are positions in those lists.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Facts {
    pub indices: Vec<Index>,
    pub registers: Vec<Register>,
    pub classes: Vec<Class>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Index {
    pub name: String,
    pub size: Option<i64>,
    pub offset: Option<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Register {
    pub name: String,
    pub asm: Option<String>,
    pub encoding: Option<u32>,
    pub dwarf: Option<u32>,
    pub artificial: bool,
    /// Only `regdef dump` tells these two.
    pub size: u32,
    pub scalable: bool,
    /// Only `-register-info-debug` tells.
    pub covered: bool,
    pub subregs: Vec<(usize, usize)>,
    pub aliases: Vec<usize>,
    pub units: BTreeSet<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Class {
    pub name: String,
    pub members: Vec<usize>,
    pub size: u32,
    pub spill_size: u32,
    pub spill_align: u32,
    pub allocatable: bool,
    pub covered: bool,
}

pub type NameSet<'a> = BTreeSet<&'a str>;

impl Class {
    pub fn is_inferred(&self) -> bool {
        self.name.contains("_with_") || self.name.contains("_and_")
    }
}

impl Facts {
    /// What LLVM 22 knows of one of its targets.
    pub fn of(target: &str) -> Self {
        let path =
            format!("{}/../tests/parity/llvm-22/{target}.json.xz", env!("CARGO_MANIFEST_DIR"));
        let mut json = Vec::new();
        lzma_rs::xz_decompress(&mut &std::fs::read(path).unwrap()[..], &mut json).unwrap();
        serde_json::from_slice(&json).unwrap()
    }

    /// Reads what `-register-info-debug` prints.
    pub fn from_debug(text: &str) -> Self {
        let headed =
            |word| text.lines().filter_map(move |line| line.strip_prefix(word)?.strip_suffix(':'));
        let ids = |word| headed(word).zip(0..).collect::<HashMap<&str, usize>>();
        let reg_ids = ids("Register ");
        let index_ids = ids("SubRegIndex ");
        let default_mode = |value: &str| value.strip_prefix("Default:").unwrap().parse().unwrap();
        let mut facts = Self::default();
        for line in text.lines() {
            let class = facts.classes.last_mut();
            let reg = facts.registers.last_mut();
            let named = |name: &str| name.trim_end_matches(':').to_string();
            match (&line.split_whitespace().collect::<Vec<_>>()[..], class, reg) {
                (["RegisterClass", name], ..) => {
                    facts.classes.push(Class { name: named(name), ..<_>::default() })
                }
                (["SubRegIndex", name], ..) => {
                    facts.indices.push(Index { name: named(name), ..<_>::default() })
                }
                (["Register", name], ..) => {
                    facts.registers.push(Register { name: named(name), ..<_>::default() })
                }
                (["SpillSize:", _, size, ..], Some(class), _) => {
                    class.spill_size = default_mode(size)
                }
                (["SpillAlignment:", _, align, ..], Some(class), _) => {
                    class.spill_align = default_mode(align)
                }
                (["Regs:", names @ ..], Some(class), _) => {
                    class.members.extend(names.iter().map(|it| reg_ids[it]))
                }
                (["SubReg", index, "=", part], _, Some(reg)) => {
                    reg.subregs.push((index_ids[index], reg_ids[part]))
                }
                (["CoveredBySubregs:", bit], _, Some(reg)) => reg.covered = *bit == "1",
                (["RegUnit", unit], _, Some(reg)) => _ = reg.units.insert(unit.parse().unwrap()),
                _ => {}
            }
        }
        assert!(!facts.registers.is_empty() && !facts.classes.is_empty(), "{text}");
        facts
    }

    /// The names of those of `ids` that are not artificial.
    pub fn names<'a>(&self, ids: impl IntoIterator<Item = &'a usize>) -> NameSet<'_> {
        let regs = ids.into_iter().map(|id| &self.registers[*id]);
        regs.filter(|reg| !reg.artificial).map(|reg| &*reg.name).collect()
    }

    pub fn sub_regs(&self, reg: &Register) -> NameSet<'_> {
        self.names(reg.subregs.iter().map(|(_, part)| part))
    }

    pub fn index_names(&self, reg: &Register) -> NameSet<'_> {
        reg.subregs.iter().map(|(index, _)| &*self.indices[*index].name).collect()
    }

    /// The real registers without parts that are in `reg`, or are `reg`.
    fn leaves<'a>(&'a self, reg: &'a Register) -> NameSet<'a> {
        let inside = reg.subregs.iter().map(|(_, sub)| &self.registers[*sub]).chain([reg]);
        inside.filter(|it| it.subregs.is_empty() && !it.artificial).map(|it| &*it.name).collect()
    }

    fn have_same_storage(&self, a: &Register, b: &Register) -> bool {
        self.leaves(a) == self.leaves(b) && a.size == b.size && a.scalable == b.scalable
    }

    pub fn by_name(&self) -> BTreeMap<&str, &Register> {
        self.registers.iter().map(|reg| (&*reg.name, reg)).collect()
    }
}

/// For each of `regs`, a bit for each that shares a unit with it.
fn overlaps<'a>(regs: &'a [&Register]) -> impl Iterator<Item = Vec<u128>> + 'a {
    let none = vec![0; regs.len().div_ceil(128)];
    let mut users = HashMap::<usize, Vec<u128>>::new();
    for (at, reg) in regs.iter().enumerate() {
        for unit in &reg.units {
            users.entry(*unit).or_insert_with(|| none.clone())[at / 128] |= 1 << (at % 128);
        }
    }
    regs.iter().map(move |reg| {
        let mut found = none.clone();
        for unit in &reg.units {
            found.iter_mut().zip(&users[unit]).for_each(|(word, more)| *word |= more);
        }
        found
    })
}

/// Where `ours` lacks or changes a register, sub-register, overlap or declared class of `llvm`.
pub fn structural_differences(llvm: &Facts, ours: &Facts) -> Vec<String> {
    let theirs = llvm.by_name();
    let mine = ours.by_name();
    let wanted: Vec<&Register> = llvm.registers.iter().filter(|reg| !reg.artificial).collect();
    let missing = wanted.iter().filter(|reg| !mine.contains_key(&*reg.name));
    let mut found: Vec<String> = missing.map(|reg| format!("{} is missing", reg.name)).collect();
    if !found.is_empty() {
        return found;
    }
    let got: Vec<&Register> = wanted.iter().map(|reg| mine[&*reg.name]).collect();
    for (want, got) in wanted.iter().zip(&got) {
        let want_subs = llvm.sub_regs(want);
        let got_subs = ours.sub_regs(got);
        // LLVM nests some registers that have the very same storage.
        let is_twin = |sub: &str| {
            llvm.leaves(theirs[sub]) == llvm.leaves(want) && ours.have_same_storage(mine[sub], got)
        };
        let lacking = want_subs.difference(&got_subs).filter(|sub| !is_twin(sub));
        found.extend(lacking.map(|sub| format!("{} lacks {sub}", want.name)));
        // It also misses true sub-registers, so an extra one is wrong only if it is not inside.
        // Units cannot tell, since that of an alias pair holds no bits.
        let is_inside = |sub: &str| llvm.leaves(theirs[sub]).is_subset(&want_subs);
        let outside = got_subs.difference(&want_subs).filter(|sub| !is_inside(sub));
        found.extend(outside.map(|sub| format!("{} does not hold {sub}", want.name)));
        let indices: BTreeSet<usize> = got.subregs.iter().map(|(index, _)| *index).collect();
        found.extend(
            (indices.len() < got.subregs.len()).then(|| format!("{} repeats an index", want.name)),
        );
    }
    let differing = overlaps(&wanted).zip(overlaps(&got)).zip(&wanted).filter(|((a, b), _)| a != b);
    found.extend(differing.map(|(_, reg)| format!("{} overlaps other registers", reg.name)));

    for class in llvm.classes.iter().filter(|class| !class.is_inferred()) {
        let same_name = ours.classes.iter().find(|other| other.name == class.name);
        if same_name.map(|it| ours.names(&it.members)).unwrap_or_default()
            != llvm.names(&class.members)
        {
            found.push(format!("the class {} is missing or has other members", class.name));
        }
    }
    found
}
