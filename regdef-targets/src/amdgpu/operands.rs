//! What an instruction holds to name a register.

use super::{Kind, Reg, Subtarget};

/// How a source operand names a register.
///
/// Its nine bits do not always say it all. The rest goes in other bits of the instruction, or in
/// the wave's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SourceOperand {
    /// The 9-bit field: below 256 for a scalar register, and 256 and up for a vector one.
    pub field: u32,
    /// Whether the register is an AGPR, which the opcode or an `acc` bit must say.
    pub is_agpr: bool,
    /// Whether the register is a high half, which an `op_sel` bit must say.
    pub is_high_half: bool,
    /// Which 256 VGPRs the field counts in. `s_set_vgpr_msb` must have chosen any but 0.
    pub vgpr_msb: u32,
}

impl Subtarget {
    /// The number of the register, or of a tuple's first, among those of its kind: 5 for `s5`,
    /// `v5`, `a5` and `v[5:6]`, and 106 for `vcc`. A field that takes only one kind holds this.
    ///
    /// It is the register's encoding in [`mode`](Self::mode), but `None` also where only this chip
    /// lacks the register, and for a tuple that is not aligned as it needs.
    #[inline]
    pub fn hardware_index(self, reg: Reg) -> Option<u32> {
        let is_lacking = !self.supports_xnack() && reg.overlaps(Reg::XNACK_MASK);
        let is_misaligned = self.needs_even_alignment() && !reg.is_even_aligned();
        reg.encoding_in(self.mode()).filter(|_| !is_lacking && !is_misaligned)
    }

    /// How a source operand, which takes any kind, names `reg`. It is `None` where the
    /// [`hardware_index`](Self::hardware_index) is.
    #[inline]
    pub fn source_operand(self, reg: Reg) -> Option<SourceOperand> {
        let index = self.hardware_index(reg)?;
        Some(SourceOperand {
            field: if reg.is(Kind::Vector) { 256 + index % 256 } else { index },
            is_agpr: reg.is(Kind::Agpr),
            is_high_half: reg.is_high_half(),
            vgpr_msb: index / 256,
        })
    }
}
