//! Does to instructions what `llc` does only once it has left SSA form, so that regdef and greedy meet
//! the same ones. Above all, it turns the pseudo-instructions for divergent control into real ones.

use crate::llvm::mir::{Block, Function, Instruction, Label, Operand, RegOperand};
use anyhow::{Context, Result};
use regdef_targets::amdgpu::Wave;

struct Lowering<'a> {
    function: &'a mut Function,
    wave: Wave,
}

pub fn lower(function: &mut Function, wave: Wave) -> Result<()> {
    let mut blocks = std::mem::take(&mut function.blocks);
    let mut lowering = Lowering { function, wave };
    for block in &mut blocks {
        for mut inst in std::mem::take(&mut block.insts) {
            // LLVM cannot parse these again.
            inst.operands.retain(
                |operand| !matches!(operand, Operand::Other(text) if text.starts_with("mmra ")),
            );
            untie(&mut inst);
            lowering.add(inst, block)?;
        }
    }
    function.blocks = blocks;
    Ok(())
}

/// Gives a multiply-add its form with three addresses, if the addend lives on.
fn untie(inst: &mut Instruction) {
    const ADDEND: usize = 6;
    let untied = match inst.opcode.as_str() {
        "V_FMAC_F32_e64" => "V_FMA_F32_e64",
        "V_FMAC_F64_e64" => "V_FMA_F64_e64",
        "V_MAC_F32_e64" => "V_MAD_F32_e64",
        _ => return,
    };
    if inst.reg(ADDEND).is_ok_and(|addend| !addend.is_last) {
        inst.opcode = untied.into();
    }
}

/// The successor of `block` whose lanes wait, if its branch diverges.
pub fn waiting_successor(block: &Block) -> Option<Label> {
    let branch = block.insts.iter().find(|inst| inst.opcode.starts_with("S_CBRANCH_EXEC"))?;
    let is_skip = branch.opcode == "S_CBRANCH_EXECZ";
    let mut successors = block.successors.iter().map(|(to, _)| *to);
    successors.find(|to| branch.operands.contains(&Operand::Block(*to)) == is_skip)
}

impl Lowering<'_> {
    fn add(&mut self, inst: Instruction, block: &mut Block) -> Result<()> {
        // In these, `{0}` is an operand, `{new}` a new register, and `{bits}` the size of a mask.
        let (restore, rest): (_, &[_]) = match inst.opcode.as_str() {
            "SI_IF" => (
                None,
                &[
                    "{new} = S_AND_B{bits} {exec}, {1}, {scc}",
                    "{0} = S_XOR_B{bits} {new}, {exec}, {scc}",
                    "{exec} = S_MOV_B{bits}_term {new}",
                    "S_CBRANCH_EXECZ {2}, implicit $exec",
                ],
            ),
            "SI_ELSE" => (
                Some(
                    "{new} = S_OR_SAVEEXEC_B{bits} {1}, implicit-def $exec, {scc}, implicit $exec",
                ),
                &[
                    "{0} = S_AND_B{bits} {exec}, {new}, {scc}",
                    "{exec} = S_XOR_B{bits}_term {exec}, {0}, {scc}",
                    "S_CBRANCH_EXECZ {2}, implicit $exec",
                ],
            ),
            "SI_IF_BREAK" => (
                None,
                &[
                    "{new} = S_AND_B{bits} {exec}, {1}, {scc}",
                    "{0} = S_OR_B{bits} {new}, {2}, {scc}",
                ],
            ),
            "SI_LOOP" => (
                None,
                &[
                    "{exec} = S_ANDN2_B{bits}_term {exec}, {0}, {scc}",
                    "S_CBRANCH_EXECNZ {1}, implicit $exec",
                ],
            ),
            "SI_END_CF" => (Some("{exec} = S_OR_B{bits} {exec}, {0}, {scc}"), &[]),
            _ => {
                block.insts.push(inst);
                return Ok(());
            }
        };
        let new = self.function.header.add_register(if self.wave == Wave::W64 {
            "sreg_64_xexec"
        } else {
            "sreg_32_xm0_xexec"
        })?;
        let spell = |template: &str| {
            let mut text = template
                .replace("{new}", &format!("%{}", new.0))
                .replace("{scc}", "implicit-def dead $scc");
            text = text
                .replace("{bits}", &self.wave.lanes().to_string())
                .replace("{exec}", &format!("${}", self.wave.exec()));
            for (at, operand) in inst.operands.iter().enumerate() {
                text = text.replace(&format!("{{{at}}}"), &name(operand));
            }
            Instruction::parse(&text).with_context(|| format!("cannot lower `{inst}`"))
        };
        if let Some(restore) = restore.map(spell).transpose()? {
            // The lanes come back at the start of the block, or as soon as their mask is there.
            let defines_input = |other: &Instruction| {
                other.regs().any(|(_, def)| {
                    def.is_def
                        && def.vreg().is_some()
                        && restore.regs().any(|(_, used)| used.name == def.name)
                })
            };
            let last = block.insts.iter().rposition(|other| {
                other.opcode == "PHI" || writes_exec(other) || defines_input(other)
            });
            block.insts.insert(last.map_or(0, |at| at + 1), restore);
        }
        for template in rest {
            block.insts.push(spell(template)?);
        }
        Ok(())
    }
}

pub fn writes_exec(inst: &Instruction) -> bool {
    inst.regs().any(|(_, reg)| {
        reg.is_def && reg.physical_name().is_some_and(|name| name.starts_with("exec"))
    })
}

/// An operand without its flags.
fn name(operand: &Operand) -> String {
    match operand {
        Operand::Reg(reg) => {
            let bare = RegOperand {
                name: reg.name.clone(),
                part: reg.part.clone(),
                ..RegOperand::physical("")
            };
            bare.to_string()
        }
        Operand::Block(label) => label.to_string(),
        Operand::Other(text) => text.clone(),
    }
}
