//! Rebuilds a target's TableGen from its facts: direct parts and declared classes only.

use crate::facts::{Facts, Register};
use std::collections::{BTreeSet, HashSet};

pub fn tablegen(facts: &Facts) -> String {
    let parts: Vec<_> = facts.registers.iter().map(|reg| direct_parts(facts, reg)).collect();
    let mut text = String::from("include \"llvm/Target/Target.td\"\n");
    for index in parts.iter().flatten().map(|(index, _)| *index).collect::<BTreeSet<_>>() {
        let index = &facts.indices[index];
        let size = index.size.unwrap_or(-1);
        let offset = index.offset.unwrap_or(-1);
        text += &format!("def {} : SubRegIndex<{size}, {offset}>;\n", index.name);
    }
    let covered = facts.classes.iter().filter(|it| it.covered).flat_map(|it| it.members.clone());
    let mut writer =
        Writer { facts, parts, covered: covered.collect(), written: HashSet::new(), text };
    (0..facts.registers.len()).for_each(|id| writer.register(id));

    for class in facts.classes.iter().filter(|class| !class.is_inferred()) {
        writer.text += &format!(
            "def {} : RegisterClass<\"Rebuilt\", [untyped], {}, (add {})> \
             {{ let Size = {}; let isAllocatable = {}; }}\n",
            class.name,
            class.spill_align,
            writer.names(&class.members),
            class.size,
            class.allocatable,
        );
    }
    writer.text + "def Set : InstrInfo;\ndef Rebuilt : Target { let InstructionSet = Set; }\n"
}

/// LLVM lists each declared part, then that part's own, and inferred ones last.
fn direct_parts(facts: &Facts, reg: &Register) -> Vec<(usize, usize)> {
    let mut inside = HashSet::new();
    let is_direct = |(_, part): &(usize, usize)| {
        let below = || facts.registers[*part].subregs.iter().map(|(_, sub)| *sub);
        let is_new = !inside.contains(part) && !below().any(|sub| inside.contains(&sub));
        if is_new {
            inside.extend(below().chain([*part]));
        }
        is_new
    };
    reg.subregs.iter().copied().filter(is_direct).collect()
}

struct Writer<'a> {
    facts: &'a Facts,
    parts: Vec<Vec<(usize, usize)>>,
    covered: HashSet<usize>,
    written: HashSet<usize>,
    text: String,
}

impl Writer<'_> {
    fn names(&self, ids: &[usize]) -> String {
        ids.iter().map(|id| &*self.facts.registers[*id].name).collect::<Vec<_>>().join(", ")
    }

    /// Writes a register, after those that it names.
    fn register(&mut self, id: usize) {
        if !self.written.insert(id) {
            return;
        }
        let reg = &self.facts.registers[id];
        let (indices, parts): (Vec<usize>, Vec<usize>) = self.parts[id].iter().copied().unzip();
        let aliases: Vec<usize> = reg.aliases.iter().copied().filter(|alias| *alias < id).collect();
        parts.iter().chain(&aliases).for_each(|other| self.register(*other));
        let indices: Vec<&str> = indices.iter().map(|it| &*self.facts.indices[*it].name).collect();
        self.text += &format!(
            "def {} : Register<{:?}> {{ let HWEncoding = {}; let SubRegs = [{}]; \
             let SubRegIndices = [{}]; let CoveredBySubRegs = {}; let Aliases = [{}]; \
             let DwarfNumbers = {:?}; let isArtificial = {}; }}\n",
            reg.name,
            reg.asm.as_deref().unwrap_or_default(),
            reg.encoding.unwrap_or(0),
            self.names(&parts),
            indices.join(", "),
            !parts.is_empty() && self.covered.contains(&id),
            self.names(&aliases),
            reg.dwarf.as_slice(),
            reg.artificial,
        );
    }
}
