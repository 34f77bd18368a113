//! The AMDGPU helpers: against LLVM's recorded answers where it has any, and else against the
//! tables.

mod recorded;

mod ids;
mod inputs;
mod kinds;
mod occupancy;
mod operands;
mod parts;
mod reserved;
mod spill;
