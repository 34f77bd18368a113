//! Describes a register file to [regalloc2].
//!
//! regalloc2 has three classes of at most 64 registers, and takes no two registers to overlap. An
//! [`Environment`] is a choice of classes that has been checked against those rules.
//!
//! ```
//! use regalloc2::{PReg, RegClass};
//! use regdef::adapters::regalloc2::Environment;
//!
//! regdef::register_file! {
//!     struct Cpu;
//!     index half[0..2] { bits = 32, offset = 32 * n }
//!     reg R[0..8] { bits = 32, encoding = n }
//!     tuple Pairs { of = R, size = 2, stride = 2, index = half }
//!     class Gpr { regs = R }
//!     class Pair { regs = Pairs }
//! }
//!
//! let builder = Environment::<Cpu>::builder(Mode::DEFAULT).class(RegClass::Int, Class::Gpr);
//! let env = builder.clone().reserve([Reg::R6_R7]).build()?;
//! assert_eq!(env.machine_env().preferred_regs_by_class[0].len(), 6);
//! assert_eq!(env.preg(Reg::R5), Some(PReg::new(5, RegClass::Int)));
//! assert_eq!(env.reg(PReg::new(2, RegClass::Int)), Some(Reg::R2));
//!
//! let error = builder.class(RegClass::Float, Class::Pair).build().unwrap_err();
//! assert_eq!(error.to_string(), "`R0` overlaps `R0_R1`, but regalloc2 would use both at once");
//! # Ok::<(), regdef::adapters::regalloc2::Error<Cpu>>(())
//! ```

mod builder;
mod error;

pub use builder::Builder;
pub use error::Error;

use crate::calls::Convention;
use crate::queries::nesting::offset_in;
use crate::{Register, RegisterFile, UnitSet};
use ::regalloc2::{Edit, MachineEnv, Output, PReg, PRegSet};
use alloc::vec::Vec;

/// A [`MachineEnv`], and the register that each of its [`PReg`]s stands for.
///
/// A `PReg`'s `hw_enc` is the register's encoding where that is possible: where it has one, which
/// fits, and which no earlier member of the class has taken. Any other register gets the lowest
/// free number, so emit code from [`reg`](Self::reg).
#[derive(Clone, Debug)]
pub struct Environment<F: RegisterFile> {
    machine_env: MachineEnv,
    mode: F::Mode,
    /// By `PReg::index`.
    regs: Vec<Option<F::Reg>>,
    /// Sorted by register.
    pregs: Vec<(F::Reg, PReg)>,
}

impl<F: RegisterFile> Environment<F> {
    /// Starts an environment with the allocation orders and encodings of `mode`.
    pub fn builder(mode: F::Mode) -> Builder<F> {
        Builder::new(mode)
    }

    /// What `regalloc2::run` takes.
    pub fn machine_env(&self) -> &MachineEnv {
        &self.machine_env
    }

    /// The `PReg` of `reg`, if it is a member of one of the classes.
    ///
    /// A member that is not allocated has one too, for `Operand::fixed_nonallocatable`, unless it
    /// overlaps a register that has one or no number is left.
    pub fn preg(&self, reg: F::Reg) -> Option<PReg> {
        let at = self.pregs.binary_search_by_key(&reg, |(reg, _)| *reg).ok()?;
        Some(self.pregs[at].1)
    }

    /// The `PReg` of `reg`, or else of a register whose low bits it is: that of `Q0` for a piece
    /// that a convention puts in `S0`.
    pub fn preg_holding(&self, reg: F::Reg) -> Option<PReg> {
        let outers = reg.super_regs().filter(|outer| offset_in(*outer, reg) == Some(0));
        core::iter::once(reg).chain(outers).find_map(|reg| self.preg(reg))
    }

    /// The register that `preg` stands for.
    pub fn reg(&self, preg: PReg) -> Option<F::Reg> {
        *self.regs.get(preg.index())?
    }

    /// The allocated registers that a write to `regs` changes, in whole or in part.
    pub fn overlapping(&self, regs: impl Into<UnitSet<F>>) -> PRegSet {
        let units = regs.into();
        let allocated = PRegSet::from(&self.machine_env).into_iter();
        allocated.filter(|preg| self.reg(*preg).is_some_and(|reg| units.overlaps(reg))).collect()
    }

    /// The allocated registers that a call may change, if it keeps only `preserved`. A register is
    /// among them unless all of it is kept. The return address always is.
    pub fn clobbers(&self, preserved: impl Into<UnitSet<F>>) -> PRegSet {
        self.overlapping(preserved.into().clobbered_units_in(&[self.mode]))
    }

    /// The allocated registers that a call under `convention` may change.
    pub fn call_clobbers(&self, convention: &Convention<F>) -> PRegSet {
        self.overlapping(convention.clobbers(self.mode))
    }

    /// The storage of the registers in the operands and moves of `output`, for a
    /// [frame](crate::calls::Needs). Add what instructions other than calls clobber.
    pub fn used(&self, output: &Output) -> UnitSet<F> {
        let moved = output.edits.iter().map(|(_, Edit::Move { to, .. })| to);
        output.allocs.iter().chain(moved).filter_map(|place| self.reg(place.as_reg()?)).collect()
    }
}
