//! Holds the shipped targets' numbers against the assembler and the ABIs, not LLVM's tables.

mod constants;
mod dwarf;
mod encodings;
mod riscv_names;
mod system_registers;
