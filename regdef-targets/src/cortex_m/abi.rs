//! The conventions of [`arm::abi`](crate::arm::abi), for this file.

use super::{CortexM, Reg};
use crate::arm;
use regdef::calls::{Convention, carry};

/// The base standard, which passes floats and vectors in core registers.
pub const AAPCS: Convention<CortexM> = carry!(arm::abi::AAPCS, Reg);

/// The hard-float variant.
pub const AAPCS_VFP: Convention<CortexM> = carry!(arm::abi::AAPCS_VFP, Reg);
