regdef::register_file! {
    /// The registers of 64-bit ARM, with the processor's state and the thread pointers.
    #[extensible]
    #[non_exhaustive]
    pub struct AArch64System: crate::aarch64::AArch64(
        also_reserved = PC | SP_EL3 | SystemRegs - NZCV,
        has_levels = true,
    );

    /// The program counter. No operand names it.
    reg PC { bits = 64, dwarf = 32 }
    /// Where an exception taken to the current level returns, for unwinders.
    reg ELR_mode { bits = 64, dwarf = 33 }
    /// Whether and how the return address is signed, for unwinders.
    reg RA_SIGN_STATE { bits = 64, dwarf = 34 }

    /// `PSTATE`, as debuggers show it.
    reg CPSR { view = PSTATE.bits(0..32) }
    for (field, place) in [
        (N, 31), (Z, 30), (C, 29), (V, 28),
        (TCO, 25), (DIT, 24), (UAO, 23), (PAN, 22), (SS, 21), (IL, 20),
        (ALLINT, 13), (SSBS, 12), (BTYPE, 10..12),
        (D, 9), (A, 8), (I, 7), (F, 6),
        (nRW, 4), (EL, 2..4), (SP, 0),
    ] {
        /// A field of `PSTATE`.
        reg PSTATE_~field { view = PSTATE.bits(place), also = "pstate.{field}" }
    }
    for (field, place) in [(SM, 0), (ZA, 1)] {
        /// A field of SME's state, which no `SPSR` saves.
        reg PSTATE_~field { view = SVCR.bits(place), also = "pstate.{field}" }
    }
    for (field, place) in [
        (IOC, 0), (DZC, 1), (OFC, 2), (UFC, 3), (IXC, 4), (IDC, 7), (QC, 27),
        (V, 28), (C, 29), (Z, 30), (N, 31),
    ] {
        /// A field of `FPSR`.
        reg FPSR_~field { view = FPSR.bits(place) }
    }
    for (field, place) in [
        (FIZ, 0), (AH, 1), (NEP, 2), (IOE, 8), (DZE, 9), (OFE, 10), (UFE, 11), (IXE, 12), (EBF, 13),
        (IDE, 15), (Len, 16..19), (FZ16, 19), (Stride, 20..22), (RMode, 22..24),
        (FZ, 24), (DN, 25), (AHP, 26),
    ] {
        /// A field of `FPCR`.
        reg FPCR_~field { view = FPCR.bits(place) }
    }

    // An encoding is the 16 bits `op0:op1:CRn:CRm:op2` of `mrs` and `msr`.

    for (special, fields, code) in [
        (SPSel, 1, 0xc210),
        (PAN, 1 << 22, 0xc213),
        (UAO, 1 << 23, 0xc214),
        (ALLINT, 1 << 13, 0xc218),
        (DAIF, 6..10, 0xda11),
        (DIT, 1 << 24, 0xda15),
        (SSBS, 1 << 12, 0xda16),
        (TCO, 1 << 25, 0xda17),
    ] {
        /// Some bits of `PSTATE` in their places, as `mrs` and `msr` move them.
        reg special { view = PSTATE.masked(fields), encoding = code }
    }
    /// The exception level in its place. Only `mrs` can name it.
    reg CurrentEL { view = PSTATE.masked(2..4), encoding = 0xc212, writable = 0 }
    /// Whether SME's streaming mode and its matrix are on.
    reg SVCR { bits = 64, encoding = 0xda12, writable = 0..2 }

    /// The stack pointer of an exception level. Only a higher level can name it.
    reg SP_EL[0..4] { bits = 64, encoding = [0xc208, 0xe208, 0xf208, None] }

    /// The thread pointer that EL0 can only read.
    reg TPIDRRO_EL0 { bits = 64, encoding = 0xde83, dwarf = 35 }
    /// The thread pointer of an exception level.
    reg TPIDR_EL[0..4] { bits = 64, encoding = [0xde82, 0xc684, 0xe682, 0xf682], dwarf = 36 + n }
    /// SME's thread pointer, to where the matrix is saved lazily.
    reg TPIDR2_EL0 { bits = 64, encoding = 0xde85 }

    /// What `mrs` and `msr` can name.
    class SystemRegs {
        regs = [NZCV, FPCR, FPSR, FPMR, SVCR]
            | [SPSel, CurrentEL, PAN, UAO, ALLINT, DAIF, DIT, SSBS, TCO]
            | [TPIDRRO_EL0, TPIDR_EL, TPIDR2_EL0, SP_EL[..3]],
        bits = 64,
        copy_cost = None,
        allocatable = false,
    }

    roles { program_counter = PC }

    gdb { architecture = "aarch64", osabi = "none" }
    for (members, held) in [(X, []), (SP, [data_ptr]), (PC, [code_ptr])] {
        gdb { feature = "org.gnu.gdb.aarch64.core", regs = members, types(held) }
    }
    gdb {
        feature = "org.gnu.gdb.aarch64.core",
        regs = CPSR,
        fields = [
            PSTATE_SP, PSTATE_EL, PSTATE_nRW, PSTATE_F, PSTATE_I, PSTATE_A, PSTATE_D, PSTATE_BTYPE,
            PSTATE_SSBS, PSTATE_ALLINT, PSTATE_IL, PSTATE_SS, PSTATE_PAN, PSTATE_UAO, PSTATE_DIT,
            PSTATE_TCO, PSTATE_V, PSTATE_C, PSTATE_Z, PSTATE_N,
        ],
    }
    // GDB takes `sve` or `fpu`, never both. It finds `v0`, `d0` and the rest in `z0`.
    let sve = "org.gnu.gdb.aarch64.sve";
    gdb {
        feature = sve,
        regs = Z,
        types(bfloat16, ieee_half, ieee_single, ieee_double, uint8, uint16, uint32, uint64, uint128),
    }
    for (word, shown) in [
        (FPSR, [
            FPSR_IOC, FPSR_DZC, FPSR_OFC, FPSR_UFC, FPSR_IXC, FPSR_IDC, FPSR_QC,
            FPSR_V, FPSR_C, FPSR_Z, FPSR_N,
        ]),
        (FPCR, [
            FPCR_FIZ, FPCR_AH, FPCR_NEP, FPCR_IOE, FPCR_DZE, FPCR_OFE, FPCR_UFE, FPCR_IXE, FPCR_EBF,
            FPCR_IDE, FPCR_Len, FPCR_FZ16, FPCR_Stride, FPCR_RMode, FPCR_FZ, FPCR_DN, FPCR_AHP,
        ]),
    ] {
        gdb { feature = sve, regs = word, bits = 32, group = "float", fields = shown }
    }
    gdb { feature = sve, regs = P | FFR, types(uint8) }
    gdb { feature = sve, regs = VG }
    gdb {
        feature = "org.gnu.gdb.aarch64.tls",
        regs = [TPIDR_EL0, TPIDR2_EL0],
        name = ["tpidr", "tpidr2"],
        types(data_ptr),
    }
    gdb {
        feature = "regdef.aarch64.system",
        regs = SystemRegs - [FPSR, FPCR, TPIDR_EL0, TPIDR2_EL0] | SP_EL3,
        bits = 64,
        group = "system",
    }
}
