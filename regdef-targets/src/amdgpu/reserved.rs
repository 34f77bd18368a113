//! The registers that an allocator must leave alone.

use super::{Amdgpu, Budget, Class, Generation, Reg, Set, Subtarget};
use core::ops::Deref;
use regdef::{RegSet, UnitSet};

/// What decides a function's [`Budget`] and its reserved registers.
///
/// Start from [`Function::kernel`] or [`Function::callable`], and set the other fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Function {
    /// Whether the hardware launches it. If not, other functions call it.
    pub is_kernel: bool,
    /// The occupancy that it must allow.
    pub waves: u32,
    /// Whether it sets up `flat_scratch`.
    pub uses_flat_scratch: bool,
    /// Whether it needs AGPRs. Where they share a file with VGPRs, each kind then gets half.
    pub uses_agprs: bool,
    /// Whether it has a frame pointer.
    pub has_frame_pointer: bool,
    /// Whether a kernel keeps its wave's offset into scratch memory in a register. If not, it adds
    /// the offset to the descriptor's base on entry, as LLVM does.
    pub keeps_wave_offset: bool,
}

impl Function {
    /// A kernel that must allow `waves` waves, and needs nothing else.
    #[inline]
    pub const fn kernel(waves: u32) -> Self {
        Self {
            is_kernel: true,
            waves,
            uses_flat_scratch: false,
            uses_agprs: false,
            has_frame_pointer: false,
            keeps_wave_offset: false,
        }
    }

    /// A function that others call, with a frame pointer, that must allow `waves` waves.
    #[inline]
    pub const fn callable(waves: u32) -> Self {
        Self { is_kernel: false, has_frame_pointer: true, ..Self::kernel(waves) }
    }
}

/// The registers that have one job throughout a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct FixedRegisters {
    /// The stack pointer.
    pub stack_pointer: Reg,
    /// The frame pointer, if the function has one.
    pub frame_pointer: Option<Reg>,
    /// The four SGPRs that describe scratch memory, unless the hardware sets that up. A kernel has
    /// them at the top of its budget, and a callable function in `s[0:3]`.
    pub scratch_descriptor: Option<Reg>,
    /// The wave's offset into scratch memory, if a kernel with a descriptor keeps it.
    pub scratch_wave_offset: Option<Reg>,
    /// The VGPR that a copy between AGPRs goes through, on GFX908.
    pub agpr_copy: Option<Reg>,
}

/// What cannot be allocated in a function: see [`Subtarget::reserved`].
///
/// It dereferences to the set of every unusable register, with each tuple that reaches into what is
/// reserved. To reserve it elsewhere, pass it or its [`units`](Self::units).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reserved {
    units: UnitSet<Amdgpu>,
    regs: RegSet<Amdgpu>,
}

impl Reserved {
    /// The storage that is reserved. A tuple may be unusable though only some of it is here.
    #[inline]
    pub fn units(&self) -> UnitSet<Amdgpu> {
        self.units
    }
}

impl Deref for Reserved {
    type Target = RegSet<Amdgpu>;

    #[inline]
    fn deref(&self) -> &RegSet<Amdgpu> {
        &self.regs
    }
}

impl From<Reserved> for UnitSet<Amdgpu> {
    #[inline]
    fn from(reserved: Reserved) -> Self {
        reserved.units
    }
}

/// The calling conventions put these side by side, and a kernel must agree with what it calls.
const STACK_POINTER: Reg = Reg::SGPR32;
const FRAME_POINTER: Reg = Reg::SGPR33;

impl Subtarget {
    /// The registers with one job in `function`, or `None` if it has no [`budget`](Self::budget).
    #[inline]
    pub fn fixed_registers(self, function: Function) -> Option<FixedRegisters> {
        let Budget { sgprs, vgprs, .. } = self.budget(function)?;
        let highest_free = |class: Class, taken: Option<Reg>| {
            let within = class.members().iter().take((sgprs * 32 / class.bits()) as usize);
            let taken = [STACK_POINTER, FRAME_POINTER].into_iter().chain(taken);
            within.rev().copied().find(|reg| taken.clone().all(|taken| !taken.overlaps(*reg)))
        };
        let scratch_descriptor = match function.is_kernel {
            _ if self.has_architected_scratch() => None,
            true => highest_free(Class::SGPR_128, None),
            false => Some(Reg::SGPR0_SGPR1_SGPR2_SGPR3),
        };
        let scratch_wave_offset = scratch_descriptor
            .filter(|_| function.is_kernel && function.keeps_wave_offset)
            .and_then(|descriptor| highest_free(Class::SGPR_32, Some(descriptor)));
        Some(FixedRegisters {
            stack_pointer: STACK_POINTER,
            frame_pointer: function.has_frame_pointer.then_some(FRAME_POINTER),
            scratch_descriptor,
            scratch_wave_offset,
            agpr_copy: (self.generation() == Generation::GFX908)
                .then(|| Class::VGPR_32.members()[vgprs as usize - 1]),
        })
    }

    /// Every register that cannot be allocated in `function`, or `None` if it has no
    /// [`budget`](Self::budget).
    ///
    /// Those are [`Set::Reserved`], the [`FixedRegisters`], the registers beyond the budget, and
    /// all that overlap any of them. But `SCC` is not among them, though `src_scc` is: a compiler
    /// must track whether it is live.
    #[inline]
    pub fn reserved(self, function: Function) -> Option<Reserved> {
        let budget = self.budget(function)?;
        let fixed = self.fixed_registers(function)?;
        let beyond = |class: Class, count: u32| &class.members()[count as usize..];
        let lists = [
            Set::Reserved.members(),
            beyond(Class::SGPR_32, budget.sgprs),
            beyond(Class::VGPR_32, budget.vgprs),
            beyond(Class::AGPR_32, budget.agprs),
        ];
        let singles = [
            Some(fixed.stack_pointer),
            fixed.frame_pointer,
            fixed.scratch_descriptor,
            fixed.scratch_wave_offset,
            fixed.agpr_copy,
        ];
        let all = lists.into_iter().flatten().chain(singles.iter().flatten());
        let mut units: UnitSet<Amdgpu> = all.copied().collect();
        units.remove(Reg::SCC);
        Some(Reserved { units, regs: units.overlapping_regs() })
    }
}
