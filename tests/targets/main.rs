//! Holds the shipped targets against their machines: what shares bits, what writes do, and what
//! each mode has.

mod aarch64;
mod aarch64_system;
mod amdgpu;
mod arm;
mod banks;
mod conventions;
mod cortex_m;
mod handles;
mod modes;
mod probes;
mod r600;
mod riscv;
mod riscv32;
mod riscv_system;
mod wholes;
mod x86_64;
mod x86_64_operands;
mod x86_64_system;
