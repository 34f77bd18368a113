//! Holds each shipped target against what LLVM 22 knows of it, through the generated API.

mod checks;
mod compare;
mod facts;

mod aarch64;
mod amdgpu;
mod arm;
mod r600;
mod riscv;
mod riscv32;
mod x86_64;
