//! How AMDGPU's steps are written in machine IR.

use crate::llvm::facts::name_of;
use crate::llvm::mir::{Function, Operand, RegOperand};
use crate::llvm::rewrite::{Spelling, Writable};
use regdef::moves::{Instruction, Side};
use regdef_alloc::Allocation;
use regdef_targets::amdgpu::{Amdgpu, Class, Kind};

impl Writable for Amdgpu {
    const JUMP: &str = "S_BRANCH";
    const LIVE_IN_CLASSES: &[Class] =
        &[Class::VGPR_32, Class::VGPR_16, Class::AGPR_32, Class::SReg_32];
    const STACK_ALIGN: u32 = 4;
    const SLOT_SUFFIX: &str = ", addrspace 5";

    fn spelling(by: &Instruction<Self>) -> Option<Spelling> {
        let text = match (by.mnemonic(), by.dst(), by.src()) {
            ("v_writelane_b32", ..) => "{dst} = V_WRITELANE_B32 {src}, {lane}, {dst}".into(),
            ("v_readlane_b32", ..) => "{dst} = V_READLANE_B32 {src}, {lane}".into(),
            ("v_readfirstlane_b32", ..) => {
                "{dst} = V_READFIRSTLANE_B32 {src}, implicit $exec".into()
            }
            ("v_swap_b32", ..) => "{dst}, {src} = V_SWAP_B32 {src}, {dst}, implicit $exec".into(),
            ("s_mov_b32", _, Side::Constant) => "{dst} = S_MOV_B32 {constant}".into(),
            ("v_mov_b32", _, Side::Constant) => {
                "{dst} = V_MOV_B32_e32 {constant}, implicit $exec".into()
            }
            ("v_mov_b16", _, Side::Constant) => {
                "{dst} = V_MOV_B16_t16_e64 0, {constant}, 0, implicit $exec".into()
            }
            (_, Side::Reg(_), Side::Reg(_)) => "{dst} = COPY {src}".into(),
            (_, Side::Reg(class), Side::Slot) => {
                format!("{} = {}_RESTORE {SLOT}", operand("dst", by), spill(class, by))
            }
            (_, Side::Slot, Side::Reg(class)) => {
                format!("{}_SAVE {}, {SLOT}", spill(class, by), operand("src", by))
            }
            _ => return None,
        };
        Some(Spelling { text, scale: 1 })
    }
}

const SLOT: &str = "{slot}, $sgpr32, {offset}, implicit $exec";

fn spill(class: Class, by: &Instruction<Amdgpu>) -> String {
    let kind = [(Kind::Vgpr, "V"), (Kind::Agpr, "A")].into_iter().find(|(kind, _)| class.is(*kind));
    format!("SI_SPILL_{}{}", kind.map_or("AV", |(_, letter)| letter), by.bits())
}

/// An access to a half names the low one.
fn operand(side: &str, by: &Instruction<Amdgpu>) -> String {
    format!("{{{side}{}}}", if by.bits() == 16 { ".0" } else { "" })
}

/// Tells LLVM's later passes what its own allocator would have, and adds what its parser misses.
pub fn finish(function: &mut Function, allocation: &Allocation<Amdgpu>) {
    let mut info = function.header.get("machineFunctionInfo").to_string();
    if !allocation.stack().is_empty() {
        info = info.replace("hasSpilledVGPRs: false", "hasSpilledVGPRs: true");
    }
    let lanes = Vec::from_iter(
        allocation.lane_registers().iter().map(|lanes| format!("'${}'", name_of(lanes.reg))),
    );
    if !lanes.is_empty() {
        info += &format!("  wwmReservedRegs: [{}]\n", lanes.join(", "));
    }
    function.header.set("machineFunctionInfo", info);
    let is_lanes = |reg: &&mut RegOperand| {
        reg.physical_name().is_some_and(|name| lanes.contains(&format!("'${name}'")))
    };
    function
        .insts_mut()
        .flat_map(|inst| inst.regs_mut())
        .filter(is_lanes)
        .for_each(|reg| reg.is_renamable = false);
    // With waves of 32, LLVM prints only `$vcc_lo` where it then wants `$vcc`.
    for inst in function.insts_mut() {
        let low = inst
            .regs()
            .map(|(_, reg)| reg)
            .filter(|reg| reg.is_implicit && reg.physical_name() == Some("vcc_lo"));
        let whole =
            |low: &RegOperand| RegOperand { name: RegOperand::physical("vcc").name, ..low.clone() };
        let wholes = Vec::from_iter(low.map(whole).map(Operand::Reg));
        inst.operands.extend(wholes);
    }
}
