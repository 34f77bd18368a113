//! The targets' names. None may go, but for those of inferred classes.

use crate::support;
use bitflags::Flags;
use regdef::prelude::*;
use regdef_targets::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// Each target's names, by its own name.
pub type Targets = BTreeMap<String, Names>;

#[derive(Serialize, Deserialize)]
pub struct Names {
    /// In order of id.
    registers: Vec<String>,
    /// Every other name, after what it belongs to: `Class::GPR`, `Reg::D0_D1 = Q0`.
    others: BTreeSet<String>,
    /// By name. One release kept their members too.
    inferred_classes: BTreeMap<String, Value>,
}

pub fn current() -> Targets {
    Targets::from([
        target::<aarch64::AArch64>("aarch64"),
        target::<amdgpu::Amdgpu>("amdgpu"),
        target::<arm::Arm>("arm"),
        target::<r600::R600>("r600"),
        target::<riscv::RiscV>("riscv"),
        target::<x86_64::X86_64>("x86_64"),
        target::<aarch64_system::AArch64System>("aarch64_system"),
        target::<cortex_m::CortexM>("cortex_m"),
        target::<riscv32::RiscV32>("riscv32"),
        target::<riscv_system::RiscVSystem>("riscv_system"),
        target::<x86_64_system::X86_64System>("x86_64_system"),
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
    let names = Names {
        registers: F::Reg::all().iter().map(|reg| format!("{reg:?}")).collect(),
        others: others.into_iter().flatten().collect(),
        inferred_classes: inferred.map(|class| (format!("{class:?}"), Value::Null)).collect(),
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
    let compiled = regdef_compiler::compile_layers(&support::targets::layers(target)).ok().unwrap();
    let line = |name| format!("Reg::{name} = {:?}", F::Reg::from_name(name).unwrap());
    compiled.further_names().into_iter().map(|(name, _)| line(name)).collect()
}

impl Names {
    fn promised(&self) -> BTreeSet<String> {
        let is_inferred = |name: &&String| {
            name.strip_prefix("Class::")
                .is_some_and(|class| self.inferred_classes.contains_key(class))
        };
        let registers = self.registers.iter().map(|name| format!("Reg::{name}"));
        registers.chain(self.others.iter().filter(|name| !is_inferred(name)).cloned()).collect()
    }
}

pub fn breaks(released: &Targets, current: &Targets) -> Vec<String> {
    let mut breaks = Vec::new();
    for (target, released) in released {
        let gone = &released.promised() - &current[target].promised();
        breaks.extend(gone.iter().map(|name| format!("{target}: `{name}` is gone")));
    }
    breaks
}
