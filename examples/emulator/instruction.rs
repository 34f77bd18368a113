//! The fields of an instruction, by their names in the RISC-V manual.

use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Instruction(pub u32);

impl Instruction {
    pub fn opcode(self) -> u32 {
        self.bits(0..7)
    }

    pub fn rd(self) -> u32 {
        self.bits(7..12)
    }

    pub fn funct3(self) -> u32 {
        self.bits(12..15)
    }

    pub fn rs1(self) -> u32 {
        self.bits(15..20)
    }

    pub fn rs2(self) -> u32 {
        self.bits(20..25)
    }

    pub fn funct7(self) -> u32 {
        self.bits(25..32)
    }

    // The immediate of each format, with its sign extended.

    pub fn i_immediate(self) -> u32 {
        self.sign() << 11 | self.bits(20..31)
    }

    pub fn s_immediate(self) -> u32 {
        self.sign() << 11 | self.bits(25..31) << 5 | self.bits(7..12)
    }

    pub fn b_immediate(self) -> u32 {
        self.sign() << 12 | self.bits(7..8) << 11 | self.bits(25..31) << 5 | self.bits(8..12) << 1
    }

    pub fn u_immediate(self) -> u32 {
        self.bits(12..32) << 12
    }

    pub fn j_immediate(self) -> u32 {
        let high = self.sign() << 20 | self.bits(12..20) << 12;
        high | self.bits(20..21) << 11 | self.bits(21..31) << 1
    }

    /// Bit 31, in every position.
    fn sign(self) -> u32 {
        (self.0 as i32 >> 31) as u32
    }

    fn bits(self, range: Range<u32>) -> u32 {
        self.0 >> range.start & ((1 << range.len()) - 1)
    }
}
