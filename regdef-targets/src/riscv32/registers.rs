regdef::register_file! {
    /// The registers of a 32-bit RISC-V hart with user, supervisor and machine modes.
    #[extensible]
    #[non_exhaustive]
    pub struct RiscV32: crate::riscv_system::RiscVSystem(xlen = 32);
}
