//! What a split or a copy should make as small as it can.

use regdef::Step;
use regdef::prelude::*;

/// Bits that a narrow class handles weigh more than any number of pieces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    narrow_bits: u32,
    pieces: usize,
}

impl Cost {
    /// That of handling `reg` with an instruction that takes `bits` bits.
    pub fn of(reg: impl Register, bits: u32) -> Self {
        Self { narrow_bits: if bits < reg.bits() { reg.bits() } else { 0 }, pieces: 1 }
    }

    pub fn of_step<F: RegisterFile>(step: &Step<F>) -> Self {
        match *step {
            Step::Move { dst, by, .. } => Self::of(dst, by.dst.bits().min(by.src.bits())),
            Step::Swap { a, class, .. } => Self::of(a, class.bits()),
        }
    }

    pub fn moves_all_bits(self) -> bool {
        self.narrow_bits == 0
    }
}

impl std::ops::Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            narrow_bits: self.narrow_bits + other.narrow_bits,
            pieces: self.pieces + other.pieces,
        }
    }
}

impl std::iter::Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), |sum, cost| sum + cost)
    }
}
