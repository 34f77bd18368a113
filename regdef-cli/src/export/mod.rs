//! Turns a register file into TableGen.
//!
//! Only what was declared is written, so that `llvm-tblgen` infers the rest for itself.

mod names;
mod text;
mod weights;

use crate::import::Notes;
use names::Names;
use regdef_compiler::Compiled;
use regdef_compiler::runtime::{Class, Mode, Reg, Set, SubIdx};
use regdef_core::{Enumerated, FileMode, NamedSet, Register, RegisterClass, SubRegIndex};
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::fmt::Debug;
use text::{def, fill, quoted};

/// The bits of LLVM's lane masks.
const MAX_LANES: usize = 64;

/// A TableGen file.
pub struct Exported {
    /// Its text.
    pub source: String,
    /// What could not be carried over.
    pub warnings: Vec<String>,
}

struct Exporter<'a> {
    compiled: &'a Compiled,
    mode: Mode,
    target: String,
    /// The TableGen names of the registers and of the declared indices, by id.
    regs: Vec<String>,
    indices: Vec<String>,
    names: Names,
    notes: Notes,
}

/// Writes `compiled`, which must be the loaded file, as it is in `mode`.
pub fn export(compiled: &Compiled, mode: Mode) -> Result<Exported, String> {
    if Reg::count() == 0 {
        return Err("this file has no registers, so there is nothing to export".into());
    }
    let classes = Class::all().iter().copied().filter(|class| !class.is_inferred());
    let (classes, empty): (Vec<_>, Vec<_>) = classes.partition(|class| !class.members().is_empty());
    let indices: Vec<SubIdx> =
        SubIdx::all().iter().copied().filter(|it| !it.is_inferred()).collect();
    let own = (Reg::all().iter().map(name).chain(indices.iter().map(name)))
        .chain(classes.iter().map(name).chain(Set::all().iter().map(name)));
    let mut names = Names::new(own);
    let mut exporter = Exporter {
        compiled,
        mode,
        regs: Reg::all().iter().map(|reg| names.keep(&name(reg))).collect(),
        indices: indices.iter().map(|index| names.keep(&name(index))).collect(),
        target: names.invent(&compiled.file.name),
        names,
        notes: Notes::default(),
    };
    empty.iter().for_each(|class| exporter.lose("empty classes are left out", name(class)));
    let body = exporter.body(indices, &classes);
    let warnings = exporter.warnings();
    let notes: String = warnings.iter().map(|it| fill(&format!("// Note: {it}."), "// ")).collect();
    let source = format!("// Exported by `regdef export`.\n{notes}\n{body}");
    Ok(Exported { source, warnings })
}

fn name(item: &impl Debug) -> String {
    format!("{item:?}")
}

