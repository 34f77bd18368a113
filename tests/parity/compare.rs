//! Lists where a register file disagrees with LLVM's facts. Everything is matched by name.

use crate::facts::{self, Facts};
use regdef::existence::exists_in;
use regdef::prelude::*;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Debug;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// One side has a register that the other lacks.
    Register,
    SubRegs,
    /// A sub-register has another index, though both sides have an index of LLVM's name.
    Index,
    Overlap,
    Asm,
    Encoding,
    Dwarf,
    Cost,
    Constant,
    /// One side declares a class that the other does not.
    Class,
    Members,
    MemberOrder,
    AllocationOrder,
    Size,
    /// Types, copy cost, priority, or whether a class is allocatable.
    Properties,
    /// No class has the members of one that LLVM infers.
    Inferred,
}

#[derive(Debug)]
pub struct Difference {
    pub kind: Kind,
    pub subject: String,
    pub detail: String,
}

pub struct Options<F: RegisterFile> {
    /// The mode that LLVM's subtarget amounts to.
    pub mode: F::Mode,
    /// Modes with the same orders, which have registers that `mode` lacks.
    pub further_modes: Vec<F::Mode>,
    /// The bits of an encoding that are not LLVM's own flags.
    pub encoding_mask: u32,
    /// Whether one of LLVM's registers or classes is left out on purpose.
    pub is_left_out: fn(&str) -> bool,
    /// Whether a member is left out of its class's order on purpose.
    pub is_unordered: fn(F::Class, F::Reg, F::Mode) -> bool,
}

impl<F: RegisterFile> Default for Options<F> {
    fn default() -> Self {
        Self {
            mode: F::Mode::DEFAULT,
            further_modes: Vec::new(),
            encoding_mask: 0xffff,
            is_left_out: |_| false,
            is_unordered: |_, _, _| false,
        }
    }
}

/// Asserts that `found` has exactly these kinds and subjects, and shows the details if not.
#[track_caller]
pub fn assert_differences(found: &[Difference], expected: &[(Kind, &str)]) {
    let is_expected =
        |difference: &&Difference| expected.contains(&(difference.kind, &difference.subject));
    let show = |difference: &Difference| {
        format!("{:?} of {}: {}", difference.kind, difference.subject, difference.detail)
    };
    let unexpected: Vec<_> =
        found.iter().filter(|difference| !is_expected(difference)).map(show).collect();
    assert!(
        unexpected.is_empty(),
        "{} differences:\n{}",
        unexpected.len(),
        unexpected[..unexpected.len().min(60)].join("\n")
    );
    let found: BTreeSet<_> =
        found.iter().map(|difference| (difference.kind, &*difference.subject)).collect();
    assert_eq!(found, expected.iter().copied().collect());
}

pub fn differences<F: RegisterFile>(facts: &Facts, options: Options<F>) -> Vec<Difference> {
    let mut comparison = Comparison {
        facts,
        options,
        regs: Vec::new(),
        positions: vec![None; F::Reg::count()],
        found: Vec::new(),
    };
    comparison.match_registers();
    comparison.compare_values();
    comparison.compare_sub_regs();
    comparison.compare_overlap();
    comparison.compare_classes();
    comparison.found
}

struct Comparison<'a, F: RegisterFile> {
    facts: &'a Facts,
    options: Options<F>,
    /// Our register at each of LLVM's positions, and the other way round.
    regs: Vec<Option<F::Reg>>,
    positions: Vec<Option<usize>>,
    found: Vec<Difference>,
}

impl<'a, F: RegisterFile> Comparison<'a, F> {
    fn differ(&mut self, kind: Kind, subject: &str, detail: impl Into<String>) {
        self.found.push(Difference { kind, subject: subject.into(), detail: detail.into() });
    }

    fn expect<T: PartialEq + Debug>(&mut self, kind: Kind, subject: &str, ours: T, llvm: T) {
        if ours != llvm {
            self.differ(
                kind,
                subject,
                format!("{ours:?}, in LLVM {llvm:?}").chars().take(400).collect::<String>(),
            );
        }
    }

    /// The registers that both sides have.
    fn shared(&self) -> Vec<(F::Reg, &'a facts::Register)> {
        self.regs
            .iter()
            .zip(&self.facts.registers)
            .filter_map(|(ours, theirs)| Some(((*ours)?, theirs)))
            .collect()
    }

    fn ours(&self, positions: &[usize]) -> Vec<F::Reg> {
        positions.iter().filter_map(|at| self.regs[*at]).collect()
    }

