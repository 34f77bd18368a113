//! Turns a register file into TableGen.
//!
//! Only what was declared is written, so that `llvm-tblgen` infers the rest for itself.

mod names;

use names::Names;
use regdef_compiler::Compiled;
use regdef_compiler::runtime::{Class, Mode, Reg, Set, SubIdx};
use regdef_core::{Enumerated, FileMode, NamedSet, Register, RegisterClass, SubRegIndex};
use std::collections::{BTreeMap, HashSet};
use std::fmt::Debug;

const WIDTH: usize = 100;
/// How many subjects a warning names.
const SHOWN: usize = 6;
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
    /// For each kind of loss, what it befell.
    losses: BTreeMap<String, Vec<String>>,
}

/// Writes `compiled`, which must be the loaded file, as it is in `mode`.
pub fn export(compiled: &Compiled, mode: Mode) -> Result<Exported, String> {
    let classes = Class::all().iter().copied().filter(|class| !class.is_inferred());
    let (classes, empty): (Vec<_>, Vec<_>) = classes.partition(|class| !class.members().is_empty());
    if classes.is_empty() {
        return Err("TableGen needs a register class, and this file has none with a member\n\
                    help: add one, such as `class All { regs = R }`"
            .into());
    }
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
        losses: BTreeMap::new(),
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
        let subjects = self.losses.entry(cause.into()).or_default();
        if !subjects.contains(&subject) {
            subjects.push(subject);
        }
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
        let warning = |(cause, subjects): (String, Vec<String>)| {
            let (shown, rest) = subjects.split_at(SHOWN.min(subjects.len()));
            let more =
                if rest.is_empty() { "".into() } else { format!(" and {} more", rest.len()) };
            format!("{cause}: {}{more}", shown.join(", "))
        };
        self.losses.into_iter().map(warning).collect()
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
        let class = |(class, name): (&Class, &String)| self.class(*class, name);
        let classes: String = classes.iter().zip(&class_names).map(class).collect();
        let sets: String = Set::all().iter().map(|set| self.set(*set)).collect();
        let instructions = self.names.invent(&format!("{}InstrInfo", self.target));
        let (target, pointers) = (&self.target, &class_names[0]);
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
        indices.sort_by_key(|index| (std::cmp::Reverse(index.bits()), index.offset()));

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
        regs.into_iter().map(|reg| self.register(reg, &aliases[usize::from(reg.id())])).collect()
    }

    fn register(&mut self, reg: Reg, aliases: &[Reg]) -> String {
        let mut fields = Vec::new();
        let (indices, parts): (Vec<SubIdx>, Vec<Reg>) = reg.parts().unzip();
        if !parts.is_empty() {
            let indices: Vec<&str> =
                indices.iter().map(|it| &*self.indices[usize::from(it.id())]).collect();
            fields.push(format!("SubRegs = [{}]", self.listed(&parts)));
            fields.push(format!("SubRegIndices = [{}]", indices.join(", ")));
            let fills = parts.iter().map(|part| part.bits()).sum::<u32>() == reg.bits();
            let hides_bits = reg.is_scalable() && !parts.iter().any(|part| part.is_scalable());
            fields.extend((fills && !hides_bits).then(|| "CoveredBySubRegs = true".into()));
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
        if !reg.flags().is_empty() {
            self.lose("registers have no flags in TableGen", name(&reg));
        }
        let asm = quoted(&reg.display_in(self.mode).to_string());
        def(&format!("{} : Register<{asm}>", self.regs[usize::from(reg.id())]), &fields)
    }

    fn class(&mut self, class: Class, own_name: &str) -> String {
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
        fields.extend((!class.is_allocatable()).then(|| "isAllocatable = false".into()));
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

/// A record, on one line if it fits and else with a line for each field.
fn def(head: &str, fields: &[String]) -> String {
    let lets: Vec<String> = fields.iter().map(|field| format!("let {field};")).collect();
    let line = match fields {
        [] => format!("def {head};"),
        _ => format!("def {head} {{ {} }}", lets.join(" ")),
    };
    if line.len() <= WIDTH || fields.is_empty() {
        return line + "\n";
    }
    let body: String = lets.iter().map(|line| fill(&format!("  {line}"), "    ")).collect();
    fill(&format!("def {head} {{"), "    ") + &body + "}\n"
}

/// Breaks `line` after commas, but not before the end of its last string.
fn fill(line: &str, indent: &str) -> String {
    let (fixed, rest) = line.split_at(line.rfind('"').unwrap_or(0));
    let (mut text, mut line_start) = (String::from(fixed), 0);
    for piece in rest.split_inclusive(", ") {
        if text.ends_with(", ") && text.len() - line_start + piece.trim_end().len() > WIDTH {
            text.pop();
            line_start = text.len() + 1;
            text += &format!("\n{indent}");
        }
        text += piece;
    }
    text + "\n"
}

fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', r"\\").replace('"', "\\\"").replace(['\n', '\r'], r"\n");
    format!("\"{escaped}\"")
}
