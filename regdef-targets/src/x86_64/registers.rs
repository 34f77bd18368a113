regdef::register_file! {
    /// The registers of x86-64. Spellings have no `%`, but parsing accepts one.
    #[extensible]
    #[non_exhaustive]
    pub struct X86_64;

    // Whether this is the whole processor, which starts as at power-on and has the physical x87
    // registers. The x87 stack is then not reserved, or the MMX registers would be.
    param system = false;

    /// The calling convention.
    mode Abi {
        /// That of Linux, macOS and the BSDs.
        SystemV,
        /// That of Windows and UEFI.
        Windows,
    }
    /// How many general-purpose registers the processor has.
    mode Gprs {
        /// Sixteen: `r16` to `r31` are reserved.
        Base,
        /// Thirty-two, with the Advanced Performance Extensions.
        Apx,
    }

    index sub_8bit { bits = 8, offset = 0 }
    index sub_8bit_hi { bits = 8, offset = 8 }
    index sub_16bit { bits = 16, offset = 0 }
    index sub_32bit { bits = 32, offset = 0 }
    index sub_xmm { bits = 128, offset = 0 }
    index sub_ymm { bits = 256, offset = 0 }
    index sub_mask_[0..2] { bits = 64, offset = 64 * n }

    // General-purpose registers. Only the first four have a name for their second byte.

    for (letter, code) in [(A, 0), (C, 1), (D, 2), (B, 3)] {
        /// The low byte of a general-purpose register.
        reg letter~L { bits = 8, encoding = code }
        /// The second byte. No instruction with a REX prefix can name it.
        reg letter~H { bits = 8, encoding = code + 4 }
        /// The low 16 bits of a general-purpose register.
        reg letter~X { parts(sub_8bit = letter~L, sub_8bit_hi = letter~H) }
    }
    for (word, code) in [(SP, 4), (BP, 5), (SI, 6), (DI, 7)] {
        /// The low byte of a general-purpose register. It takes a REX prefix.
        reg word~L { bits = 8, encoding = code }
        /// The low 16 bits of a general-purpose register.
        reg word { bits = 16, parts(sub_8bit = word~L) }
    }
    for (word, number) in [
        (AX, 0), (CX, 2), (DX, 1), (BX, 3), (SP, 7), (BP, 6), (SI, 4), (DI, 5),
    ] {
        /// The low 32 bits of a general-purpose register.
        reg E~word { bits = 32, parts(sub_16bit = word), write = zero }
        /// A general-purpose register.
        reg R~word { bits = 64, parts(sub_32bit = E~word), dwarf = number }
    }
    /// The low byte of a general-purpose register.
    reg RB[8..32] {
        name = "R{n}B",
        bits = 8,
        encoding = n,
        also = "r{n}l",
        exists = match Gprs { Base => n < 16, Apx => true },
    }
    /// The low 16 bits of a general-purpose register.
    reg RW[8..32] { name = "R{n}W", bits = 16, parts(sub_8bit = RB[n]) }
    /// The low 32 bits of a general-purpose register.
    reg RD[8..32] {
        name = "R{n}D",
        bits = 32,
        parts(sub_16bit = RW[n]),
        write = zero,
    }
    /// A general-purpose register.
    reg R[8..32] {
        bits = 64,
        parts(sub_32bit = RD[n]),
        dwarf = if n < 16 { n } else { 130 + (n - 16) },
    }

    /// The low 16 bits of the instruction pointer.
    reg IP { bits = 16, write = zero }
    /// The low 32 bits of the instruction pointer.
    reg EIP { bits = 32, parts(sub_16bit = IP), write = zero }
    /// The instruction pointer. It has no encoding: an addressing mode selects it, not a number.
    reg RIP { bits = 64, parts(sub_32bit = EIP), dwarf = 16, reset = if system { 0xfff0 } else { 0 } }
    for (no_index, width) in [(EIZ, 32), (RIZ, 64)] {
        /// Stands in an address for an index that is encoded as absent.
        reg no_index { bits = width, encoding = 4, constant }
    }

    // Vectors, masks and tiles.

    /// An SSE register. SSE's writes keep the bits above, and VEX's and EVEX's clear them.
    reg XMM[0..32] {
        bits = 128,
        encoding = n,
        dwarf = if n < 16 { 17 + n } else { 67 + (n - 16) },
        write = if n < 16 { keep } else { zero },
    }
    for (bank, width, low, half) in [(YMM, 256, sub_xmm, XMM), (ZMM, 512, sub_ymm, YMM)] {
        /// An AVX or AVX-512 register.
        reg bank[0..32] {
            bits = width,
            parts(low = half[n]),
            dwarf = if n < 16 { 17 + n } else { 67 + (n - 16) },
            write = if width == 256 { zero } else { keep },
        }
    }
    /// An AVX-512 mask.
    reg K[0..8] { bits = 64, encoding = n, dwarf = 118 + n }
    /// The two masks that `vp2intersect` writes.
    tuple KPairs { of = K, size = 2, stride = 2, index = sub_mask_, asm = "K{first}_K{last}" }
    /// An AMX tile.
    reg TMM[0..8] { bits = 8192, encoding = n, dwarf = 146 + n }

    // x87 and MMX. They share storage, but which `st` is which `mm` changes with every push. Only the
    // whole processor has the field that tells.

    /// A place on the x87 stack, counted from its top.
    reg ST[0..8] {
        bits = 80,
        asm = if n == 0 { "st" } else { "st({n})" },
        also = ["st({n})", "st{n}"],
        encoding = n,
        dwarf = 33 + n,
        by = if system { FPSW_TOP } else { [] },
        selects = FPR[(FPSW_TOP + n) % 8],
    }
    /// An x87 value that has no place on the stack yet.
    reg FP[0..8] { bits = 80 }
    /// An MMX register. A write sets the sign and exponent of the x87 register that holds it.
    reg MM[0..8] { bits = 64, encoding = n, dwarf = 41 + n, write = ones }

    // Status and system registers.

    for (segment, code) in [(ES, 0), (CS, 1), (SS, 2), (DS, 3), (FS, 4), (GS, 5)] {
        /// A segment selector.
        reg segment {
            bits = 16,
            encoding = code,
            dwarf = 50 + code,
            reset = if system && code == 1 { 0xf000 } else { 0 },
        }
    }
    /// A control register. An instruction can name sixteen, but faults on most.
    reg CR[0..16] {
        bits = 64,
        encoding = n,
        exists = n == 0 || n == 2 || n == 3 || n == 4 || n == 8,
        reset = if n == 0 { 0x6000_0010 } else { 0 },
        writable = if n == 0 { 0xe005_002f }
            else if n == 4 { (0..15) | (16..26) | (27..29) | 1 << 32 }
            else if n == 8 { 0..4 }
            else { 0.. },
    }
    /// A debug register. Unless they fault, `dr4` and `dr5` are `dr6` and `dr7`.
    reg DR[0..16] {
        bits = 64,
        encoding = n,
        also = "db{n}",
        exists = n < 8,
        view = if n == 4 { DR6 } else if n == 5 { DR7 } else { None },
        reset = if n == 6 { 0xffff_0ff0 } else if n == 7 { 0x400 } else { None },
        writable = if n == 6 { 0x1_e80f } else if n == 7 { 0xffff_2bff } else { 0.. },
    }

    // Status and control, which no operand encodes. The x87 starts as `fninit` leaves it.

    /// The low half of the flags, as instructions define and use it.
    reg EFLAGS { view = RFLAGS.bits(0..32), asm = "flags", dwarf = 49 }
    /// The direction flag.
    reg DF { bits = 32, view = RFLAGS.bits(10), asm = "dirflag" }
    /// The flags. Bit 1 is always set.
    reg RFLAGS { bits = 64, dwarf = 49, reset = 2, writable = 0x3f_7fd5 }
    /// `EFLAGS`, as unwinders spell it.
    reg _EFLAGS { view = EFLAGS, asm = "eflags", dwarf = 49 }
    for (base, text, number) in [(FS_BASE, "fs.base", 58), (GS_BASE, "gs.base", 59)] {
        /// The address at which a segment starts.
        reg base { bits = 64, asm = text, dwarf = number }
    }
    /// The status and control of SSE and AVX. Bit 17 is AMD's, and allows misaligned operands.
    reg MXCSR {
        bits = 32,
        dwarf = 64,
        reset = 0x1f80,
        writable = (0..16) | 1 << 17,
    }
    /// The bits of `MXCSR` that a call keeps: all but the flags of exceptions.
    reg MXCSR_CONTROL { view = MXCSR.masked(6..32) }
    /// The x87 control word. Bit 6 is always set.
    reg FPCW {
        bits = 16,
        asm = "fpcr",
        also = "fcw",
        dwarf = 65,
        reset = 0x037f,
        writable = (0..6) | (8..13),
    }
    /// The x87 status word.
    reg FPSW { bits = 16, asm = "fpsr", also = "fsw", dwarf = 66 }
    /// The shapes of the AMX tiles.
    reg TMMCFG { bits = 512, dwarf = 154 }
    /// The shadow stack pointer.
    reg SSP { bits = 64 }

    // General-purpose classes. `r12`, `r13` and those with the same low bits come late: as the base
    // of an address, they take an extra byte.
    let early = R[8..12] | R[16..20] | R[22..28] | R[30..];
    let late = [R14, R15, R12, R13, R20, R21, R28, R29];
    let legacy = [RAX, RCX, RDX, RSI, RDI, RBX, RBP, RSP];
    let abcd = [RAX, RCX, RDX, RBX];

    class GR64 { regs = legacy[..5] | early | RBX | late | RBP | RSP | RIP, types(i64) }
    class GR32 { regs = (legacy | early | late).sub_reg(sub_32bit), types(i32) }
    class GR16 { regs = GR32.sub_reg(sub_16bit), types(i16) }
    // The second bytes are not allocated, since no instruction can name both one and `sil`.
    for (bytes, members) in [
        (GR8, GR8_NOREX | GR16.sub_reg(sub_8bit)),
        (GR8_NOREX2, GR8 - RB[16..]),
        (GR8_NOREX, [AL, CL, DL, AH, CH, DH, BL, BH]),
    ] {
        class bytes { regs = members, types(i8), order = bytes - GR8_ABCD_H }
    }
    class GR8_ABCD_L { regs = abcd.sub_reg(sub_8bit), types(i8) }
    class GR8_ABCD_H { regs = abcd.sub_reg(sub_8bit_hi), types(i8) }
    for (width, numbered, named) in [
        (16, RW, abcd.sub_reg(sub_16bit)),
        (32, RD, abcd.sub_reg(sub_32bit)),
        (64, R, abcd),
    ] {
        class GR~width~_NOREX2 { regs = GR~width - numbered[16..], types(i~width) }
        class GR~width~_NOREX { regs = GR~width - numbered, types(i~width) }
        class GR~width~_ABCD { regs = named, types(i~width) }
    }
    // What can be the index of an address.
    for (whole, held) in [
        (GR32, i32), (GR32_NOREX2, i32), (GR32_NOREX, i32),
        (GR64, i64), (GR64_NOREX2, i64), (GR64_NOREX, i64),
    ] {
        class whole~_NOSP { regs = whole - [ESP, RSP, RIP], types(held) }
    }
    for (general, members) in [
        (GR64_TC, legacy[..5] | [R8, R9, R11, RIP, RSP]), // free at a tail call
        (GR64_TCW64, legacy[..3] | R[8..12] | RIP | RSP),
        (GR64PLTSafe, GR64_NOREX2_NOSP - R10 - R11),
        (GR64_ArgRef, R10 | R11),
        (GR64_AD, RAX | RDX),
        (GR64_A, RAX),
    ] {
        class general { regs = members, types(i64) }
    }
    for (suffix, members) in [
        (TC, [EAX, ECX, EDX, ESP]), (ArgRef, [ECX, EDX]),
        // The pairs that inline assembly may ask for.
        (AD, [EAX, EDX]), (DC, [EDX, ECX]), (CB, [ECX, EBX]), (BSI, [EBX, ESI]),
        (SIDI, [ESI, EDI]), (DIBP, [EDI, EBP]), (BPSP, [EBP, ESP]),
    ] {
        class GR32_~suffix { regs = members, types(i32) }
    }
    /// What can hold a 32-bit address.
    class LOW32_ADDR_ACCESS { regs = GR32 | RIP, bits = 32, types(i32) }
    class LOW32_ADDR_ACCESS_RBP { regs = LOW32_ADDR_ACCESS | RBP, bits = 32, types(i32) }

    // Vector and scalar classes. Those that end in `X` have the registers that only EVEX can name.
    for (suffix, count) in [("X", 32), ("", 16)] {
        class VR128~suffix {
            regs = XMM[..count],
            types(v4f32, v2f64, v8f16, v8bf16, v16i8, v8i16, v4i32, v2i64, f128),
        }
        class VR256~suffix {
            regs = YMM[..count],
            types(v8f32, v4f64, v16f16, v16bf16, v32i8, v16i16, v8i32, v4i64),
        }
        class FR64~suffix { regs = XMM[..count], bits = 64, types(f64) }
        class FR32~suffix { regs = XMM[..count], bits = 32, types(f32) }
        class FR16~suffix { regs = XMM[..count], bits = 32, align = 16, types(f16) }
    }
    let wide_integers = [v64i8, v32i16, v16i32, v8i64];
    class VR512 { regs = ZMM, types(v16f32, v8f64, v32f16, v32bf16, wide_integers) }
    class VR512_0_15 { regs = ZMM[..16], types(v16f32, v8f64, wide_integers) }
    for lanes in [64, 32, 16, 8, 4, 2, 1] {
        class VK~lanes { regs = K, bits = lanes.max(16), types(v~lanes~i1) }
        /// Write masks. As one, `k0` means that there is none.
        class VK~lanes~WM { regs = K[1..], bits = lanes.max(16), types(v~lanes~i1) }
    }
    for lanes in [16, 8, 4, 2, 1] {
        class VK~lanes~PAIR { regs = KPairs, bits = 32, align = 16 }
    }
    class TILE { regs = TMM, types(x86amx), copy_cost = None }
    class VR64 { regs = MM, types(x86mmx) }

    // One place of the x87 stack is kept free, to shuffle the others.
    for width in [80, 64, 32] {
        class RFP~width { regs = FP[..7], bits = width, align = 32, types(f~width) }
    }
    class RFP80_7 { regs = FP7, align = 32, types(f80), allocatable = false }
    class RST { regs = ST, align = 32, types(f80, f64, f32), allocatable = false }

    class SEGMENT_REG { regs = [CS, DS, SS, ES, FS, GS], types(i16) }
    class CONTROL_REG { regs = CR, types(i64) }
    class DEBUG_REG { regs = DR, bits = 32, types(i32) }
    for (status, member, held) in [(CCR, EFLAGS, i32), (DFCCR, DF, i32), (FPCCR, FPSW, i16)] {
        class status { regs = member, types(held), copy_cost = None, allocatable = false }
    }

    syntax { sigil = "%" }
    syntax { classes = [VK16PAIR, VK8PAIR, VK4PAIR, VK2PAIR, VK1PAIR], form = first, of = K }

    // A call puts the return address on the stack.
    roles { stack_pointer = RSP, frame_pointer = RBP, program_counter = RIP }

    /// Integer arguments are passed in these.
    set Arguments {
        regs = match Abi { SystemV => [RDI, RSI, RDX, RCX, R8, R9], Windows => [RCX, RDX, R8, R9] },
    }
    /// Floating-point arguments are passed in these. On Windows, an argument of either kind uses up
    /// its position in both sets.
    set FloatArguments { regs = match Abi { SystemV => XMM[..8], Windows => XMM[..4] } }
    /// A function must restore these before it returns.
    /// A convention of the module `abi` lays out the frame that does.
    set CalleeSaved {
        regs = RBX | RBP | R[12..16] | match Abi {
            SystemV => [],
            Windows => RSI | RDI | match Gprs { Base => [], Apx => R[30..] } | XMM[6..16],
        },
    }
    /// These are never allocated. A function with a frame pointer reserves `rbp` too.
    set Reserved {
        regs = [RSP, RIP, SSP, MXCSR, FPCW, FPSW] | SEGMENT_REG
            | if system { [] } else { ST }
            | match Gprs { Base => R[16..], Apx => [] },
    }
}
