//! What machine IR leaves unsaid, in regdef's terms. `facts.cpp` asks LLVM for it.

use super::mir::Instruction;
use crate::tools;
use anyhow::{Context, Result};
use regdef::prelude::*;
use regdef::{RegSet, UnitSet};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

/// What LLVM says of a target. Names are in lower case, as machine IR has them, but for opcodes.
pub struct Facts<F: RegisterFile> {
    opcodes: HashMap<String, Opcode>,
    regs: HashMap<String, F::Reg>,
    /// What each register mask preserves.
    masks: HashMap<String, UnitSet<F>>,
    classes: HashMap<String, LlvmClass<F>>,
    /// The storage of every class that can be allocated.
    pub allocatable: UnitSet<F>,
}

#[derive(Default)]
pub struct Opcode {
    pub is_terminator: bool,
    /// Whether control never reaches what follows it.
    pub is_barrier: bool,
    /// Whether it gives the same wherever it stands, if it reads no register.
    pub is_rematerialisable: bool,
    /// Positions of a use, and of the definition that is tied to it.
    ties: Vec<(usize, usize)>,
}

struct LlvmClass<F: RegisterFile> {
    members: Vec<F::Reg>,
    /// By LLVM's name of the index, since a few of those mean other parts in regdef.
    parts: HashMap<String, F::SubIdx>,
    ours: OnceLock<Option<F::Class>>,
}

/// Builds `facts.cpp`, and gives the program.
pub fn build_helper() -> Result<PathBuf> {
    let source = Path::new(tools::ROOT).join("src/llvm/facts.cpp");
    let program = tools::scratch("llvm")?.join("facts");
    let flags =
        tools::stdout(Command::new("llvm-config-22").args(["--cxxflags", "--ldflags", "--libs"]))?;
    tools::make(
        &program,
        &[&source],
        Command::new("clang++-22").arg(&source).args(flags.split_whitespace()),
    )?;
    Ok(program)
}

/// What the `helper` prints for the file `mir`.
pub fn ask(helper: &Path, mir: &Path, with_target: bool) -> Result<String> {
    let path = mir.with_extension(if with_target { "target" } else { "reserved" });
    let mut command = Command::new(helper);
    command.arg(mir).args(with_target.then_some("--target"));
    tools::cached(&path, "", &[helper, mir], || {
        tools::write(&path, tools::run(&mut command)?.stdout)
    })?;
    tools::read(&path)
}

/// The name and the other words of each line of `answer` that starts with `key`.
fn lines<'a>(
    answer: &'a str,
    key: &'a str,
) -> impl Iterator<Item = (&'a str, impl Iterator<Item = &'a str>)> {
    answer.lines().filter_map(move |line| {
        let mut words = line.strip_prefix(key)?.split_whitespace();
        Some((words.next()?, words))
    })
}

/// What LLVM says of one function.
pub struct FunctionFacts<F: RegisterFile> {
    /// Those that regdef lacks need no reserving.
    pub reserved: UnitSet<F>,
    /// Of its blocks, in order.
    pub frequencies: Vec<f32>,
}

pub fn functions<F: RegisterFile>(answer: &str) -> Result<HashMap<String, FunctionFacts<F>>> {
    let mut all = HashMap::new();
    for (name, regs) in lines(answer, "function ") {
        let reserved = regs.filter_map(F::Reg::from_name).collect();
        all.insert(name.to_string(), FunctionFacts { reserved, frequencies: Vec::new() });
    }
    for (name, numbers) in lines(answer, "frequencies ") {
        let facts = all.get_mut(name).with_context(|| format!("LLVM knows no function {name}"))?;
        facts.frequencies = numbers.map(str::parse).collect::<Result<_, _>>()?;
    }
    Ok(all)
}

