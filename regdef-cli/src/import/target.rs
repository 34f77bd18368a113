//! What TableGen says about a target's registers, in one hardware mode.

use std::collections::HashSet;

/// A position in [`Target::regs`].
pub type RegId = usize;

#[derive(Default)]
pub struct Target {
    pub name: String,
    pub indices: Vec<Index>,
    pub regs: Vec<Reg>,
    pub classes: Vec<Class>,
    pub sets: Vec<Set>,
    /// The sets of alternative names.
    pub alt_names: Vec<String>,
    /// Every register, after its parts.
    pub parts_first: Vec<RegId>,
}

pub struct Index {
    pub name: String,
    pub size: Option<u64>,
    pub offset: Option<u64>,
    /// The outer and the inner index, if it is declared as their composition.
    pub composed_of: Option<[usize; 2]>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Part {
    pub index: usize,
    pub reg: RegId,
}

#[derive(Clone, Default)]
pub struct Reg {
    pub name: String,
    /// Its spelling, then one for each of [`Target::alt_names`]. One that is empty is not given.
    pub spellings: Vec<String>,
    /// Spellings that are only parsed.
    pub also: Vec<String>,
    pub encoding: u32,
    /// Its number in each DWARF flavour.
    pub dwarf: Vec<Option<u32>>,
    /// Its cost in each cost table.
    pub costs: Vec<Option<u32>>,
    pub parts: Vec<Part>,
    pub aliases: Vec<RegId>,
    pub is_covered: bool,
    pub is_artificial: bool,
    pub is_constant: bool,
    /// The `RegisterTuples` that made it.
    pub tuples: Option<String>,
    /// If it had artificial parts, the highest bit position that one is known to reach.
    pub artificial_end: Option<u64>,
}

pub struct Class {
    pub name: String,
    pub members: Vec<RegId>,
    pub alt_orders: Vec<Vec<RegId>>,
    pub types: Vec<String>,
    /// The size of the first type, and whether that is scalable.
    pub type_bits: Option<u64>,
    pub is_scalable: bool,
    pub bits: Option<u64>,
    pub spill_bits: Option<u64>,
    pub align: Option<u64>,
    pub copy_cost: Option<u64>,
    pub priority: u64,
    pub is_allocatable: bool,
    pub flags: Vec<String>,
}

pub struct Set {
    pub name: String,
    pub members: Vec<RegId>,
}

impl Target {
    /// `reg`, its parts, their parts and so on.
    pub fn closure(&self, reg: RegId) -> HashSet<RegId> {
        let (mut found, mut rest) = (HashSet::new(), vec![reg]);
        while let Some(reg) = rest.pop() {
            if found.insert(reg) {
                rest.extend(self.regs[reg].parts.iter().map(|part| part.reg));
            }
        }
        found
    }

    /// The members' names joined by `_`, which is what both languages call a tuple.
    pub fn joined_name(&self, parts: &[Part]) -> String {
        parts.iter().map(|part| &*self.regs[part.reg].name).collect::<Vec<_>>().join("_")
    }
}