    fn match_registers(&mut self) {
        for (position, theirs) in self.facts.registers.iter().enumerate() {
            let is_wanted = !theirs.artificial && !(self.options.is_left_out)(&theirs.name);
            let ours = F::Reg::from_name(&theirs.name).filter(|_| is_wanted);
            match ours {
                Some(ours) => {
                    self.expect(
                        Kind::Register,
                        &theirs.name,
                        format!("{ours:?}"),
                        theirs.name.clone(),
                    );
                    self.positions[usize::from(ours.id())] = Some(position);
                }
                None if is_wanted => self.differ(Kind::Register, &theirs.name, "missing"),
                None => {}
            }
            self.regs.push(ours);
        }
        for reg in F::Reg::all() {
            if self.positions[usize::from(reg.id())].is_none() {
                self.differ(Kind::Register, &format!("{reg:?}"), "not in LLVM");
            }
        }
    }

    fn compare_values(&mut self) {
        let Options { mode, encoding_mask, .. } = self.options;
        for (ours, theirs) in self.shared() {
            // LLVM prints a register that has no spelling of its own under its name.
            let name = &theirs.name;
            let asm = theirs.asm.trim_start_matches('%');
            if asm != name {
                self.expect(Kind::Asm, name, ours.display_in(mode).to_string().as_str(), asm);
            }
            // LLVM has 0 where there is no encoding.
            self.expect(
                Kind::Encoding,
                name,
                ours.encoding_in(mode).unwrap_or(0) & encoding_mask,
                theirs.encoding & encoding_mask,
            );
            self.expect(Kind::Dwarf, name, ours.dwarf_in(mode), theirs.dwarf);
            self.expect(Kind::Cost, name, ours.cost_in(mode), theirs.cost);
            self.expect(Kind::Constant, name, ours.is_constant(), theirs.constant);
        }
    }

    fn compare_sub_regs(&mut self) {
        let Facts { registers, indices, .. } = self.facts;
        let indices: Vec<_> =
            indices.iter().map(|index| F::SubIdx::from_name(&index.name)).collect();
        let dummies = registers.iter().filter(|reg| reg.artificial && reg.subregs.is_empty());
        let dummy_units: HashSet<usize> = dummies.flat_map(|reg| reg.units.clone()).collect();
        for (ours, theirs) in self.shared() {
            let mut expected = 0;
            for &(index, position) in &theirs.subregs {
                let Some(sub) = self.regs[position] else { continue };
                match ours.sub_reg_index(sub) {
                    Some(found) => {
                        expected += 1;
                        self.expect(
                            Kind::Index,
                            &theirs.name,
                            (sub, found),
                            (sub, indices[index].unwrap_or(found)),
                        );
                    }
                    // LLVM nests some registers that have the very same storage; regdef keeps them
                    // side by side.
                    None if ours.units().eq(sub.units())
                        && theirs.units == registers[position].units => {}
                    None => self.differ(Kind::SubRegs, &theirs.name, format!("lacks {sub:?}")),
                }
            }
            // LLVM misses some true sub-registers, so an extra one is wrong only if it is not
            // inside.
            for (_, sub) in ours.sub_regs().filter(|_| ours.sub_regs().len() != expected) {
                let Some(position) = self.positions[usize::from(sub.id())] else { continue };
                if !registers[position]
                    .units
                    .iter()
                    .all(|unit| theirs.units.contains(unit) || dummy_units.contains(unit))
                {
                    self.differ(Kind::SubRegs, &theirs.name, format!("does not hold {sub:?}"));
                }
            }
        }
    }

    fn compare_overlap(&mut self) {
        // For each of LLVM's units, our registers that have it, as runs of ids.
        let mut holders: HashMap<usize, Vec<(u16, u16)>> = HashMap::new();
        let mut shared = self.shared();
        shared.sort_by_key(|(ours, _)| *ours);
        for (ours, theirs) in &shared {
            theirs.units.iter().for_each(|unit| {
                add_run(holders.entry(*unit).or_default(), (ours.id(), ours.id()))
            });
        }
        for (ours, theirs) in shared {
            let mut runs: Vec<_> =
                theirs.units.iter().flat_map(|unit| &holders[unit]).copied().collect();
            runs.sort();
            let mut merged = Vec::new();
            runs.into_iter().for_each(|run| add_run(&mut merged, run));
            let mut expected = merged
                .into_iter()
                .flat_map(|(first, last)| first..=last)
                .filter(|id| *id != ours.id());
            let mut found = ours
                .aliases()
                .map(Enumerated::id)
                .filter(|id| self.positions[usize::from(*id)].is_some());
            if !found.all(|id| expected.next() == Some(id)) || expected.next().is_some() {
                self.differ(Kind::Overlap, &theirs.name, "overlaps other registers than in LLVM");
            }
        }
    }

