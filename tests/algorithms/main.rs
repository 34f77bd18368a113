//! Tests the generic algorithms: on known hard cases, and against brute force on ARM, AMDGPU and
//! random files.

#[path = "../support/mod.rs"]
mod support;

mod alias_units;
mod calls;
mod copies;
mod copy_cases;
mod cost;
mod fits;
mod frames;
mod move_cases;
mod move_search;
mod moves;
mod narrow_classes;
mod own_conventions;
mod pressure;
mod sets;
mod splits;
mod storage;

use regdef::__private::Tables;
use regdef::prelude::*;
use regdef::tables::HasTables;
use std::collections::BTreeSet;
use support::dice;

/// The ids of those units of `reg` that hold bits.
fn bit_units<F: RegisterFile>(reg: F::Reg) -> BTreeSet<u32> {
    let ids = reg.units().map(|unit| unit.id());
    ids.filter(|id| *id < Tables::<F>::units().bit_holding_count()).collect()
}

/// The address of each bit of `reg`, lowest first.
fn addresses<R: Register>(reg: R) -> Vec<u32> {
    reg.storage().flatten().collect()
}

/// `reg` and its sub-registers.
fn family<R: Register>(reg: R) -> Vec<R> {
    reg.sub_regs().map(|(_, sub)| sub).chain([reg]).collect()
}

fn declared_classes<F: RegisterFile>() -> Vec<F::Class> {
    F::Class::all().iter().copied().filter(|class| !class.is_inferred()).collect()
}
