//! Counts what a kernel's code has, in 32-bit registers. So a move of a pair is two.

use super::constant_of;
use crate::llvm::facts::Facts;
use crate::llvm::mir;
use crate::report::{Costs, Row, Site};
use regdef::UnitSet;
use regdef::moves::{Place, Source};
use regdef_alloc::Allocation;
use regdef_targets::amdgpu::{Amdgpu, Class, Kind, Reg, Subtarget, Usage};

/// What one function's code has.
#[derive(Clone, Default)]
pub struct Tally {
    vector_moves: u64,
    scalar_moves: u64,
    constants: u64,
    pub spills: u64,
    reloads: u64,
    used: UnitSet<Amdgpu>,
}

fn words(reg: Reg) -> u64 {
    reg.bits().div_ceil(32).into()
}

impl Tally {
    fn add_move(&mut self, dst: Reg) {
        let is_vector = dst.is(Kind::Vgpr) || dst.is(Kind::Agpr);
        *if is_vector { &mut self.vector_moves } else { &mut self.scalar_moves } += words(dst);
    }

    /// A swap counts as the two moves that it saves.
    pub fn of_allocation(allocation: &Allocation<Amdgpu>, reserved: &UnitSet<Amdgpu>) -> Self {
        let mut tally = Self { used: *allocation.used() - *reserved, ..Self::default() };
        for step in allocation.steps() {
            match (step.dst, step.src) {
                _ if step.by.lanes().is_some_and(|lanes| lanes.are_written) => tally.spills += 1,
                _ if step.lane.is_some() => tally.reloads += 1,
                (Place::Reg(dst), Source::Reg(src)) => {
                    tally.add_move(dst);
                    if step.by.is_swap() {
                        tally.add_move(src);
                    }
                }
                (Place::Reg(dst), Source::Slot(_)) => tally.reloads += words(dst),
                (Place::Reg(dst), _) => tally.constants += words(dst),
                _ => tally.spills += u64::from(step.by.bits().div_ceil(32)),
            }
        }
        tally
    }

    /// A scalar that is spilled to a lane counts as a spill, as one that goes to memory does.
    pub fn of_mir(
        function: &mir::Function,
        facts: &Facts<Amdgpu>,
        reserved: &UnitSet<Amdgpu>,
    ) -> Self {
        let mut tally = Self::default();
        for inst in function.insts() {
            let reg = |at| facts.allocatable_reg(inst.reg(at).ok()?.physical_name()?, reserved);
            let named =
                inst.regs().filter(|(_, operand)| !operand.is_undef).filter_map(|(at, _)| reg(at));
            tally.used |= named.collect();
            match (inst.opcode.as_str(), reg(0), reg(1)) {
                ("COPY", Some(dst), Some(src)) if dst != src => tally.add_move(dst),
                ("SI_SPILL_S32_TO_VGPR", ..) => tally.spills += 1,
                ("SI_RESTORE_S32_FROM_VGPR", ..) => tally.reloads += 1,
                (opcode, Some(src), _)
                    if opcode.starts_with("SI_SPILL_") && opcode.ends_with("_SAVE") =>
                {
                    tally.spills += words(src);
                }
                (opcode, Some(dst), _) if opcode.starts_with("SI_SPILL_") => {
                    tally.reloads += words(dst)
                }
                (_, Some(dst), _) if constant_of(inst).is_some() => tally.constants += words(dst),
                _ => {}
            }
        }
        tally
    }

    /// How many members of `class` the code takes from the first on.
    fn taken(&self, class: Class) -> u32 {
        class
            .members()
            .iter()
            .rposition(|reg| self.used.overlaps(*reg))
            .map_or(0, |last| last as u32 + 1)
    }

    pub fn waves(&self, subtarget: Subtarget) -> Option<u32> {
        let [sgprs, vgprs, agprs] =
            [Class::SGPR_32, Class::VGPR_32, Class::AGPR_32].map(|class| self.taken(class));
        subtarget.occupancy(Usage::new(sgprs, vgprs, agprs))
    }
}

pub fn row(allocator: &'static str, tallies: &[(&String, Tally)], subtarget: Subtarget) -> Row {
    let sum = |figure: &dyn Fn(&Tally) -> u64| tallies.iter().map(|(_, tally)| figure(tally)).sum();
    let figures = vec![
        ("Vector moves", sum(&|tally| tally.vector_moves)),
        ("Scalar moves", sum(&|tally| tally.scalar_moves)),
        ("Constants", sum(&|tally| tally.constants)),
        ("Spills", sum(&|tally| tally.spills)),
        ("Reloads", sum(&|tally| tally.reloads)),
        ("VGPRs", sum(&|tally| tally.taken(Class::VGPR_32).into())),
        ("AGPRs", sum(&|tally| tally.taken(Class::AGPR_32).into())),
        ("SGPRs", sum(&|tally| tally.taken(Class::SGPR_32).into())),
        ("Waves", sum(&|tally| tally.waves(subtarget).unwrap_or(0).into())),
    ];
    let mut costs = Costs::new();
    for (name, Tally { vector_moves, scalar_moves, constants, spills, reloads, .. }) in tallies {
        let site = Site { function: name.to_string(), block: String::new() };
        *costs.entry(site).or_default() +=
            vector_moves + scalar_moves + constants + spills + reloads;
    }
    Row { allocator, figures, costs, times: Vec::new() }
}
