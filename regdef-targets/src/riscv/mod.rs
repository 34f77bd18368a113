//! The riscv target.