impl<F: RegisterFile> Facts<F> {
    pub fn parse(answer: &str) -> Result<Self> {
        let mut opcodes = HashMap::new();
        for (name, words) in lines(answer, "opcode ") {
            let opcode: &mut Opcode = opcodes.entry(name.into()).or_default();
            for word in words {
                opcode.is_terminator |= word == "terminator";
                opcode.is_barrier |= word == "barrier";
                opcode.is_rematerialisable |= word == "rematerialisable";
                if let Some((used, def)) = word.split_once('=') {
                    opcode.ties.push((used.parse()?, def.parse()?));
                }
            }
        }
        let mut classes = HashMap::new();
        for ((name, members), (_, parts)) in lines(answer, "class ").zip(lines(answer, "parts ")) {
            let members = Vec::from_iter(members.filter_map(F::Reg::from_name));
            let part = |pair: &str| {
                let (idx, part) = pair.split_once('=')?;
                Some((idx.into(), members.first()?.sub_reg_index(F::Reg::from_name(part)?)?))
            };
            let parts = parts.filter_map(part).collect();
            classes
                .insert(name.to_lowercase(), LlvmClass { members, parts, ours: OnceLock::new() });
        }
        let masks = lines(answer, "mask ");
        let classes_in_use = F::Class::all().iter().filter(|class| class.is_allocatable());
        Ok(Self {
            opcodes,
            regs: F::Reg::all().iter().map(|reg| (name_of(*reg), *reg)).collect(),
            masks: masks
                .map(|(name, regs)| {
                    (name.to_lowercase(), regs.filter_map(F::Reg::from_name).collect())
                })
                .collect(),
            classes,
            allocatable: classes_in_use.flat_map(|class| class.members()).copied().collect(),
        })
    }

    pub fn opcode(&self, inst: &Instruction) -> Result<&Opcode> {
        self.opcodes
            .get(&inst.opcode)
            .with_context(|| format!("LLVM has no opcode {}", inst.opcode))
    }

    /// Positions of a use, and of the definition that is tied to it.
    pub fn ties(&self, inst: &Instruction) -> Result<Vec<(usize, usize)>> {
        // LLVM writes out all of an instruction's ties, or none.
        let written = Vec::from_iter(inst.regs().filter_map(|(at, reg)| Some((at, reg.tied_def?))));
        Ok(if written.is_empty() { self.opcode(inst)?.ties.clone() } else { written })
    }

    pub fn reg(&self, name: &str) -> Option<F::Reg> {
        self.regs.get(name).copied()
    }

    /// The register called `name`, if the allocator has to know of it. It need not know of the flags.
    pub fn allocatable_reg(&self, name: &str, reserved: &UnitSet<F>) -> Option<F::Reg> {
        self.reg(name).filter(|reg| self.allocatable.covers(*reg) && !reserved.overlaps(*reg))
    }

    /// What a call changes, if `inst` has a register mask.
    pub fn clobbers(&self, inst: &Instruction) -> Option<UnitSet<F>> {
        let preserved =
            inst.texts().find_map(|text| match text.strip_prefix("CustomRegMask(") {
                Some(list) => {
                    Some(list.split(['$', ',', ')']).filter_map(|name| self.reg(name)).collect())
                }
                None => self.masks.get(text).copied(),
            })?;
        Some(self.allocatable - preserved)
    }

    /// The class of that name, or for one that LLVM inferred, the largest with no other members.
    pub fn class(&self, name: &str) -> Option<F::Class> {
        let theirs = self.classes.get(name)?;
        *theirs.ours.get_or_init(|| {
            let all = || F::Class::all().iter().copied();
            all().find(|class| name_of(*class) == name).or_else(|| {
                let members = RegSet::<F>::from_iter(theirs.members.iter().copied());
                let fits =
                    |class: &F::Class| class.members().iter().all(|reg| members.contains(*reg));
                let usable = all().filter(|class| class.is_allocatable()).filter(fits);
                usable.max_by_key(|class| (class.members().len(), class.bits()))
            })
        })
    }

    /// The index that LLVM calls `idx`, in a member of its `class`.
    pub fn index(&self, class: &str, idx: &str) -> Result<F::SubIdx> {
        let found = self.classes.get(class).and_then(|class| class.parts.get(idx).copied());
        found
            .or_else(|| F::SubIdx::from_name(idx))
            .with_context(|| format!("regdef has no index {idx}"))
    }
}

/// As machine IR has it.
pub fn name_of(named: impl Enumerated) -> String {
    format!("{named:?}").to_lowercase()
}
