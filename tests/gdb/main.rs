//! Connects `gdb-multiarch` to the targets and to the example `emulator`. It also needs `clang-22`,
//! `lld-22` and `qemu-riscv32`, so it runs only when named: `cargo test --test gdb`.

#[path = "../machines/arm7tdmi/registers.rs"]
mod arm7tdmi;
mod emulator;
mod instructions;
mod server;
mod session;
mod targets;