impl Exporter<'_> {
    fn lose(&mut self, cause: &str, subject: String) {
        self.notes.add(cause, &subject);
    }

    fn warnings(mut self) -> Vec<String> {
        for change in std::mem::take(&mut self.names.changes) {
            self.lose("names that TableGen cannot take were changed", change);
        }
        if Mode::all().len() > 1 {
            let modes = self.compiled.modes();
            for (at, mode) in modes.list.iter().enumerate() {
                let value = &mode.values[modes.value(self.mode.id().into(), at)].name;
                let cause = "one value of each mode is written, which `--mode` picks";
                self.lose(cause, format!("{}={value}", mode.variant.name));
            }
        }
        self.notes.brief()
    }

    /// `number`, if LLVM's `field` can hold it, and else the most that it can.
    fn at_most(&mut self, most: u32, field: &str, number: u32, subject: &impl Debug) -> u32 {
        if number > most {
            self.lose(
                &format!("`{field}` cannot be more than {most}, and is that in"),
                name(subject),
            );
        }
        number.min(most)
    }

    fn body(&mut self, indices: Vec<SubIdx>, classes: &[Class]) -> String {
        let class_names: Vec<String> =
            classes.iter().map(|it| self.names.keep(&name(it))).collect();
        let (indices, registers) = (self.indices(indices), self.registers());
        let allocatable = self.allocatable(classes);
        let class = |(class, name): (&Class, &String)| {
            self.class(*class, name, allocatable.contains(class))
        };
        let mut classes: String = classes.iter().zip(&class_names).map(class).collect();
        let sets: String = Set::all().iter().map(|set| self.set(*set)).collect();
        let instructions = self.names.invent(&format!("{}InstrInfo", self.target));
        let pointers = match class_names.first().filter(|_| !allocatable.is_empty()) {
            Some(first) => first.clone(),
            None => self.add_placeholder(&mut classes),
        };
        let target = &self.target;
        format!(
            "include \"llvm/Target/Target.td\"\n\n\
             let Namespace = \"{target}\" in {{\n{indices}\n{registers}}}\n\n\
             {classes}{sets}\n\
             // A target names the class of its pointers. This one is a placeholder.\n\
             defm : RemapAllTargetPseudoPointerOperands<{pointers}>;\n\
             def {instructions} : InstrInfo;\n\
             def {target} : Target {{ let InstructionSet = {instructions}; }}\n"
        )
    }

    /// The classes to write as allocatable: the file's, as far as `llvm-tblgen` can bear them.
    fn allocatable(&mut self, classes: &[Class]) -> Vec<Class> {
        let pairs = self.compiled.alias_pairs();
        let mut allocatable: Vec<Class> =
            classes.iter().copied().filter(|it| it.is_allocatable()).collect();
        for class in weights::unweighable(&allocatable, pairs) {
            allocatable.retain(|other| *other != class);
            let cause = "`llvm-tblgen` hangs if allocatable classes link a register with its own \
                         part, so these are written as not allocatable";
            self.lose(cause, name(&class));
        }
        allocatable
    }

    /// Adds an allocatable class that touches no other, and gives its name.
    fn add_placeholder(&mut self, classes: &mut String) -> String {
        let (reg, class) = (self.names.invent("Placeholder"), self.names.invent("Placeholders"));
        self.lose("`llvm-tblgen` needs an allocatable class, so one was added", class.clone());
        let target = &self.target;
        *classes +=
            &def(&format!("{reg} : Register<\"\">"), &[format!("Namespace = \"{target}\"")]);
        *classes +=
            &def(&format!("{class} : RegisterClass<\"{target}\", [i32], 32, (add {reg})>"), &[]);
        class
    }

    /// The indices that some register has, each after those that it is composed of.
    fn indices(&mut self, mut indices: Vec<SubIdx>) -> String {
        let mut used = HashSet::new();
        // LLVM gives a lane to each index of a part that has no parts.
        let mut of_leaves = HashSet::new();
        for (index, part) in Reg::all().iter().flat_map(|reg| reg.sub_regs()) {
            used.insert(index);
            of_leaves.extend(part.parts().next().is_none().then_some(index));
        }
        if of_leaves.len() > MAX_LANES {
            let cause = format!("`llvm-tblgen` has {MAX_LANES} lanes, and may refuse this file");
            self.lose(&cause, format!("it has {}", of_leaves.len()));
        }
        indices.retain(|index| used.contains(index));
        indices.sort_by_key(|index| (Reverse((index.bits(), index.is_scalable())), index.offset()));

        let mut text = String::new();
        for (at, index) in indices.iter().enumerate() {
            let named = |index: &SubIdx| &self.indices[usize::from(index.id())];
            let earlier = &indices[..at];
            // Without this, LLVM would invent another name for the same part of a part.
            let composed = earlier.iter().rev().find_map(|outer| {
                let inner = earlier.iter().find(|inner| outer.compose(**inner) == Some(*index))?;
                Some(format!("ComposedOf = [{}, {}]", named(outer), named(inner)))
            });
            let (bits, offset) = (index.bits(), index.offset().unwrap_or(0));
            let head = format!("{} : SubRegIndex<{bits}, {offset}>", named(index));
            text += &def(&head, composed.as_slice());
        }
        text
    }

    /// The registers, each after its parts, since a record can name only earlier ones.
    fn registers(&mut self) -> String {
        let mut regs = Reg::all().to_vec();
        regs.sort_by_cached_key(|reg| reg.sub_regs().count());
        let mut ranks = vec![0; regs.len()];
        regs.iter().enumerate().for_each(|(rank, reg)| ranks[usize::from(reg.id())] = rank);
        let mut aliases = vec![Vec::new(); regs.len()];
        for &[a, b] in self.compiled.alias_pairs() {
            let (earlier, later) = if ranks[a] < ranks[b] { (a, b) } else { (b, a) };
            aliases[later].push(Reg::all()[earlier]);
        }
        let covered = self.covered();
        let register =
            |reg: Reg| self.register(reg, &aliases[usize::from(reg.id())], covered.contains(&reg));
        regs.into_iter().map(register).collect()
    }

    /// The registers to write as `CoveredBySubRegs`.
    ///
    /// LLVM would make two with the same storage parts of each other, and then fail. It copes if
    /// that with the most parts is the covered one, as in its own RISC-V.
    fn covered(&mut self) -> HashSet<Reg> {
        let is_piece = |reg: &Reg| self.compiled.has_own_storage(*reg);
        let (mut covered, mut by_storage) = (HashSet::new(), HashMap::new());
        for &reg in Reg::all().iter().filter(|reg| !is_piece(reg)) {
            covered.insert(reg);
            let mut pieces: Vec<Reg> =
                reg.sub_regs().map(|(_, sub)| sub).filter(is_piece).collect();
            pieces.sort_unstable();
            let rank = (reg.parts().count(), reg);
            let best = by_storage.entry(pieces).or_insert(rank);
            let (part_count, loser) = rank.min(*best);
            *best = rank.max(*best);
            if loser != best.1 && part_count > 1 {
                covered.remove(&loser);
                let cause = "of registers with the same storage only one can be \
                             `CoveredBySubRegs`, so LLVM will not find these inside others";
                self.lose(cause, name(&loser));
            }
        }
        covered
    }

    fn register(&mut self, reg: Reg, aliases: &[Reg], is_covered: bool) -> String {
        let mut fields = Vec::new();
        let (indices, parts): (Vec<SubIdx>, Vec<Reg>) = reg.parts().unzip();
        if !parts.is_empty() {
            let indices: Vec<&str> =
                indices.iter().map(|it| &*self.indices[usize::from(it.id())]).collect();
            fields.push(format!("SubRegs = [{}]", self.listed(&parts)));
            fields.push(format!("SubRegIndices = [{}]", indices.join(", ")));
            fields.extend(is_covered.then(|| "CoveredBySubRegs = true".into()));
        }
        fields
            .extend((!aliases.is_empty()).then(|| format!("Aliases = [{}]", self.listed(aliases))));
        if let Some(encoding) = reg.encoding_in(self.mode) {
            fields.push(format!(
                "HWEncoding = {}",
                self.at_most(0xffff, "HWEncoding", encoding, &reg)
            ));
        }
        fields.extend(reg.dwarf_in(self.mode).map(|number| format!("DwarfNumbers = [{number}]")));
        if let cost @ 1.. = reg.cost_in(self.mode) {
            fields.push(format!("CostPerUse = [{}]", self.at_most(255, "CostPerUse", cost, &reg)));
        }
        fields.extend(reg.is_constant().then(|| "isConstant = true".into()));
        if reg.is_scalable() && self.compiled.has_own_storage(reg) {
            self.lose("scalable registers are written at their minimum size", name(&reg));
        }
        if !reg.flags().is_empty() {
            self.lose("registers have no flags in TableGen", name(&reg));
        }
        let asm = quoted(&reg.display_in(self.mode).to_string());
        def(&format!("{} : Register<{asm}>", self.regs[usize::from(reg.id())]), &fields)
    }

    fn class(&mut self, class: Class, own_name: &str, is_allocatable: bool) -> String {
        let (mut types, unknown): (Vec<_>, Vec<_>) =
            class.types().iter().map(name).partition(|name| names::is_value_type(name));
        unknown.into_iter().for_each(|it| self.lose("types that LLVM lacks are left out", it));
        types.extend(types.is_empty().then(|| "untyped".into()));

        let (bits, spill_bits, align) = (class.bits(), class.spill_bits(), class.align());
        let mut fields = vec![format!("Size = {bits}"), format!("BaseClassOrder = {}", class.id())];
        if spill_bits != bits {
            let info = format!("RegInfo<{bits}, {spill_bits}, {align}>");
            fields.push(format!("RegInfos = RegInfoByHwMode<[DefaultMode], [{info}]>"));
        }
        if class.order_in(self.mode) != class.members() {
            fields.push(format!("AltOrders = [{}]", self.dag(class.order_in(self.mode))));
            fields.push("AltOrderSelect = [{ return 1; }]".into());
        }
        match class.copy_cost() {
            None => fields.push("CopyCost = -1".into()),
            Some(1) => {}
            Some(cost) => {
                fields.push(format!("CopyCost = {}", self.at_most(254, "CopyCost", cost, &class)))
            }
        }
        if let priority @ 1.. = class.priority() {
            let priority = self.at_most(31, "AllocationPriority", priority, &class);
            fields.push(format!("AllocationPriority = {priority}"));
        }
        fields.extend((!is_allocatable).then(|| "isAllocatable = false".into()));
        let flags = class.flags().bits();
        fields.extend((flags & 0xff != 0).then(|| format!("TSFlags = {:#x}", flags & 0xff)));
        if flags > 0xff {
            self.lose(
                "`TSFlags` holds only the first 8 flags, so others are left out of",
                name(&class),
            );
        }
        let (target, types, members) = (&self.target, types.join(", "), self.dag(class.members()));
        def(
            &format!("{own_name} : RegisterClass<\"{target}\", [{types}], {align}, {members}>"),
            &fields,
        )
    }

    /// TableGen's named lists are all callee-saved ones, so a set is a variable.
    fn set(&mut self, set: Set) -> String {
        let name = self.names.keep(&name(&set));
        fill(&format!("defvar {name} = {};", self.dag(set.members_in(self.mode))), "    ")
    }

    fn listed(&self, regs: &[Reg]) -> String {
        regs.iter().map(|reg| &*self.regs[usize::from(reg.id())]).collect::<Vec<_>>().join(", ")
    }

    fn dag(&self, regs: &[Reg]) -> String {
        if regs.is_empty() { "(add)".into() } else { format!("(add {})", self.listed(regs)) }
    }
}
