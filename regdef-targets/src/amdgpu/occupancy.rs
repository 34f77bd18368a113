//! Occupancy is how many waves a SIMD can hold. They share its registers, so the fewer that a
//! kernel uses, the more waves there are to hide the latency of memory.

use super::{Amdgpu, Class, Function, Generation, Kind, Reg, Subtarget, Wave};
use regdef::UnitSet;

/// The registers that a kernel uses. Collect one from them, or give the counts to [`Usage::new`].
///
/// Each count is one more than the highest number in use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Usage {
    /// The numbered SGPRs.
    pub sgprs: u32,
    /// The VGPRs.
    pub vgprs: u32,
    /// The AGPRs.
    pub agprs: u32,
    /// Whether `vcc` is used. Before GFX10, it takes SGPRs.
    pub vcc: bool,
    /// Whether `flat_scratch` is used. Before GFX10, it takes SGPRs.
    pub flat_scratch: bool,
}

impl Usage {
    /// So many registers of each kind, and neither `vcc` nor `flat_scratch`.
    #[inline]
    pub const fn new(sgprs: u32, vgprs: u32, agprs: u32) -> Self {
        Self { sgprs, vgprs, agprs, vcc: false, flat_scratch: false }
    }
}

impl Extend<Reg> for Usage {
    #[inline]
    fn extend<I: IntoIterator<Item = Reg>>(&mut self, regs: I) {
        for reg in regs {
            self.vcc |= reg.overlaps(Reg::VCC);
            self.flat_scratch |= reg.overlaps(Reg::FLAT_SCR);
            let (count, numbered) = match reg.kind() {
                Some(Kind::Vgpr) => (&mut self.vgprs, Class::VGPR_32),
                Some(Kind::Agpr) => (&mut self.agprs, Class::AGPR_32),
                _ => (&mut self.sgprs, Class::SGPR_32),
            };
            let last = reg.whole_of_half().or(reg.channel(reg.bits().div_ceil(32) - 1));
            if let Some(number) = last.and_then(|last| numbered.position(last)) {
                *count = (*count).max(number as u32 + 1);
            }
        }
    }
}

/// The registers that have any of this storage, such as what an allocation has `used`.
impl From<&UnitSet<Amdgpu>> for Usage {
    #[inline]
    fn from(used: &UnitSet<Amdgpu>) -> Self {
        Reg::all().iter().copied().filter(|reg| reg.bits() == 32 && used.overlaps(*reg)).collect()
    }
}

impl FromIterator<Reg> for Usage {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Reg>>(regs: I) -> Self {
        let mut usage = Self::default();
        usage.extend(regs);
        usage
    }
}

/// How many registers of each kind a function may use, from number 0 up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Budget {
    /// The numbered SGPRs. There is room for `vcc` and the like besides.
    pub sgprs: u32,
    /// The VGPRs.
    pub vgprs: u32,
    /// The AGPRs.
    pub agprs: u32,
}

/// What every wave has on a chip with the SGPR initialisation bug, `vcc` and the like included.
const FIXED_SGPRS: u32 = 96;
/// What a trap handler takes from each wave, before GFX10.
const TRAP_SGPRS: u32 = 16;
const AGPRS: u32 = Class::AGPR_32.members().len() as u32;

/// The registers of one kind in a SIMD, and the size of the blocks in which a wave gets them.
struct Pool {
    total: u32,
    block: u32,
}

impl Pool {
    /// What each of so many waves can have, if `taken` of its registers go elsewhere.
    #[inline]
    fn share(&self, waves: u32, taken: u32) -> u32 {
        (self.total / waves - taken) / self.block * self.block
    }
}

impl Subtarget {
    /// The highest occupancy that any kernel reaches.
    #[inline]
    pub fn max_waves(self) -> u32 {
        match self.generation() {
            Generation::GFX90A => 8,
            _ if self.has_sgpr_init_bug() => self.waves_for_sgprs(FIXED_SGPRS),
            generation if generation < Generation::GFX10 => 10,
            _ if self.is_rdna1() => 20,
            _ => 16,
        }
    }

