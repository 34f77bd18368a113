regdef::register_file! {
    /// The registers of 32-bit ARM.
    #[extensible]
    pub struct Arm;

    /// The instruction set. Thumb1 allocates only the low registers.
    mode Isa { A32, Thumb2, Thumb1 }

    index gsub_[0..2] { bits = 32, offset = 32 * n }
    index ssub_[0..16] { bits = 32, offset = 32 * n }
    index dsub_[0..8] { bits = 64, offset = 64 * n }
    index qsub_[0..4] { bits = 128, offset = 128 * n }
    index qqsub_[0..2] { bits = 256, offset = 256 * n }

    // Core registers. Those above r7 cost more, since most 16-bit instructions cannot name them.

    /// A general-purpose register.
    reg R[0..4] { bits = 32, encoding = n, dwarf = n, also = "a{n + 1}" }
    /// A general-purpose register.
    reg R[4..8] { bits = 32, encoding = n, dwarf = n, also = "v{n - 3}" }
    let roles = [["v5"], ["v6", "sb"], ["v7", "sl"], ["v8", "fp"], ["ip"]];
    /// A general-purpose register.
    reg R[8..13] { bits = 32, encoding = n, dwarf = n, cost = 1, also = roles[n - 8] }
    /// The stack pointer.
    reg SP { bits = 32, encoding = 13, dwarf = 13, cost = 1, also = "r13" }
    /// The link register.
    reg LR { bits = 32, encoding = 14, dwarf = 14, cost = 1, also = "r14" }
    /// The program counter.
    reg PC { bits = 32, encoding = 15, dwarf = 15, cost = 1, also = "r15" }
    /// What Armv8.1-M's conditional selects read as zero, in the place of `pc`.
    reg ZR { bits = 32, encoding = 15, constant }
    /// An even register and the next, for `ldrexd` and `strexd`.
    tuple RPairs { of = R | SP, size = 2, stride = 2, index = gsub_ }

    // The floating-point and vector bank: three views of 256 bytes, the first reaching only half.

    /// A single-precision register. Its DWARF number is obsolescent, so it is only read.
    reg S[0..32] { bits = 32, encoding = n, also_dwarf = 64 + n }
    /// A double-precision register.
    reg D[0..16] { parts(ssub_0 = S[2 * n], ssub_1 = S[2 * n + 1]), encoding = n, dwarf = 256 + n }
    /// A double-precision register with no single-precision halves.
    reg D[16..32] { bits = 64, encoding = n, dwarf = 256 + n }
    /// A vector register.
    reg Q[0..16] { parts(dsub_0 = D[2 * n], dsub_1 = D[2 * n + 1]), encoding = n }

    // The lists of structure loads and stores. Those that start at an even `D` are Q registers or
    // pairs of them: `D0_D1` is `Q0`.
    tuple QPairs { of = Q, size = 2, index = qsub_ }
    tuple QQuads { of = QPairs, size = 2, spacing = 2, index = qqsub_ }
    for (size, list) in [(2, DPairs), (3, DTriples), (4, DQuads)] {
        tuple list { of = D, size = size, index = dsub_ }
        tuple Spaced~list { of = D, size = size, spacing = 2, index = dsub_.step_by(2) }
    }

    // Status and system registers.

    /// The current status. Its encoding is the R bit of `mrs` and `msr`.
    reg CPSR { bits = 32, encoding = 0 }
    /// The status that an exception saved. Its encoding is the R bit of `mrs` and `msr`.
    reg SPSR { bits = 32, encoding = 1, dwarf = 128 }
    /// The application's view of the status. In the list of `clrm`, it takes the place of `pc`.
    reg APSR { bits = 32, encoding = 15 }
    /// The condition flags, which `vmrs` and `mrc` can write in the place of `pc`.
    reg APSR_NZCV { bits = 32, encoding = 15 }
    /// The progress of an `it` block. No instruction names it.
    reg ITSTATE { bits = 32 }

    // The encodings from here on are those of `vmrs` and `vmsr`.
    for (identity, code) in [(FPSID, 0), (MVFR0, 7), (MVFR1, 6), (MVFR2, 5)] {
        /// Says which floating-point unit this is, or what it can do.
        reg identity { bits = 32, encoding = code, constant }
    }
    for (status, code) in [
        (FPEXC, 8), (FPINST, 9), (FPINST2, 10), (FPSCR_NZCV, None), (FPSCR_RM, None),
        (FPSCR_NZCVQC, 2), (FPCXTNS, 14), (FPCXTS, 15), (VPR, 12),
    ] {
        reg status { bits = 32, encoding = code }
    }
    /// Floating-point status and control. Its flags and its rounding mode are tracked apart.
    reg FPSCR { bits = 32, encoding = 1, aliases = [FPSCR_NZCV, FPSCR_RM] }
    /// MVE's lane predicate.
    reg P0 { bits = 16, encoding = 13 }
    /// The authentication code of the return address, for unwinders.
    reg RA_AUTH_CODE { bits = 32, dwarf = 143 }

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
            order = match Isa { A32 | Thumb2 => LR & core | core - APSR_NZCV, Thumb1 => tGPR },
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
            order = match Isa { A32 | Thumb2 => core, Thumb1 => core & tGPR },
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
    class GPRwithAPSRnosp { regs = rGPR | APSR, types(i32), allocatable = false }
    class GPRwithAPSR_NZCVnosp { regs = rGPR | APSR_NZCV, types(i32), allocatable = false }
    class GPRPair { regs = RPairs }
    class GPRPairnosp { regs = RPairs - R12_SP }

    // Status classes.
    class CCR { regs = CPSR, types(i32), copy_cost = None, allocatable = false }
    class FP_STATUS_REGS { regs = FPSCR | FPEXC, types(i32), copy_cost = None, allocatable = false }
    class cl_FPSCR_NZCV { regs = FPSCR_NZCV, types(i32), copy_cost = None }
    class FPCXTRegs { regs = FPCXTNS, types(i32) }
    class VCCR { regs = VPR, types(i32, v16i1, v8i1, v4i1, v2i1) }

    // Floating-point and vector classes. Even `S` registers come first, so that unrelated values do
    // not share a `D`; the upper half of the bank comes first, since no `S` can use it.
    let doubles = [f64, v8i8, v4i16, v2i32, v1i64, v2f32, v4f16, v4bf16];
    let quads = [v16i8, v8i16, v4i32, v2i64, v4f32, v2f64];
    class SPR { regs = S, types(f32), order = S.step_by(2) | S }
    class HPR { regs = S, bits = 16, align = 32, types(f16, bf16), order = S.step_by(2) | S }
    class DPR { regs = D, types(doubles), order = D.rotate_left(16) }
    class QPR { regs = Q, types(quads, v8f16, v8bf16), order = Q.rotate_left(8) }
    class DPR_VFP2 { regs = D[..16], types(doubles) }
    class QPR_VFP2 { regs = Q[..8], types(quads) }
    // The registers from which NEON can take a 16-bit scalar.
    class SPR_8 { regs = S[..16], types(f32) }
    class DPR_8 { regs = D[..8], types(doubles) }
    class QPR_8 { regs = Q[..4], types(quads) }
    /// What `vscclrm` can list.
    class FPWithVPR { regs = S | D | VPR, bits = 32, types(f32), allocatable = false }

    // Register lists.
    class DPair { regs = DPairs, types(quads), order = Q.rotate_left(8) | DPairs.rotate_left(16) }
    class DTriple { regs = DTriples }
    class DQuad { regs = DQuads, types(v4i64) }
    class DPairSpc { regs = SpacedDPairs, align = 64, types(v2i64) }
    class DTripleSpc { regs = SpacedDTriples }
    class DQuadSpc { regs = SpacedDQuads, align = 64, types(v4i64) }
    class QQPR { regs = QPairs, types(v4i64), order = QPairs.rotate_left(8) }
    class QQQQPR { regs = QQuads, align = 256, types(v8i64), order = QQuads.rotate_left(8) }

    // MVE has only `q0` to `q7`.
    class MQPR { regs = Q[..8], types(quads, v8f16) }
    class MQQPR { regs = QPairs[..7], types(v4i64) }
    class MQQQQPR { regs = QQuads[..5], align = 256, types(v8i64) }

    // Thumb code keeps its frame pointer low, where every instruction can name it.
    roles {
        stack_pointer = SP,
        frame_pointer = match Isa { A32 => R11, Thumb2 | Thumb1 => R7 },
        return_address = LR,
        program_counter = PC,
    }

    /// The AAPCS passes integer arguments in these.
    set Arguments { regs = R[..4] }
    /// Its hard-float variant passes floating-point arguments in these, or in their halves or
    /// pairs.
    set FloatArguments { regs = D[..8] }
    /// A function must restore these before it returns; `lr`, if it makes calls.
    set CalleeSaved { regs = R[4..12] | LR | D[8..16] }
    /// These are never allocated. A platform may reserve `r9` and a frame pointer too.
    set Reserved { regs = [SP, PC, ZR, APSR_NZCV, FPSCR, FPSCR_RM] }
}
