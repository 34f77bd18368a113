//! AMD's GCN, CDNA and RDNA processors, from GFX6 to GFX12.
//!
//! Besides the usual queries, [`Reg`], [`Class`], [`SubIdx`] and [`Wave`] have methods for what an
//! AMDGPU back end asks. A [`Subtarget`] answers what depends on the processor.
//!
//! ```
//! use regdef_targets::amdgpu::{Class, Kind, Reg, SubIdx, Subtarget, Usage};
//!
//! let pair: Reg = "v[4:5]".parse()?;
//! assert_eq!(pair.sub_reg(SubIdx::sub1), Some(Reg::VGPR5));
//! assert_eq!(Class::SReg_64.equivalent(Kind::Vgpr), Some(Class::VReg_64));
//!
//! let gfx90a: Subtarget = "gfx90a".parse()?;
//! assert_eq!(gfx90a.class(Kind::Vgpr, 64), Some(Class::VReg_64_Align2));
//! assert_eq!(gfx90a.source_operand(pair).map(|operand| operand.field), Some(260));
//! assert_eq!(gfx90a.occupancy(Usage::new(32, 100, 0)), Some(4));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! An encoding is a register's number among those of its kind, so `s5`, `v5` and `a5` all have 5.
//! The default [`Mode`] is GFX6 with waves of 64: pass [`Subtarget::mode`] to the queries that
//! end in `_in`.

// Every function here is `#[inline]`, so that this crate generates no code. A debug build describes all
// 20,000 variants of `Reg` again for each unit of code that mentions it, which took a third of the time.

pub mod abi;
mod inputs;
mod kinds;
#[cfg(feature = "allocator")]
mod machine;
pub mod moves;
mod occupancy;
mod operands;
mod parts;
mod registers;
mod reserved;
mod spill;
mod subtarget;
mod wave;

pub use inputs::{Input, Place, Preloads, UnsupportedInput};
pub use kinds::Kind;
pub use occupancy::{Budget, Usage};
pub use operands::SourceOperand;
pub use parts::EqualParts;
pub use registers::*;
pub use reserved::{FixedRegisters, Function, Reserved};
pub use spill::{LaneSlot, LaneSpill, ScratchSlot, ScratchSpill, SpillError};
pub use subtarget::{Subtarget, SubtargetError};
