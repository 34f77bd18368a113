//! Where the parts of a spilled register go. A reload reads them back from the same places.

use super::{Amdgpu, Class, Generation, Kind, Reg, Subtarget};
use core::fmt;
use core::iter::FusedIterator;
use core::ops::Range;
use regdef::iter::Pieces;

impl Subtarget {
    /// Spreads a scalar register over lanes of `vgprs`, one `v_writelane_b32` for each channel.
    ///
    /// Lanes are counted through all of `vgprs`, and the spill takes those from `first_lane` on. So
    /// the next spill can start at `first_lane` plus the length of this one.
    ///
    /// # Errors
    ///
    /// If `reg` is not made of 32-bit scalar registers that `v_readlane_b32` can restore, if
    /// `vgprs` are not distinct 32-bit VGPRs, or if they have too few lanes.
    #[inline]
    pub fn spill_to_lanes(
        self,
        reg: Reg,
        vgprs: &[Reg],
        first_lane: u32,
    ) -> Result<LaneSpill<'_>, SpillError> {
        let channels = 0..reg.bits().div_ceil(32);
        let lanes = self.wave().lanes();
        let is_restorable = |word: Reg| {
            let is_source = word.encoding_in(self.mode()).is_some_and(|code| code >= 128);
            Class::SReg_32_XM0_XEXEC.contains(word) && !word.is_constant() && !is_source
        };
        if !channels.clone().all(|channel| reg.channel(channel).is_some_and(is_restorable)) {
            return Err(SpillError::NotScalar(reg));
        }
        self.check_exists(reg)?;
        for (at, &vgpr) in vgprs.iter().enumerate() {
            if !Class::VGPR_32.contains(vgpr) || vgprs[..at].contains(&vgpr) {
                return Err(SpillError::BadLaneRegister(vgpr));
            }
            self.check_exists(vgpr)?;
        }
        let needed = (u64::from(first_lane) + u64::from(channels.end)).div_ceil(lanes.into());
        if needed > vgprs.len() as u64 {
            return Err(SpillError::OutOfLanes { vgprs_needed: needed as usize });
        }
        Ok(LaneSpill { reg, vgprs, first_lane, lanes, channels })
    }

    /// The largest offset that the instructions of a [`ScratchSpill`] can hold.
    #[inline]
    pub fn max_scratch_offset(self) -> u32 {
        if self.generation() >= Generation::GFX12 { (1 << 23) - 1 } else { (1 << 12) - 1 }
    }

    /// The bytes of a lane's largest frame. A wave asks for its scratch memory as a count of
    /// blocks, in a field of fixed width.
    #[inline]
    fn frame_limit(self) -> u32 {
        let wave_bytes = match self.generation() {
            Generation::GFX12 | Generation::GFX1250 => 256 * ((1 << 18) - 1),
            Generation::GFX11 => 256 * ((1 << 15) - 1),
            _ => 1024 * ((1 << 13) - 1),
        };
        wave_bytes / self.wave().lanes()
    }

    /// Plans the stores of a vector register to the slot at `offset`, in bytes of a lane's frame.
    ///
    /// `buffer_*` instructions store one channel each, and `scratch_*` instructions up to four.
    /// [`moves`](super::moves) has the instructions themselves, for any register.
    ///
    /// # Errors
    ///
    /// If `reg` is not made of 32-bit vector registers that this subtarget can store, or if the
    /// slot is not at a multiple of four or ends beyond the largest frame that a lane can have.
    #[inline]
    pub fn spill_to_scratch(self, reg: Reg, offset: u32) -> Result<ScratchSpill, SpillError> {
        let kind = reg.kind().filter(|_| reg.is(Kind::Vector)).ok_or(SpillError::NotVector(reg))?;
        self.check_exists(reg)?;
        if kind == Kind::Agpr && self.generation() == Generation::GFX908 {
            return Err(SpillError::NeedsVgpr(reg));
        }
        if !offset.is_multiple_of(4) {
            return Err(SpillError::MisalignedOffset(offset));
        }
        let classes = [32, 64, 96, 128].map(|bits| self.class(kind, bits).unwrap_or(Class::AV_32));
        // A buffer interleaves the lanes word by word, so its base counts the bytes of all lanes.
        let (classes, scale) = match self.has_architected_scratch() {
            true => (&classes[..], 1),
            false => (&classes[..1], self.wave().lanes()),
        };
        let pieces = regdef::split(reg, classes).map_err(|_| SpillError::NotVector(reg))?;
        let end = offset.checked_add(pieces.slot_bytes());
        let end = end.filter(|end| end.checked_mul(scale).is_some());
        if end.ok_or(SpillError::OffsetTooLarge(offset))? > self.frame_limit() {
            return Err(SpillError::BeyondFrame { offset, limit: self.frame_limit() });
        }
        let last = pieces.clone().next_back().map_or(0, |piece| piece.offset);
        Ok(if offset + last <= self.max_scratch_offset() {
            ScratchSpill { pieces, offset, base_increment: None }
        } else {
            ScratchSpill { pieces, offset: 0, base_increment: Some(offset * scale) }
        })
    }

    /// An odd tuple counts too, since a spill names only its parts.
    #[inline]
    fn check_exists(self, reg: Reg) -> Result<(), SpillError> {
        let exists = reg.encoding_in(self.mode()).is_some()
            && self.hardware_index(reg.channel(0).unwrap_or(reg)).is_some();
        if exists { Ok(()) } else { Err(SpillError::NoSuchRegister(reg)) }
    }
}

