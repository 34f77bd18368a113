//! Reads LLVM's facts. Numbers that refer to a register or an index are positions in those lists.

use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Deserialize)]
pub struct Facts {
    pub indices: Vec<Index>,
    pub registers: Vec<Register>,
    pub classes: Vec<Class>,
    /// For each calling convention, the registers that survive a call.
    pub preserved: BTreeMap<String, Vec<usize>>,
    /// The registers that are reserved in an empty function.
    pub reserved: Vec<usize>,
}

#[derive(Deserialize)]
pub struct Index {
    pub name: String,
}

#[derive(Deserialize)]
pub struct Register {
    pub name: String,
    pub asm: String,
    pub encoding: u32,
    pub dwarf: Option<u32>,
    #[serde(default)]
    pub cost: u32,
    #[serde(default)]
    pub constant: bool,
    /// Whether it only stands in for bits that no real register covers.
    #[serde(default)]
    pub artificial: bool,
    /// Every sub-register, as an index and a register.
    pub subregs: Vec<(usize, usize)>,
    pub units: Vec<usize>,
    pub base_class: Option<usize>,
}

#[derive(Deserialize)]
pub struct Class {
    pub name: String,
    pub members: Vec<usize>,
    /// The allocation order, if it is not that of the members.
    pub order: Option<Vec<usize>>,
    /// Sizes are in bits, and 0 where LLVM has none.
    pub size: u32,
    pub spill_size: u32,
    pub spill_align: u32,
    pub types: Vec<String>,
    /// 255 means that members cannot be copied.
    pub copy_cost: u32,
    pub allocatable: bool,
    pub priority: u32,
    /// Bits whose meaning is the target's own.
    #[serde(default)]
    pub flags: u32,
}

impl Facts {
    pub fn of(target: &str) -> Self {
        let path = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(format!("tests/parity/llvm-22/{target}.json.xz"));
        let mut json = Vec::new();
        lzma_rs::xz_decompress(&mut &std::fs::read(path).unwrap()[..], &mut json).unwrap();
        serde_json::from_slice(&json).unwrap()
    }

    /// Those of `positions` that `R` has, by name.
    pub fn regs<R: regdef::Register>(&self, positions: &[usize]) -> Vec<R> {
        positions.iter().filter_map(|at| R::from_name(&self.registers[*at].name)).collect()
    }
}

impl Class {
    pub fn is_inferred(&self) -> bool {
        self.name.contains("_with_") || self.name.contains("_and_")
    }
}
