//! What depends on the size of a wave. A lane mask has a bit for each lane.

use super::{Class, Reg, Wave};

impl Wave {
    /// The number of lanes.
    #[inline]
    pub const fn lanes(self) -> u32 {
        match self {
            Self::W32 => 32,
            Self::W64 => 64,
        }
    }

    /// The class of a lane mask, `exec` included.
    #[inline]
    pub const fn lane_mask_class(self) -> Class {
        match self {
            Self::W32 => Class::SReg_32,
            Self::W64 => Class::SReg_64,
        }
    }

    /// The class of a lane mask that a comparison or a carry writes: never `exec` or `m0`.
    #[inline]
    pub const fn condition_class(self) -> Class {
        match self {
            Self::W32 => Class::SReg_32_XM0_XEXEC,
            Self::W64 => Class::SReg_64_XEXEC,
        }
    }

    /// The lane mask that comparisons write unless they name another.
    #[inline]
    pub const fn vcc(self) -> Reg {
        match self {
            Self::W32 => Reg::VCC_LO,
            Self::W64 => Reg::VCC,
        }
    }

    /// The mask of the lanes that are running.
    #[inline]
    pub const fn exec(self) -> Reg {
        match self {
            Self::W32 => Reg::EXEC_LO,
            Self::W64 => Reg::EXEC,
        }
    }
}
