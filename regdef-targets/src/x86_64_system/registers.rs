regdef::register_file! {
    /// The registers of x86-64, with each flag, `XCR0` and the whole state of the x87.
    #[extensible]
    #[non_exhaustive]
    pub struct X86_64System: crate::x86_64::X86_64(stack_overlaps_mmx = true);

    // The base has `DF`.
    for (flag, place) in [
        (CF, 0), (PF, 2), (AF, 4), (ZF, 6), (SF, 7), (TF, 8), (IF, 9), (OF, 11), (IOPL, 12..14),
        (NT, 14), (RF, 16), (VM, 17), (AC, 18), (VIF, 19), (VIP, 20), (ID, 21),
    ] {
        /// A field of `RFLAGS`, at bit 0.
        reg flag { view = RFLAGS.bits(place), also = "%{asm}" }
    }

    /// Which state `xsave` manages: that of the x87 always, and those of SSE, AVX, MPX, AVX-512,
    /// the protection keys, AMX and APX.
    reg XCR0 { bits = 64, also = "%{asm}", reset = 1, writable = (1..8) | 1 << 9 | (17..20) }
    /// The selector of the task's state.
    reg TR { bits = 16, dwarf = 62, also = "%{asm}" }
    /// The selector of the local descriptor table.
    reg LDTR { bits = 16, dwarf = 63, also = "%{asm}" }

    // The x87.

    index sub_mmx { bits = 64, offset = 0 }
    /// A physical x87 register, which no operand names. `st(i)` is the one at `FPSW_TOP + i`,
    /// modulo 8.
    reg FPR[0..8] { bits = 80, parts(sub_mmx = MM[n]), encoding = None, also = "%{asm}" }
    /// Two bits for each physical register, which are both set if it is empty.
    reg FTW { bits = 16, also = "%{asm}", reset = 0xffff }
    /// The opcode of the last x87 instruction.
    reg FOP { bits = 16, also = "%{asm}", writable = 0..11 }
    for (selector, offset) in [(FCS, FIP), (FDS, FDP)] {
        /// The segment of the last x87 instruction, or of its operand.
        reg selector { bits = 16, also = "%{asm}" }
        /// The address of the last x87 instruction, or of its operand.
        reg offset { bits = 64, also = "%{asm}" }
    }
    for (word, field, place) in [
        (FPSW, C0, 8), (FPSW, C1, 9), (FPSW, C2, 10), (FPSW, TOP, 11..14), (FPSW, C3, 14),
        (FPCW, PC, 8..10), (FPCW, RC, 10..12),
    ] {
        /// A field of the x87 status or control word, at bit 0.
        reg word~_~field { view = word.bits(place), also = "%{asm}" }
    }

    /// The physical x87 registers.
    class PhysicalX87 { regs = FPR, align = 32, types(f80), allocatable = false }
}
