regdef::register_file! {
    /// The registers of x86-64, with each flag, `XCR0` and the whole state of the x87.
    #[extensible]
    #[non_exhaustive]
    pub struct X86_64System: crate::x86_64::X86_64(system = true);

    // The base has `DF`.
    for (flag, place) in [
        (CF, 0), (PF, 2), (AF, 4), (ZF, 6), (SF, 7), (TF, 8), (IF, 9), (OF, 11), (IOPL, 12..14),
        (NT, 14), (RF, 16), (VM, 17), (AC, 18), (VIF, 19), (VIP, 20), (ID, 21),
    ] {
        /// A field of `RFLAGS`.
        reg flag { view = RFLAGS.bits(place) }
    }
    for (field, place) in [
        (IE, 0), (DE, 1), (ZE, 2), (OE, 3), (UE, 4), (PE, 5), (DAZ, 6),
        (IM, 7), (DM, 8), (ZM, 9), (OM, 10), (UM, 11), (PM, 12), (RC, 13..15), (FZ, 15),
    ] {
        /// A field of `MXCSR`.
        reg MXCSR_~field { view = MXCSR.bits(place) }
    }

    /// Which state `xsave` manages: that of the x87 always, and those of SSE, AVX, MPX, AVX-512,
    /// the protection keys, AMX and APX.
    reg XCR0 { bits = 64, reset = 1, writable = (1..8) | 1 << 9 | (17..20) }
    /// The selector of the task's state.
    reg TR { bits = 16, dwarf = 62 }
    /// The selector of the local descriptor table.
    reg LDTR { bits = 16, dwarf = 63 }

    // The x87.

    index sub_mmx { bits = 64, offset = 0 }
    /// A physical x87 register, which no operand names. `st(i)` is the one at `FPSW_TOP + i`,
    /// modulo 8.
    reg FPR[0..8] { bits = 80, parts(sub_mmx = MM[n]), encoding = None }
    /// Two bits for each physical register, which are both set if it is empty.
    reg FTW { bits = 16, reset = 0xffff }
    /// The opcode of the last x87 instruction.
    reg FOP { bits = 16, writable = 0..11 }
    for (selector, offset) in [(FCS, FIP), (FDS, FDP)] {
        /// The segment of the last x87 instruction, or of its operand.
        reg selector { bits = 16 }
        /// The address of the last x87 instruction, or of its operand.
        reg offset { bits = 64 }
    }
    for (word, field, place) in [
        (FPSW, C0, 8), (FPSW, C1, 9), (FPSW, C2, 10), (FPSW, TOP, 11..14), (FPSW, C3, 14),
        (FPCW, PC, 8..10), (FPCW, RC, 10..12),
    ] {
        /// A field of the x87 status or control word.
        reg word~_~field { view = word.bits(place) }
    }

    /// The physical x87 registers.
    class PhysicalX87 { regs = FPR, align = 32, types(f80), allocatable = false }

    gdb { architecture = "i386:x86-64", osabi = "none" }
    let (core, sse) = ("org.gnu.gdb.i386.core", "org.gnu.gdb.i386.sse");
    let (avx, avx512) = ("org.gnu.gdb.i386.avx", "org.gnu.gdb.i386.avx512");
    for (members, held) in [
        ([RAX, RBX, RCX, RDX, RSI, RDI], int64), ([RBP, RSP], data_ptr), (R[..16], int64),
        (RIP, code_ptr),
    ] {
        gdb { feature = core, regs = members, types(held) }
    }
    gdb {
        feature = core,
        regs = _EFLAGS,
        fields = [CF, PF, AF, ZF, SF, TF, IF, DF, OF, IOPL, NT, RF, VM, AC, VIF, VIP, ID],
    }
    gdb { feature = core, regs = [CS, SS, DS, ES, FS, GS], bits = 32, types(int32) }
    gdb { feature = core, regs = ST, name = "st{n}", types(i387_ext) }
    // In 64-bit mode, what GDB calls a segment is the high half of the address.
    for (word, text, start) in [
        (FPCW, "fctrl", 0), (FPSW, "fstat", 0), (FTW, "ftag", 0), (FIP, "fiseg", 32),
        (FIP, "fioff", 0), (FDP, "foseg", 32), (FDP, "fooff", 0), (FOP, "fop", 0),
    ] {
        gdb { feature = core, regs = word, name = text, offset = start, bits = 32, group = "float" }
    }

    let lanes = [bfloat16, ieee_half, ieee_single, ieee_double, int8, int16, int32, int64, uint128];
    gdb { feature = sse, regs = XMM[..16], types(lanes) }
    gdb {
        feature = sse,
        regs = MXCSR,
        group = "vector",
        fields = [
            MXCSR_IE, MXCSR_DE, MXCSR_ZE, MXCSR_OE, MXCSR_UE, MXCSR_PE, MXCSR_DAZ,
            MXCSR_IM, MXCSR_DM, MXCSR_ZM, MXCSR_OM, MXCSR_UM, MXCSR_PM, MXCSR_RC, MXCSR_FZ,
        ],
    }
    gdb {
        feature = "org.gnu.gdb.i386.segments",
        regs = [FS_BASE, GS_BASE],
        name = ["fs_base", "gs_base"],
    }
    // GDB joins each wider vector from its halves.
    gdb { feature = avx, regs = YMM[..16], name = "ymm{n}h", offset = 128, types(uint128) }
    gdb { feature = avx512, regs = XMM[16..], types(lanes) }
    gdb { feature = avx512, regs = YMM[16..], name = "ymm{n}h", offset = 128, types(uint128) }
    gdb { feature = avx512, regs = K, types(uint64) }
    gdb { feature = avx512, regs = ZMM, name = "zmm{n}h", offset = 256, types(uint128) }
    gdb { feature = "org.gnu.gdb.i386.apx", regs = R[16..], types(int64) }
    for (members, held) in [
        ([CR, DR - DR[4..6], XCR0, TR, LDTR, SSP, FCS, FDS, TMMCFG, TMM], []), (FPR, [i387_ext]),
    ] {
        gdb { feature = "regdef.i386.system", regs = members, types(held), group = "system" }
    }
}
