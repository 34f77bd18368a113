regdef::register_file! {
    /// The registers of a 64-bit RISC-V hart with user, supervisor and machine modes.
    #[extensible]
    #[non_exhaustive]
    pub struct RiscVSystem: crate::riscv::RiscV(also_reserved = [PC, PRIV, CSR]);

    // Where the hart starts.
    param reset_vector = 0;
    // The letters of `misa`, from bit 0 for A. These are D, F, I, Q, S, U and V, whose registers
    // are here.
    param extensions = 0x35_0128;
    // The bits that a program can change in the 64 of `mstatus`. These suit a little-endian hart
    // with one XLEN and no hypervisor.
    param mstatus_writable = 0x7e_7faa;

    /// The address of the current instruction.
    reg PC { bits = xlen, reset = reset_vector, writable = !1 }
    /// The privilege mode: 0 for user, 1 for supervisor and 3 for machine. No CSR shows it.
    reg PRIV { bits = 2, reset = 3 }

    roles { program_counter = PC }

    // The CSRs are one family, in which `n` is the CSR number.

    let (all, none) = (!0, 0);
    let word = 0..32;
    // The interrupts that a supervisor can be given: software, timer, external, counter overflow.
    let delegable = 0x2222;
    // The bit for `time` is missing, since it cannot be stopped.
    let inhibitable = word & !2;

    // A row has the bits that a program can change. An instruction's address is even, and a trap
    // vector has only the modes 0 and 1.
    for (csr, number, mask) in [
        // Unprivileged. A vector has at most 65,536 elements.
        (VSTART, 0x008, 0..16), (SEED, 0x015, none), (JVT, 0x017, !0x3f), (TIME, 0xc01, none),
        // The supervisor's traps.
        (STVEC, 0x105, !2), (SSCRATCH, 0x140, all), (SEPC, 0x141, !1), (SCAUSE, 0x142, all),
        (STVAL, 0x143, all),
        // Its counters and timer.
        (SCOUNTEREN, 0x106, word), (SCOUNTINHIBIT, 0x120, inhibitable), (SCOUNTOVF, 0xda0, none),
        (STIMECMP, 0x14d, all),
        // Its configuration.
        (SENVCFG, 0x10a, all), (SATP, 0x180, all), (SRMCFG, 0x181, 0x0fff_0fff),
        (SCONTEXT, 0x5a8, all),
        // The machine's identity.
        (MVENDORID, 0xf11, none), (MARCHID, 0xf12, none), (MIMPID, 0xf13, none),
        (MHARTID, 0xf14, none), (MCONFIGPTR, 0xf15, none),
        // Its traps. It cannot delegate its own calls or a double trap, and only the platform
        // raises its interrupts.
        (MEDELEG, 0x302, !0x1_0800), (MIDELEG, 0x303, delegable), (MIE, 0x304, delegable | 0x888),
        (MTVEC, 0x305, !2), (MSCRATCH, 0x340, all), (MEPC, 0x341, !1), (MCAUSE, 0x342, all),
        (MTVAL, 0x343, all), (MIP, 0x344, delegable), (MTINST, 0x34a, all), (MTVAL2, 0x34b, all),
        // Its non-maskable interrupts.
        (MNSCRATCH, 0x740, all), (MNEPC, 0x741, !1), (MNCAUSE, 0x742, all),
        (MNSTATUS, 0x744, 1 << 3 | 1 << 7 | 1 << 9 | (11..13)),
        // Its counters.
        (MCOUNTEREN, 0x306, word), (MCOUNTINHIBIT, 0x320, inhibitable), (MCYCLECFG, 0x321, all),
        (MINSTRETCFG, 0x322, all), (MCYCLE, 0xb00, all), (MINSTRET, 0xb02, all),
        // Its configuration.
        (MENVCFG, 0x30a, all), (MSECCFG, 0x747, all),
        // Records of control transfers.
        (MCTRCTL, 0x34e, all), (SCTRSTATUS, 0x14f, (0..8) | 1 << 31), (SCTRDEPTH, 0x15f, 0..3),
        // Indirect access. Windows 4 to 6 follow a gap.
        (SISELECT, 0x150, all), (SIREG, 0x151, all), (SIREG2, 0x152, all), (SIREG3, 0x153, all),
        (SIREG4, 0x155, all), (SIREG5, 0x156, all), (SIREG6, 0x157, all),
        (MISELECT, 0x350, all), (MIREG, 0x351, all), (MIREG2, 0x352, all), (MIREG3, 0x353, all),
        (MIREG4, 0x355, all), (MIREG5, 0x356, all), (MIREG6, 0x357, all),
        // Triggers, and debug mode.
        (TSELECT, 0x7a0, all), (TDATA1, 0x7a1, all), (TDATA2, 0x7a2, all), (TDATA3, 0x7a3, all),
        (TINFO, 0x7a4, none), (TCONTROL, 0x7a5, 1 << 3 | 1 << 7), (MCONTEXT, 0x7a8, all),
        (DCSR, 0x7b0, (0..3) | (4..6) | (9..14) | (15..20)),
        (DPC, 0x7b1, !1), (DSCRATCH0, 0x7b2, all), (DSCRATCH1, 0x7b3, all),
    ] {
        /// A control and status register.
        reg Csr[number..=number] {
            name = "{csr}", bits = xlen, encoding = n, dwarf = 4096 + n, writable = mask,
            // `dcsr` gives version 1.0 of the debug specification, and machine mode.
            reset = if n == 0x7b0 { 4 << 28 | 3 } else { 0 },
            // Older names, and those of a trigger's data by the trigger's type.
            also = if n == 0x143 { ["sbadaddr"] }
                else if n == 0x180 { ["sptbr"] }
                else if n == 0x343 { ["mbadaddr"] }
                else if n == 0x7a1 {
                    ["mcontrol", "mcontrol6", "icount", "itrigger", "etrigger", "tmexttrigger"]
                }
                else if n == 0x7a3 { ["textra32", "textra64"] }
                else if n == 0x7b2 { ["dscratch"] }
                else { [] },
        }
    }
    // A row has the number that the first would have, were the run to start at 0.
    for (stem, number, from, to, mask) in [
        (SSTATEEN, 0x10c, 0, 4, word),
        (MSTATEEN, 0x30c, 0, 4, all),
        (MHPMEVENT, 0x320, 3, 32, all),
        (MHPMCOUNTER, 0xb00, 3, 32, all),
        (PMPADDR, 0x3b0, 0, 64, 0..xlen.min(54)),
    ] {
        /// One of a run of control and status registers.
        reg Csr[number + from..number + to] {
            name = "{stem}{n - number}", bits = xlen, encoding = n, dwarf = 4096 + n,
            writable = mask,
        }
    }
    for k in 0..16 {
        if k % (xlen / 32) == 0 {
            /// The settings of protected regions of memory, a byte for each.
            reg Csr[0x3a0 + k..=0x3a0 + k] {
                name = "PMPCFG{k}", bits = xlen, encoding = n, dwarf = 4096 + n,
                writable = 0x9f9f_9f9f_9f9f_9f9f & (0..xlen),
            }
        }
    }

    // `misa` and `mstatus` give an XLEN as 1 for 32 bits, and 2 for 64.
    let widest = if xlen == 64 { 63..64 } else { 30..31 };
    /// The base width, in its top two bits, and the extensions.
    reg Csr[0x301..=0x301] {
        name = "MISA", bits = xlen, encoding = n, dwarf = 4096 + n,
        reset = widest | extensions, writable = none,
    }
    /// The machine's status.
    reg Csr[0x300..=0x300] {
        name = "MSTATUS", bits = xlen, encoding = n, dwarf = 4096 + n,
        reset = if xlen == 64 { 2 << 32 | 2 << 34 } else { 0 },
        writable = mstatus_writable & (0..xlen),
    }
    for (field, text, start, width) in [
        (SIE, "sie", 1, 1), (MIE, "mie", 3, 1), (SPIE, "spie", 5, 1), (UBE, "ube", 6, 1),
        (MPIE, "mpie", 7, 1), (SPP, "spp", 8, 1), (VS, "vs", 9, 2), (MPP, "mpp", 11, 2),
        (FS, "fs", 13, 2), (XS, "xs", 15, 2), (MPRV, "mprv", 17, 1), (SUM, "sum", 18, 1),
        (MXR, "mxr", 19, 1), (TVM, "tvm", 20, 1), (TW, "tw", 21, 1), (TSR, "tsr", 22, 1),
        (SPELP, "spelp", 23, 1), (SDT, "sdt", 24, 1), (UXL, "uxl", 32, 2), (SXL, "sxl", 34, 2),
        (SBE, "sbe", 36, 1), (MBE, "mbe", 37, 1), (GVA, "gva", 38, 1), (MPV, "mpv", 39, 1),
        (MPELP, "mpelp", 41, 1), (MDT, "mdt", 42, 1), (SD, "sd", xlen - 1, 1),
    ] {
        // RV32 has no `UXL` or `SXL`, and has the fields above them in `mstatush`.
        if start < xlen || start >= 36 {
            let owner = if start < xlen { MSTATUS } else { MSTATUSH };
            /// A field of the machine's status.
            reg MSTATUS_~field {
                view = owner.bits(start % xlen..start % xlen + width), asm = "mstatus.{text}",
            }
        }
    }

    // A row has the bits that the view shows, and those of them that can change through it.
    let supervisor_status = 0x3_018d_e762 & (0..xlen) | (xlen - 1..xlen);
    for (csr, number, owner, shown, mask) in [
        (SSTATUS, 0x100, MSTATUS, supervisor_status, all),
        (SIE, 0x104, MIE, delegable, all),
        (SIP, 0x144, MIP, delegable, 0x2002),
        (SCTRCTL, 0x14e, MCTRCTL, !0x204, all),
        (CYCLE, 0xc00, MCYCLE, all, none),
        (INSTRET, 0xc02, MINSTRET, all, none),
    ] {
        /// What a lower privilege sees of one of the machine's registers.
        reg Shown[number..=number] {
            name = "{csr}", view = owner.masked(shown), encoding = n, dwarf = 4096 + n,
            writable = mask,
        }
    }
    /// What a lower privilege sees of a performance counter.
    reg Shown[0xc03..0xc20] {
        name = "HPMCOUNTER{n - 0xc00}", view = Csr[n - 0x100], encoding = n, dwarf = 4096 + n,
        writable = none,
    }

    // Some registers have 64 bits at any XLEN, so RV32 has a number for each half.
    if xlen == 32 {
        for (csr, number, mask) in [
            (TIME, 0xc81, none), (STIMECMP, 0x15d, all), (MSTATUS, 0x310, mstatus_writable >> 32),
            (MEDELEG, 0x312, all), (MENVCFG, 0x31a, all), (MSECCFG, 0x757, all),
            (MCYCLECFG, 0x721, all), (MINSTRETCFG, 0x722, all),
            (MCYCLE, 0xb80, all), (MINSTRET, 0xb82, all),
        ] {
            /// The high half of a control and status register.
            reg Csr[number..=number] {
                name = "{csr}H", bits = 32, encoding = n, dwarf = 4096 + n, writable = mask,
            }
        }
        for (stem, number, from, to) in [
            (MSTATEEN, 0x31c, 0, 4), (MHPMEVENT, 0x720, 3, 32), (MHPMCOUNTER, 0xb80, 3, 32),
        ] {
            /// The high half of one of a run of control and status registers.
            reg Csr[number + from..number + to] {
                name = "{stem}{n - number}H", bits = 32, encoding = n, dwarf = 4096 + n,
            }
        }
        for (csr, from, to) in [(CYCLE, 0, 1), (INSTRET, 2, 3), (HPMCOUNTER, 3, 32)] {
            /// What a lower privilege sees of the high half of a counter.
            reg Shown[0xc80 + from..0xc80 + to] {
                name = if from < 3 { "{csr}H" } else { "{csr}{n - 0xc80}H" },
                view = Csr[n - 0x100], encoding = n, dwarf = 4096 + n, writable = none,
            }
        }
    }

    /// Every control and status register. `by_encoding` finds one by its number.
    class CSR {
        regs = [FFLAGS, FRM, FCSR, VXSAT, VXRM, VXCSR, SSP, VL, VTYPE, VLENB] | Csr | Shown,
        types(i~xlen),
        allocatable = false,
    }

    gdb { architecture = "riscv:rv{xlen}", osabi = "none" }
    for (members, held) in [
        (X0, []), (X1, [code_ptr]), (X[2..5], [data_ptr]), (X[5..8], []), (X8, [data_ptr]),
        (X[9..], []), (PC, [code_ptr]),
    ] {
        gdb { feature = "org.gnu.gdb.riscv.cpu", regs = members, types(held) }
    }
    // GDB has no type for a float of 128 bits.
    gdb { feature = "org.gnu.gdb.riscv.fpu", regs = FD, types(ieee_double) }
    gdb { feature = "org.gnu.gdb.riscv.fpu", regs = [FFLAGS, FRM, FCSR], bits = 32 }
    gdb { feature = "org.gnu.gdb.riscv.virtual", regs = PRIV, bits = xlen }
    gdb { feature = "org.gnu.gdb.riscv.csr", regs = CSR - [FFLAGS, FRM, FCSR] }
    gdb {
        feature = "org.gnu.gdb.riscv.vector",
        regs = VM1,
        types(ieee_single, ieee_double, uint8, uint16, uint32, uint64),
    }
}
