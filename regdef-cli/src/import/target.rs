//! What TableGen says about a target's registers, in one hardware mode.
//!
//! Sets are evaluated, and each tuple is a register like any other. Nothing is inferred: a register
//! has only its direct parts, and no width.

use crate::ids::{IdVec, id};
use std::collections::HashSet;

id! {
    /// One of [`Target::regs`]. Ids follow the order of the source, with tuples last.
    pub struct RegId;
}

id! {
    /// One of [`Target::indices`].
    pub struct IndexId;
}

id! {
    /// One of [`Target::classes`].
    pub struct ClassId;
}

pub struct Target {
    pub name: String,
    pub indices: IdVec<IndexId, Index>,
    pub regs: IdVec<RegId, Reg>,
    pub classes: IdVec<ClassId, Class>,
    pub sets: Vec<Set>,
    /// The `RegAltNameIndex`es in which some register has a spelling.
    pub alt_names: Vec<String>,
    /// Every register, after its parts.
    pub parts_first: Vec<RegId>,
}

/// A `SubRegIndex`. Its size and offset may be unknown, and may be false.
pub struct Index {
    pub name: String,
    pub size: Option<u64>,
    pub offset: Option<u64>,
    pub composed_of: Option<Composition>,
    /// The indices whose parts together make up its own.
    pub covering: Vec<IndexId>,
}

/// The part at `inner` of the part at `outer`.
#[derive(Clone, Copy, PartialEq)]
pub struct Composition {
    pub outer: IndexId,
    pub inner: IndexId,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Part {
    pub index: IndexId,
    pub reg: RegId,
}

pub struct Reg {
    pub name: String,
    /// Its `AsmName`, then one for each of [`Target::alt_names`]. One that is empty is not given.
    pub spellings: Vec<String>,
    /// Spellings that are only parsed.
    pub also: Vec<String>,
    pub numbers: Numbers,
    pub parts: Vec<Part>,
    pub aliases: Vec<RegId>,
    pub is_constant: bool,
    pub hints: Hints,
}

pub struct Numbers {
    pub encoding: u32,
    pub dwarf: Alternatives,
    pub costs: Alternatives,
}

/// A number for each DWARF flavour, or for each cost table. Any may be missing.
#[derive(Clone, Default)]
pub struct Alternatives(pub Vec<Option<u32>>);

/// What guides the import of a register, but becomes none of its keys.
pub struct Hints {
    /// Its id before artificial registers are left out.
    pub read_as: RegId,
    /// Whether it claims to consist wholly of its parts.
    pub is_covered: bool,
    pub is_artificial: bool,
    /// The `RegisterTuples` that made it.
    pub made_by: Option<String>,
    /// If it lost artificial parts that held bits, the furthest that one is known to reach.
    pub artificial_end: Option<u64>,
    /// Whether it is a tuple whose first part is constant, which to LLVM makes it constant.
    pub starts_with_constant: bool,
    /// Whether it would hand its aliases on to too many registers, if it were only its parts.
    pub must_stay_apart: bool,
}

pub struct Class {
    pub name: String,
    pub members: Vec<RegId>,
    pub alt_orders: Vec<Vec<RegId>>,
    pub types: Vec<String>,
    pub first_type: TypeSize,
    pub sizes: Sizes,
    /// `None` if its members cannot be copied.
    pub copy_cost: Option<u64>,
    pub priority: u64,
    pub is_allocatable: bool,
    pub flags: Vec<String>,
}

/// The size of a value type, which hints at that of the registers that hold it.
#[derive(Clone, Copy, Default)]
pub struct TypeSize {
    pub bits: Option<u64>,
    pub is_scalable: bool,
    /// Whether the type is `untyped`, beside which a class's size may be a mere placeholder.
    pub is_untyped: bool,
}

/// A class's sizes in bits, as far as TableGen gives them.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub bits: Option<u64>,
    pub spill_bits: Option<u64>,
    pub align: Option<u64>,
}

/// One list of a `CalleeSavedRegs`.
pub struct Set {
    pub name: String,
    pub members: Vec<RegId>,
}

impl Target {
    /// `reg`, its parts, their parts and so on.
    pub fn closure(&self, reg: RegId) -> HashSet<RegId> {
        let mut found = HashSet::new();
        let mut pending = vec![reg];
        while let Some(reg) = pending.pop() {
            if found.insert(reg) {
                pending.extend(self.regs[reg].part_regs());
            }
        }
        found
    }
}

impl Reg {
    /// Its spelling where no alternative is chosen.
    pub fn asm(&self) -> &str {
        &self.spellings[0]
    }

    pub fn is_constant_in_llvm(&self) -> bool {
        self.is_constant || self.hints.starts_with_constant
    }

    /// Its direct parts, without their indices.
    pub fn part_regs(&self) -> impl Iterator<Item = RegId> {
        self.parts.iter().map(|part| part.reg)
    }
}

impl Alternatives {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn get(&self, alternative: usize) -> Option<u32> {
        *self.0.get(alternative)?
    }

    pub fn has_any(&self) -> bool {
        self.0.iter().any(Option::is_some)
    }
}

/// The names of `parts` joined by `_`, which is what both languages call a tuple of them.
pub fn joined_name(regs: &IdVec<RegId, Reg>, parts: &[Part]) -> String {
    parts.iter().map(|part| &*regs[part.reg].name).collect::<Vec<_>>().join("_")
}
