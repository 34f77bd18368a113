//! Runs a kernel's allocation on the tests' model of a wave.

#[path = "../../../../../tests/alloc/wave/model.rs"]
mod model;

use super::control::writes_exec;
use crate::llvm::allocate::Job;
use crate::llvm::mir::{Instruction, Name};
use anyhow::{Result, bail};
use model::{Input, Kernel, Meaning};
use regdef_alloc::{Allocation, Inst};
use regdef_targets::amdgpu::{Amdgpu, Wave};

/// Each takes other paths, with other lanes.
const SEEDS: u64 = 6;

pub fn run(job: &Job<'_, Amdgpu>, allocation: &Allocation<Amdgpu>, wave: Wave) -> Result<()> {
    let meanings = job
        .converted
        .sources
        .iter()
        .map(|source| source.insts.iter().find_map(|inst| meaning(inst, wave)));
    let meanings = Vec::from_iter(meanings.map(|meaning| meaning.unwrap_or(Meaning::Hash)));
    let meaning = |inst: Inst| meanings[inst.0 as usize];
    let kernel = Kernel { function: &job.converted.body, meaning: &meaning, wave };
    if let Some(inst) = (0..SEEDS).find_map(|seed| kernel.first_difference(allocation, seed)) {
        bail!(
            "{}: on the model of a wave, a lane reads a wrong value at {inst}",
            job.function.name
        );
    }
    Ok(())
}

/// The number of each virtual register of `inst` is a position among the operands.
fn meaning(inst: &Instruction, wave: Wave) -> Option<Meaning> {
    if inst.opcode.starts_with("V_CMP") {
        return Some(Meaning::Compare);
    }
    let input = |at| match &inst.reg(at).ok()?.name {
        Name::Virtual(position) => Some(Input::Operand(position.0 as usize)),
        Name::Physical(name) => name.starts_with("exec").then_some(Input::Mask),
    };
    let name =
        inst.opcode.trim_end_matches("_term").strip_suffix(&format!("_B{}", wave.lanes()))?;
    let (logic, inputs): (fn(u64, u64) -> u64, _) = match name {
        "S_AND" => (|a, b| a & b, [input(1)?, input(2)?]),
        "S_OR" => (|a, b| a | b, [input(1)?, input(2)?]),
        "S_XOR" => (|a, b| a ^ b, [input(1)?, input(2)?]),
        "S_ANDN2" => (|a, b| a & !b, [input(1)?, input(2)?]),
        "S_OR_SAVEEXEC" => (|a, b| a | b, [Input::Mask, input(1)?]),
        "S_MOV" => (|a, _| a, [input(1)?; 2]),
        _ => return None,
    };
    Some(if writes_exec(inst) {
        Meaning::SetMask(logic, inputs)
    } else {
        Meaning::Logic(logic, inputs)
    })
}
