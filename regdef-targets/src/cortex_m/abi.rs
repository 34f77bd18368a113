//! The conventions of [`arm::abi`], for this file.

use super::{CortexM, Reg};
use crate::arm;
use regdef::calls::Convention;
use regdef::carry_convention;

/// The base standard, which passes floats and vectors in core registers.
pub const AAPCS: Convention<CortexM> = carry_convention!(arm::abi::AAPCS, Reg);

/// The hard-float variant.
pub const AAPCS_VFP: Convention<CortexM> = carry_convention!(arm::abi::AAPCS_VFP, Reg);