    /// The occupancy that `usage` allows, or `None` if one wave cannot have that many registers.
    ///
    /// Local memory and the size of a work-group can lower it further.
    #[inline]
    pub fn occupancy(self, usage: Usage) -> Option<u32> {
        let hidden = self.hidden_sgprs(usage.vcc, usage.flat_scratch);
        let agprs = if self.has_agprs() { AGPRS } else { 0 };
        if usage.sgprs > self.numbered_sgprs(hidden)
            || usage.vgprs > self.numbered_vgprs()
            || usage.agprs > agprs
        {
            return None;
        }
        let vector = match self.generation() {
            // AGPRs follow the VGPRs in one file, from a multiple of four.
            Generation::GFX90A => usage.vgprs.next_multiple_of(4) + usage.agprs,
            _ => usage.vgprs.max(usage.agprs),
        };
        let Pool { total, block } = self.vector_pool();
        let by_vector = total / vector.max(1).next_multiple_of(block);
        Some(self.max_waves().min(by_vector).min(self.waves_for_sgprs(usage.sgprs + hidden)))
    }

    /// The registers that `function` may use and still reach its occupancy. It is `None` if that
    /// is 0 or above [`max_waves`](Self::max_waves).
    #[inline]
    pub fn budget(self, function: Function) -> Option<Budget> {
        let waves = Some(function.waves).filter(|waves| (1..=self.max_waves()).contains(waves))?;
        let has_flat_scratch = function.uses_flat_scratch && self.generation() > Generation::GFX6;
        let hidden = self.hidden_sgprs(true, has_flat_scratch);
        let mut sgprs = self.numbered_sgprs(hidden);
        if let Some(pool) = self.scalar_pool() {
            let share = pool.share(waves, if self.has_trap_handler { TRAP_SGPRS } else { 0 });
            sgprs = sgprs.min(if self.has_sgpr_init_bug() { share } else { share - hidden });
        }

        let vector = self.vector_pool().share(waves, 0);
        let vgprs = match self.generation() {
            Generation::GFX90A if function.uses_agprs => vector / 2,
            _ => vector.min(self.numbered_vgprs()),
        };
        let agprs = match self.generation() {
            Generation::GFX908 => vgprs,
            Generation::GFX90A => vector - vgprs,
            _ => 0,
        };
        Some(Budget { sgprs, vgprs, agprs })
    }

    /// The SGPRs above the numbered ones that hold `vcc`, then `xnack_mask`, then `flat_scratch`.
    /// A wave that has one has those before it too.
    #[inline]
    fn hidden_sgprs(self, vcc: bool, flat_scratch: bool) -> u32 {
        match self.generation() {
            Generation::GFX6 | Generation::GFX7 if flat_scratch => 4,
            generation if generation >= Generation::GFX10 => 0,
            _ if flat_scratch || self.has_architected_scratch() => 6,
            _ if self.uses_xnack => 4,
            _ if vcc => 2,
            _ => 0,
        }
    }

    /// The most numbered SGPRs that a wave can have beside `hidden` others.
    #[inline]
    fn numbered_sgprs(self, hidden: u32) -> u32 {
        match self.generation() {
            Generation::GFX6 | Generation::GFX7 => 104 - hidden,
            _ if self.has_sgpr_init_bug() => FIXED_SGPRS - hidden,
            generation if generation < Generation::GFX10 => 102,
            _ => 106,
        }
    }

    #[inline]
    fn numbered_vgprs(self) -> u32 {
        if self.generation() == Generation::GFX1250 { 1024 } else { 256 }
    }

    /// From GFX10 on, each wave has all its SGPRs, however many waves there are.
    #[inline]
    fn scalar_pool(self) -> Option<Pool> {
        match self.generation() {
            Generation::GFX6 | Generation::GFX7 => Some(Pool { total: 512, block: 8 }),
            generation if generation < Generation::GFX10 => Some(Pool { total: 800, block: 16 }),
            _ => None,
        }
    }

    /// As LLVM reports it, this leaves out the trap handler, and from GFX8 on the size of a block.
    #[inline]
    fn waves_for_sgprs(self, sgprs: u32) -> u32 {
        let Some(Pool { total, block }) = self.scalar_pool() else { return u32::MAX };
        if self.generation() < Generation::GFX8 {
            (total / sgprs.max(1).next_multiple_of(block)).max(5)
        } else {
            total / sgprs.max(1)
        }
    }

    #[inline]
    fn vector_pool(self) -> Pool {
        let (total, block) = match self.generation() {
            Generation::GFX90A => (512, 8),
            generation if generation < Generation::GFX10 => (256, 4),
            _ if self.is_rdna1() => (512, 4),
            _ if self.has_more_vgprs() => (768, 12),
            _ => (512, 8),
        };
        // A register of 32 lanes takes half the room.
        let scale = Wave::W64.lanes() / self.wave().lanes();
        Pool { total: total * scale, block: block * scale }
    }
}
