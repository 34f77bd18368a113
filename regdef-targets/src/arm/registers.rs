regdef::register_file! {
    /// The registers of 32-bit ARM.
    #[extensible]
    #[non_exhaustive]
    pub struct Arm;

    // The microcontroller profile has other modes and status, no NEON, and half of the bank.
    param m_profile = false;

    if m_profile {
        /// The version of the architecture, with all of its optional extensions.
        mode Architecture {
            /// Armv7-M and Armv7E-M: the Cortex-M3, M4 and M7.
            V7M,
            /// Armv8-M Baseline: the Cortex-M23. It allocates only the low registers.
            V8MBaseline,
            /// Armv8-M Mainline: the Cortex-M33.
            V8MMainline,
            /// Armv8.1-M: the Cortex-M55 and M85.
            V81M,
        }
        /// Whether there are registers for floating point or MVE. Baseline never has them.
        mode Fpu { Present, Absent }
    } else {
        /// The instruction set. Thumb1 allocates only the low registers.
        mode Isa { A32, Thumb2, Thumb1 }
        /// How many double-precision registers there are.
        mode Fpu {
            /// 32, as with NEON.
            D32,
            /// Only `d0` to `d15`, and no NEON: VFPv2, and the VFPv3-D16 of a Cortex-R5F.
            D16,
        }
    }
    // In either profile: where there is only Thumb1, and where Armv8.1-M's registers can be.
    let (isa, thumb1, v8_1m) =
        if m_profile { (Architecture, V8MBaseline, V81M) } else { (Isa, Thumb1, Thumb2) };

    index gsub_[0..2] { bits = 32, offset = 32 * n }
    index ssub_[0..16] { bits = 32, offset = 32 * n }
    index dsub_[0..8] { bits = 64, offset = 64 * n }
    index qsub_[0..4] { bits = 128, offset = 128 * n }
    index qqsub_[0..2] { bits = 256, offset = 256 * n }

    // Core registers. Those above r7 cost more, since most 16-bit instructions cannot name them.

    /// A general-purpose register.
    reg R[0..4] { bits = 32, encoding = n, dwarf = n, also = "a{n + 1}" }
    /// A general-purpose register.
    reg R[4..8] {
        bits = 32, encoding = n, dwarf = n, also = if n == 7 { ["v4", "wr"] } else { "v{n - 3}" },
    }
    let roles = [["v5"], ["v6", "sb"], ["v7", "sl"], ["v8", "fp"], ["ip"]];
    /// A general-purpose register.
    reg R[8..13] { bits = 32, encoding = n, dwarf = n, cost = 1, also = roles[n - 8] }
    /// The stack pointer. A microcontroller has two, and its handlers always use the main one.
    reg SP {
        bits = 32, encoding = 13, dwarf = 13, cost = 1, also = "r13",
        writable = if m_profile { 2.. } else { 0.. },
        by = if m_profile { [IPSR_ISR, CONTROL_SPSEL] } else { [] },
        selects = if IPSR_ISR == 0 && CONTROL_SPSEL == 1 { PSP } else { MSP },
    }
    /// The link register.
    reg LR {
        bits = 32, encoding = 14, dwarf = 14, cost = 1, also = "r14",
        reset = if m_profile { 0xffff_ffff } else { 0 },
    }
    /// The program counter.
    reg PC { bits = 32, encoding = 15, dwarf = 15, cost = 1, also = "r15", writable = 1.. }
    /// What Armv8.1-M's conditional selects read as zero, in the place of `pc`.
    reg ZR { bits = 32, encoding = 15, constant, exists = match isa { v8_1m => true, _ => false } }
    /// An even register and the next, for `ldrexd` and `strexd`.
    tuple RPairs { of = R | SP, size = 2, stride = 2, index = gsub_ }

    // The floating-point and vector bank: three views of 256 bytes, the first reaching only half.

    /// A single-precision register. Its DWARF number is obsolescent, so it is only read.
    reg S[0..32] {
        bits = 32,
        encoding = n,
        also_dwarf = 64 + n,
        exists = if m_profile {
            match isa { thumb1 => false, _ => match Fpu { Present => true, Absent => false } }
        } else {
            true
        },
    }
    /// A double-precision register.
    reg D[0..16] { parts(ssub_0 = S[2 * n], ssub_1 = S[2 * n + 1]), encoding = n, dwarf = 256 + n }
    if !m_profile {
        /// A double-precision register with no single-precision halves.
        reg D[16..32] {
            bits = 64, encoding = n, dwarf = 256 + n,
            exists = match Fpu { D32 => true, D16 => false },
        }
    }
    let vectors = if m_profile { 8 } else { 16 };
    /// A vector register.
    reg Q[0..vectors] {
        parts(dsub_0 = D[2 * n], dsub_1 = D[2 * n + 1]),
        encoding = n,
        exists = match isa { v8_1m => true, _ => !m_profile },
    }

    // The lists of structure loads and stores. Those that start at an even `D` are Q registers or
    // pairs of them: `D0_D1` is `Q0`.
    tuple QPairs { of = Q, size = 2, index = qsub_ }
    tuple QQuads { of = QPairs, size = 2, spacing = 2, index = qqsub_ }
    if !m_profile {
        for (size, list) in [(2, DPairs), (3, DTriples), (4, DQuads)] {
            tuple list { of = D, size = size, index = dsub_ }
            tuple Spaced~list { of = D, size = size, spacing = 2, index = dsub_.step_by(2) }
        }
    }

    // The program's status.

    let status = if m_profile { XPSR } else { CPSR };
    if m_profile {
        /// The program's status, as an exception saves it. It starts in Thumb state.
        reg XPSR {
            bits = 32,
            encoding = 3,
            also = "psr",
            reset = 1 << 24,
            writable = (0..9) | (10..20) | 1 << 21 | (24..32),
        }
    } else {
        /// The current status. Its encoding is the R bit of `mrs` and `msr`. It starts in
        /// Supervisor mode, with interrupts masked.
        reg CPSR { bits = 32, encoding = 0, reset = 0x1d3 }
        /// The status that an exception saved. Its encoding is the R bit of `mrs` and `msr`.
        reg SPSR { bits = 32, encoding = 1, dwarf = 128 }
    }
    /// The application's view of the status: the flags `N`, `Z`, `C`, `V`, `Q` and `GE`.
    reg APSR {
        view = status.masked((16..20) | (27..32)),
        encoding = if m_profile { 0 } else { 15 },
    }
    /// The condition flags, which `vmrs` and `mrc` can write in the place of `pc`.
    reg APSR_NZCV { view = status.masked(28..32), encoding = 15 }
    /// The progress of an `it` block. No instruction names it.
    reg ITSTATE {
        bits = 32,
        view = status.bits(25..27, 10..16),
        exists = match isa { thumb1 => false, _ => true },
    }
    // In the list of `clrm`, `apsr` takes the place of `pc`.
    let cleared_status = if m_profile { APSR_CLRM } else { APSR };
    if m_profile {
        /// `APSR`, with the number that it has in the list of `clrm`.
        reg APSR_CLRM {
            view = APSR,
            asm = "apsr",
            encoding = 15,
            exists = match isa { v8_1m => true, _ => false },
        }
    }

    // Floating-point and MVE status. The encodings are those of `vmrs` and `vmsr`.

    if !m_profile {
        for (identity, code) in [(FPSID, 0), (MVFR0, 7), (MVFR1, 6), (MVFR2, 5)] {
            /// Says which floating-point unit this is, or what it can do.
            reg identity { bits = 32, encoding = code, constant }
        }
        for (exception, code) in [(FPEXC, 8), (FPINST, 9), (FPINST2, 10)] {
            /// Enables the floating-point unit, or describes its exception.
            reg exception { bits = 32, encoding = code }
        }
    }
    /// The flags of a floating-point comparison.
    reg FPSCR_NZCV { view = FPSCR.masked(28..32) }
    /// The rounding mode.
    reg FPSCR_RM { view = FPSCR.masked(22..24) }
    /// The flags of a comparison, and that of saturation.
    reg FPSCR_NZCVQC {
        view = FPSCR.masked(27..32),
        encoding = 2,
        exists = match isa { v8_1m => true, _ => false },
    }
    for (context, code, gnu) in [(FPCXTNS, 14, "fpcxt_ns"), (FPCXTS, 15, "fpcxt_s")] {
        /// What a call between security states saves. It lacks bit 31, which is `CONTROL.SFPA`.
        reg context {
            view = FPSCR.masked(0..28),
            also = gnu,
            encoding = code,
            exists = match isa { v8_1m => true, _ => false },
        }
    }
    /// MVE's predication: the lane predicate, and the progress of a `vpt` block.
    reg VPR {
        bits = 32,
        encoding = 12,
        writable = 0..24,
        exists = match isa {
            v8_1m => if m_profile { match Fpu { Present => true, Absent => false } } else { true },
            _ => false,
        },
    }
    /// Floating-point status and control.
    reg FPSCR {
        bits = 32,
        encoding = 1,
        // Microcontrollers have no traps and no stride.
        writable = if m_profile { 0xffcf_009f } else { 0xffff_9f9f },
        exists = if m_profile {
            match isa { thumb1 => false, _ => match Fpu { Present => true, Absent => false } }
        } else {
            true
        },
    }
    /// MVE's lane predicate.
    reg P0 { view = VPR.bits(0..16), encoding = 13 }
    /// The authentication code of the return address, for unwinders.
    reg RA_AUTH_CODE { bits = 32, dwarf = 143, exists = match isa { v8_1m => true, _ => false } }

    // Core classes. `lr` is tried first, since a function that makes calls saves it anyway.
    for (core, members) in [
        (GPR, R | SP | LR | PC),
        (GPRnopc, GPR - PC),
        (GPRnosp, GPR - SP),
        (GPRnoip, GPR - R12 - LR),
        (rGPR, GPR - SP - PC),
        (GPRwithAPSR, GPRnopc | APSR_NZCV),
        (GPRwithZR, GPRnopc | ZR),
        (GPRwithZRnosp, rGPR | ZR),
    ] {
        class core {
            regs = members,
            types(i32),
            order = match isa { thumb1 => tGPR, _ => LR & core | core - APSR_NZCV },
        }
    }
    for (core, members) in [
        (tGPREven, R.step_by(2) | LR),
        (tGPROdd, R[1..].step_by(2)),
        (tcGPR, R[..4] | R12), // free at a tail call
    ] {
        class core {
            regs = members,
            types(i32),
            order = match isa { thumb1 => core & tGPR, _ => core },
        }
    }
    /// The low registers, which every Thumb instruction can name.
    class tGPR { regs = R[..8], types(i32) }
    /// The high registers.
    class hGPR { regs = GPR - tGPR, types(i32) }
    class tGPRwithpc { regs = tGPR | PC, types(i32) }
    class tcGPRnotr12 { regs = tcGPR - R12, types(i32) }
    class GPRsp { regs = SP, types(i32) }
    class GPRlr { regs = LR, types(i32) }
    class GPRwithAPSRnosp { regs = rGPR | cleared_status, types(i32), allocatable = false }
    class GPRwithAPSR_NZCVnosp { regs = rGPR | APSR_NZCV, types(i32), allocatable = false }
    class GPRPair { regs = RPairs }
    class GPRPairnosp { regs = RPairs - R12_SP }

    // Status classes.
    class CCR { regs = status, types(i32), copy_cost = None, allocatable = false }
    class FP_STATUS_REGS {
        regs = if m_profile { FPSCR } else { FPSCR | FPEXC },
        types(i32),
        copy_cost = None,
        allocatable = false,
    }
    class cl_FPSCR_NZCV { regs = FPSCR_NZCV, types(i32), copy_cost = None }
    class FPCXTRegs { regs = FPCXTNS, types(i32) }
    class VCCR { regs = VPR, types(i32, v16i1, v8i1, v4i1, v2i1) }

    // Floating-point and vector classes. Even `S` registers come first, so that unrelated values do
    // not share a `D`; the upper half of the bank comes first, since no `S` can use it.
    let doubles = [f64, v8i8, v4i16, v2i32, v1i64, v2f32, v4f16, v4bf16];
    let quads = [v16i8, v8i16, v4i32, v2i64, v4f32, v2f64];
    class SPR { regs = S, types(f32), order = S.step_by(2) | S }
    class HPR { regs = S, bits = 16, align = 32, types(f16, bf16), order = S.step_by(2) | S }
    class DPR { regs = D, types(doubles), order = D[16..] | D }
    class QPR { regs = Q, types(quads, v8f16, v8bf16), order = Q[8..] | Q }
    class DPR_VFP2 { regs = D[..16], types(doubles) }
    class QPR_VFP2 { regs = Q[..8], types(quads) }
    if !m_profile {
        // The registers from which NEON can take a 16-bit scalar.
        class SPR_8 { regs = S[..16], types(f32) }
        class DPR_8 { regs = D[..8], types(doubles) }
        class QPR_8 { regs = Q[..4], types(quads) }
    }
    /// What `vscclrm` can list.
    class FPWithVPR { regs = S | D | VPR, bits = 32, types(f32), allocatable = false }

    // NEON's register lists.
    if !m_profile {
        #[allow(inherited_encoding_clash, reason = "a list is encoded by its first `D`, not as a `Q`")]
        class DPair {
            regs = DPairs,
            types(quads),
            order = Q.rotate_left(8) | DPairs.rotate_left(16),
        }
        class DTriple { regs = DTriples }
        #[allow(inherited_encoding_clash, reason = "a list is encoded by its first `D`, not as a `Q`")]
        class DQuad { regs = DQuads, types(v4i64) }
        class DPairSpc { regs = SpacedDPairs, align = 64, types(v2i64) }
        class DTripleSpc { regs = SpacedDTriples }
        class DQuadSpc { regs = SpacedDQuads, align = 64, types(v4i64) }
        class QQPR { regs = QPairs, types(v4i64), order = QPairs.rotate_left(8) }
        class QQQQPR { regs = QQuads, align = 256, types(v8i64), order = QQuads.rotate_left(8) }
    }

    // MVE has only `q0` to `q7`.
    class MQPR { regs = Q[..8], types(quads, v8f16) }
    class MQQPR { regs = QPairs[..7], types(v4i64) }
    class MQQQQPR { regs = QQuads[..5], align = 256, types(v8i64) }

    // Operands. In NEON's lists, each register may have a lane, `[1]`, or all of them, `[]`.
    syntax { classes = GPRPair | GPRPairnosp, form = pair, of = R | SP }
    syntax { classes = GPRPair | GPRPairnosp, form = first, of = R | SP } // as objdump prints it
    syntax { classes = MQQPR | MQQQQPR, form = list, of = Q }
    // `vpush {q4}` is `vpush {d8, d9}`.
    syntax { classes = DPR, list_shorthand = Q }
    syntax { classes = DPR_VFP2, list_shorthand = Q[..8] }
    if !m_profile {
        // `mrs` has one encoding for both, which LLVM prints as `apsr`.
        syntax { classes = CCR }
        syntax { classes = CCR, name = "application", of = CPSR, asm = "apsr" }
        syntax { classes = DPR_8, list_shorthand = Q[..4] }
        let doubles = DPR | DPR_VFP2 | DPR_8;
        syntax {
            classes = doubles | DPair | DTriple | DQuad | DPairSpc | DTripleSpc | DQuadSpc | QQPR,
            form = list,
            of = D,
            suffix = "[]",
        }
        syntax { classes = QQQQPR, form = range, of = D }
        syntax { classes = DPair | DQuad | QQPR | QQQQPR, name = "quads", form = list, of = Q }
    }

    // Thumb code keeps its frame pointer low, where every instruction can name it.
    roles {
        stack_pointer = SP,
        frame_pointer = if m_profile { R7 } else { match Isa { A32 => R11, _ => R7 } },
        return_address = LR,
        program_counter = PC,
    }

    /// The AAPCS passes integer arguments in these.
    set Arguments { regs = R[..4] }
    /// Its hard-float variant passes floating-point arguments in these, or in their halves or
    /// pairs.
    set FloatArguments { regs = D[..8] }
    /// A function must restore these before it returns; `lr`, if it makes calls.
    /// A convention of the module `abi` lays out the frame that does.
    set CalleeSaved { regs = R[4..12] | LR | D[8..16] }
    /// These are never allocated. A platform may reserve `r9` and a frame pointer too.
    set Reserved { regs = [SP, PC, ZR, APSR_NZCV, FPSCR, FPSCR_RM] }
}
