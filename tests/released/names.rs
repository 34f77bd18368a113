//! The names of the targets whose enums are exhaustive. None may go, and none may come.

use crate::support;
use bitflags::Flags;
use regdef::prelude::*;
use regdef_targets::{aarch64, amdgpu, arm, r600, riscv, x86_64};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Each target's names, by its own name.
pub type Targets = BTreeMap<String, Names>;

#[derive(Serialize, Deserialize)]
pub struct Names {
    /// In order of id.
    registers: Vec<String>,
    /// Every other name, after what it belongs to: `Class::GPR`, `Reg::D0_D1 = Q0`.
    others: BTreeSet<String>,
    /// The members of each inferred class, as positions in `registers`.
    inferred_classes: BTreeMap<String, Vec<u16>>,
}

pub fn current() -> Targets {
    Targets::from([
        target::<aarch64::AArch64>("aarch64"),
        target::<amdgpu::Amdgpu>("amdgpu"),
        target::<arm::Arm>("arm"),
        target::<r600::R600>("r600"),
        target::<riscv::RiscV>("riscv"),
        target::<x86_64::X86_64>("x86_64"),
    ])
}

fn target<F: RegisterFile<Mode: Serialize>>(name: &str) -> (String, Names) {
    let others = [
        variants::<F::Class>("Class"),
        variants::<F::SubIdx>("SubIdx"),
        variants::<F::Set>("Set"),
        variants::<F::ValueType>("ValueType"),
        F::Flags::FLAGS.iter().map(|flag| format!("Flags::{}", flag.name())).collect(),
        F::Mode::all().iter().flat_map(mode_values).collect(),
        further_names::<F>(name),
    ];
    let inferred = F::Class::all().iter().filter(|class| class.is_inferred());
    let ids = |class: &F::Class| class.members().iter().map(|reg| reg.id()).collect();
    let names = Names {
        registers: F::Reg::all().iter().map(|reg| format!("{reg:?}")).collect(),
        others: others.into_iter().flatten().collect(),
        inferred_classes: inferred.map(|class| (format!("{class:?}"), ids(class))).collect(),
    };
    (name.into(), names)
}

fn variants<T: Enumerated>(type_name: &str) -> Vec<String> {
    T::all().iter().map(|value| format!("{type_name}::{value:?}")).collect()
}

/// Generic code sees a choice's modes only through serde.
fn mode_values(choice: &impl Serialize) -> Vec<String> {
    let values: BTreeMap<String, String> =
        serde_json::from_value(serde_json::to_value(choice).unwrap()).unwrap();
    values.iter().map(|(mode, value)| format!("Mode::{mode}() = {value}")).collect()
}

/// Only the compiler can list these. The generated enum says what each stands for.
fn further_names<F: RegisterFile>(target: &str) -> Vec<String> {
    let compiled = support::load(&support::targets::block(target).to_string());
    let line = |name| format!("Reg::{name} = {:?}", F::Reg::from_name(name).unwrap());
    compiled.further_names().into_iter().map(|(name, _)| line(name)).collect()
}

impl Names {
    fn all(&self) -> BTreeSet<String> {
        let registers = self.registers.iter().map(|name| format!("Reg::{name}"));
        registers.chain(self.others.iter().cloned()).collect()
    }

    fn members(&self, inferred_class: &str) -> Option<BTreeSet<&str>> {
        let positions = self.inferred_classes.get(inferred_class)?;
        Some(positions.iter().map(|at| self.registers[usize::from(*at)].as_str()).collect())
    }
}

pub fn breaks(released: &Targets, current: &Targets) -> Vec<String> {
    let mut breaks = Vec::new();
    for (target, released) in released {
        let current = &current[target];
        let changes = [changed_names(released, current), changed_classes(released, current)];
        breaks.extend(changes.iter().flatten().map(|change| format!("{target}: {change}")));
    }
    breaks
}

fn changed_names(released: &Names, current: &Names) -> Vec<String> {
    let released = released.all();
    let current = current.all();
    let gone = released.difference(&current).map(|name| format!("`{name}` is gone"));
    let new = current.difference(&released).map(|name| format!("`{name}` is new"));
    gone.chain(new).collect()
}

fn changed_classes(released: &Names, current: &Names) -> Vec<String> {
    let change = |class: &String| {
        let before = released.members(class)?;
        let Some(now) = current.members(class) else {
            return Some(format!("`Class::{class}` is no longer inferred"));
        };
        let reg = before.symmetric_difference(&now).next()?;
        let verb = if now.contains(reg) { "gained" } else { "lost" };
        Some(format!("the inferred `Class::{class}` {verb} `{reg}`"))
    };
    released.inferred_classes.keys().filter_map(change).collect()
}