    fn compare_classes(&mut self) {
        let sorted = |regs: &[F::Reg]| regs.iter().copied().collect::<BTreeSet<_>>();
        let member_sets: HashSet<_> =
            F::Class::all().iter().map(|class| sorted(class.members())).collect();
        for theirs in &self.facts.classes {
            let name = &theirs.name;
            let members = self.ours(&theirs.members);
            match F::Class::from_name(name).filter(|class| !class.is_inferred()) {
                _ if members.is_empty() || (self.options.is_left_out)(name) => {}
                _ if theirs.is_inferred() && member_sets.contains(&sorted(&members)) => {}
                _ if theirs.is_inferred() => {
                    self.differ(Kind::Inferred, name, "no class has exactly its members")
                }
                None => self.differ(Kind::Class, name, "missing"),
                Some(ours) if sorted(ours.members()) != sorted(&members) => {
                    self.expect(Kind::Members, name, ours.members(), &members)
                }
                Some(ours) => self.compare_class(ours, theirs, &members),
            }
        }
        for class in F::Class::all()
            .iter()
            .filter(|class| !class.is_inferred())
            .map(|class| format!("{class:?}"))
        {
            if self.facts.classes.iter().all(|theirs| theirs.name != class) {
                self.differ(Kind::Class, &class, "not in LLVM");
            }
        }
    }

    fn compare_class(&mut self, ours: F::Class, theirs: &facts::Class, members: &[F::Reg]) {
        let name = &theirs.name;
        self.expect(Kind::MemberOrder, name, ours.members(), members);
        let order = self.ours(theirs.order.as_ref().unwrap_or(&theirs.members));
        // LLVM's orders have what a processor lacks, and reserve it.
        for mode in [self.options.mode].into_iter().chain(self.options.further_modes.clone()) {
            let mut existing = order.clone();
            existing.retain(|reg| {
                exists_in(*reg, mode) && !(self.options.is_unordered)(ours, *reg, mode)
            });
            self.expect(Kind::AllocationOrder, name, ours.order_in(mode), &existing);
        }
        for (ours, llvm) in [
            (ours.bits(), theirs.size),
            (ours.spill_bits(), theirs.spill_size),
            (ours.align(), theirs.spill_align),
        ] {
            self.expect(Kind::Size, name, ours, if llvm == 0 { ours } else { llvm });
        }
        // LLVM shows each of its pointer types as an integer type again, and has a type for "none".
        let mut seen = HashSet::new();
        let types: Vec<_> = theirs
            .types
            .iter()
            .filter(|name| *name != "Untyped" && seen.insert(*name))
            .cloned()
            .collect();
        self.expect(
            Kind::Properties,
            name,
            ours.types().iter().map(|name| format!("{name:?}")).collect(),
            types,
        );
        let llvm = (
            Some(theirs.copy_cost).filter(|cost| *cost != 255),
            theirs.priority,
            theirs.allocatable,
        );
        self.expect(
            Kind::Properties,
            name,
            (ours.copy_cost(), ours.priority(), ours.is_allocatable()),
            llvm,
        );
    }
}

/// Adds the ids `first..=last` to `runs`, none of which starts later.
fn add_run(runs: &mut Vec<(u16, u16)>, (first, last): (u16, u16)) {
    match runs.last_mut() {
        Some((_, end)) if first <= *end + 1 => *end = last.max(*end),
        _ => runs.push((first, last)),
    }
}

/// Asserts that every spelling parses to a register with that spelling, and within a declared class
/// to the first member that has it.
pub fn assert_spellings_parse<F: RegisterFile>() {
    let spellings: Vec<String> = F::Reg::all().iter().map(ToString::to_string).collect();
    let spelling = |reg: F::Reg| spellings[usize::from(reg.id())].as_str();
    for (&reg, text) in F::Reg::all().iter().zip(&spellings) {
        let has_it = exists_in(reg, F::Mode::DEFAULT);
        let parsed = if has_it { F::Reg::parse_in(text, F::Mode::DEFAULT) } else { text.parse() };
        assert_eq!(parsed.map(spelling), Ok(text.as_str()));
    }
    for class in F::Class::all().iter().filter(|class| !class.is_inferred()) {
        let mut firsts = HashMap::new();
        for &member in class.members() {
            let first = *firsts.entry(spelling(member)).or_insert(member);
            assert_eq!(class.parse(spelling(member)), Ok(first), "in {class:?}");
        }
    }
}
