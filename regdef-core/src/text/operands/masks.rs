//! Register lists as an instruction holds them: a bit for each encoding.

use super::Syntax;
use crate::{RegSet, Register, RegisterClass, RegisterFile};
use core::fmt;

/// Why a register list has no mask, or a mask no list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MaskError<F: RegisterFile> {
    /// No bit stands for the register: it is no member that the mode has, or has no encoding below
    /// 128, or an earlier member has the same.
    NoBit {
        /// The register.
        reg: F::Reg,
        /// The class.
        class: F::Class,
    },
    /// No member that the mode has is encoded as this bit.
    NoRegister {
        /// The position of the bit.
        bit: u32,
        /// The class.
        class: F::Class,
    },
}

impl<C: RegisterClass> Syntax<C> {
    /// The mask that has a bit at the encoding of each of `regs`.
    ///
    /// # Errors
    ///
    /// If [`mask_to_list`](Self::mask_to_list) would not give one of them back.
    pub fn list_to_mask(self, regs: &RegSet<C::File>) -> Result<u128, MaskError<C::File>> {
        regs.iter().try_fold(0, |mask, reg| {
            let encoding = reg.encoding_in(self.mode).filter(|it| self.encoded(*it) == Some(reg));
            let bit = encoding.and_then(|encoding| 1u128.checked_shl(encoding));
            Ok(mask | bit.ok_or(MaskError::NoBit { reg, class: self.class })?)
        })
    }

    /// The members that are encoded as the bits of `mask`.
    ///
    /// # Errors
    ///
    /// If the mode has none for some bit.
    pub fn mask_to_list(self, mask: u128) -> Result<RegSet<C::File>, MaskError<C::File>> {
        let bits = (0..u128::BITS).filter(|bit| mask >> bit & 1 != 0);
        bits.map(|bit| self.encoded(bit).ok_or(MaskError::NoRegister { bit, class: self.class }))
            .collect()
    }

    fn encoded(self, encoding: u32) -> Option<super::RegOf<C>> {
        self.class.by_encoding_in(encoding, self.mode)
    }
}

impl<F: RegisterFile> fmt::Display for MaskError<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoBit { reg, class } => {
                write!(f, "a mask of class {class:?} has no bit for `{reg}`")
            }
            Self::NoRegister { bit, class } => {
                write!(f, "bit {bit} of the mask is no register of class {class:?}")
            }
        }
    }
}

impl<F: RegisterFile> core::error::Error for MaskError<F> {}