/// One channel of a spilled scalar register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct LaneSlot {
    /// The channel.
    pub sgpr: Reg,
    /// The VGPR that keeps it.
    pub vgpr: Reg,
    /// The lane of that VGPR.
    pub lane: u32,
}

/// The slots of [`Subtarget::spill_to_lanes`], the lowest channel first.
#[derive(Clone, Debug)]
#[must_use]
pub struct LaneSpill<'a> {
    reg: Reg,
    vgprs: &'a [Reg],
    first_lane: u32,
    lanes: u32,
    channels: Range<u32>,
}

impl Iterator for LaneSpill<'_> {
    type Item = LaneSlot;

    #[inline]
    fn next(&mut self) -> Option<LaneSlot> {
        let channel = self.channels.next()?;
        let lane = self.first_lane + channel;
        let vgpr = self.vgprs[(lane / self.lanes) as usize];
        Some(LaneSlot { sgpr: self.reg.channel(channel)?, vgpr, lane: lane % self.lanes })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.channels.size_hint()
    }
}

impl ExactSizeIterator for LaneSpill<'_> {}
impl FusedIterator for LaneSpill<'_> {}

/// One store of a spilled vector register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ScratchSlot {
    /// The register to store.
    pub reg: Reg,
    /// The instruction's offset field.
    pub offset: u32,
}

/// The stores of [`Subtarget::spill_to_scratch`], the lowest first.
#[derive(Clone, Debug)]
#[must_use]
pub struct ScratchSpill {
    pieces: Pieces<Amdgpu>,
    offset: u32,
    base_increment: Option<u32>,
}

impl ScratchSpill {
    /// `None` if every offset fits its field. Otherwise the stores need a base of their own: an
    /// SGPR that holds the frame's base plus this. Their offsets then count from there.
    #[inline]
    pub const fn base_increment(&self) -> Option<u32> {
        self.base_increment
    }
}

impl Iterator for ScratchSpill {
    type Item = ScratchSlot;

    #[inline]
    fn next(&mut self) -> Option<ScratchSlot> {
        let piece = self.pieces.next()?;
        Some(ScratchSlot { reg: piece.reg, offset: self.offset + piece.offset })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.pieces.size_hint()
    }
}

impl ExactSizeIterator for ScratchSpill {}
impl FusedIterator for ScratchSpill {}

/// Why a register cannot be spilled as asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpillError {
    /// It is not made of 32-bit scalar registers, or it is `exec`, `m0` or read-only.
    NotScalar(Reg),
    /// It is not made of 32-bit vector registers.
    NotVector(Reg),
    /// The subtarget lacks it.
    NoSuchRegister(Reg),
    /// It is made of AGPRs, which GFX908 cannot store.
    NeedsVgpr(Reg),
    /// A register offered for its lanes is no 32-bit VGPR, or is offered twice.
    BadLaneRegister(Reg),
    /// The VGPRs on offer have too few lanes.
    OutOfLanes {
        /// How many would do, those on offer included.
        vgprs_needed: usize,
    },
    /// This offset is not a multiple of four.
    MisalignedOffset(u32),
    /// The slot at this offset ends beyond what 32 bits can address.
    OffsetTooLarge(u32),
    /// The slot ends beyond the largest frame that the subtarget can give a lane.
    BeyondFrame {
        /// Where the slot starts.
        offset: u32,
        /// The bytes of that frame.
        limit: u32,
    },
}

impl fmt::Display for SpillError {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotScalar(reg) => {
                write!(f, "`{reg}` cannot be restored from lanes: copy it to SGPRs first")
            }
            Self::NotVector(reg) => {
                write!(f, "`{reg}` cannot go to scratch: it is not made of 32-bit vector registers")
            }
            Self::NoSuchRegister(reg) => write!(f, "this processor has no `{reg}`"),
            Self::NeedsVgpr(reg) => {
                write!(f, "this processor cannot store `{reg}`: copy it to VGPRs first")
            }
            Self::BadLaneRegister(reg) => {
                write!(f, "`{reg}` cannot lend its lanes: give 32-bit VGPRs, each only once")
            }
            Self::OutOfLanes { vgprs_needed } => {
                write!(f, "too few lanes: this spill needs {vgprs_needed} VGPRs in all")
            }
            Self::MisalignedOffset(offset) => {
                write!(f, "a slot must be at a multiple of four bytes, not at {offset}")
            }
            Self::OffsetTooLarge(offset) => {
                write!(f, "the slot at offset {offset} ends beyond what 32 bits can address")
            }
            Self::BeyondFrame { offset, limit } => {
                write!(f, "the slot at offset {offset} ends beyond a frame's limit, {limit} bytes")
            }
        }
    }
}

impl core::error::Error for SpillError {}
