//! Tests the generic algorithms: on known hard cases, and against brute force on ARM, AMDGPU and
//! random files.

#[path = "../support/mod.rs"]
mod support;

mod alias_units;
mod calls;
mod copies;
mod copy_cases;
mod cost;
mod dice;
mod fits;
mod frames;
mod move_cases;
mod move_search;
mod moves;
mod narrow_classes;
mod pressure;
mod released_plans;
mod sets;
mod splits;
mod storage;

use regdef::prelude::*;
use std::collections::BTreeSet;
use std::fmt::Write;
use support::random::File;

/// The ids of those units of `reg` that hold bits.
fn bit_units<F: RegisterFile>(reg: F::Reg) -> BTreeSet<u32> {
    let ids = reg.units().map(|unit| unit.id());
    ids.filter(|id| *id < F::units().bit_holding_count()).collect()
}

/// The address of each bit of `reg`, lowest first.
fn addresses<R: Register>(reg: R) -> Vec<u32> {
    reg.storage().flatten().collect()
}

/// `reg` and its sub-registers.
fn family<R: Register>(reg: R) -> Vec<R> {
    reg.sub_regs().map(|(_, sub)| sub).chain([reg]).collect()
}

/// The block of `file`, with one more class for each family and tuple, so that most splits and
/// copies have pieces to choose from.
fn with_whole_classes(file: &File) -> String {
    let mut block = file.block();
    for line in file.block().lines() {
        if let ["reg" | "tuple", name, ..] = line.trim().split([' ', '[']).collect::<Vec<_>>()[..] {
            writeln!(block, "class Every{name} {{ regs = {name} }}").unwrap();
        }
    }
    block
}

fn declared_classes<F: RegisterFile>() -> Vec<F::Class> {
    F::Class::all().iter().copied().filter(|class| !class.is_inferred()).collect()
}
