regdef::register_file! {
    /// The registers of 64-bit ARM.
    #[extensible]
    #[non_exhaustive]
    pub struct AArch64;

    // More members of `Reserved`.
    param also_reserved = [];
    // Whether each exception level has a stack pointer, of which `SP` is one.
    param has_levels = false;

    /// The variant of AAPCS64 that a function follows.
    mode Convention {
        /// The base standard.
        Base,
        /// That of functions marked `aarch64_vector_pcs`.
        Vector,
        /// That of functions that take or return SVE values.
        Scalable,
    }

    // General-purpose registers. Encoding 31 is the stack pointer or zero, by instruction.

    index sub_32 { bits = 32, offset = 0 }
    /// The low half of a general-purpose register.
    reg W[0..31] { bits = 32, encoding = n, dwarf = n, write = zero }
    /// A general-purpose register.
    reg X[0..31] {
        name = if n == 29 { "FP" } else if n == 30 { "LR" } else { "X{n}" },
        bits = 64,
        parts(sub_32 = W[n]),
        asm = "x{n}",
        also = if n == 16 || n == 17 { ["ip{n - 16}"] }
            else if n == 29 { ["fp"] }
            else if n == 30 { ["lr"] }
            else { [] },
        dwarf = n,
    }
    // The zero register comes next, so that a machine reads all 32 as one array.
    /// The low half of the zero register.
    reg WZR { bits = 32, encoding = 31, constant, also = "w31" }
    /// The zero register.
    reg XZR { bits = 64, parts(sub_32 = WZR), constant, also = "x31" }
    /// The low half of the stack pointer.
    reg WSP { bits = 32, encoding = 31, dwarf = 31, write = zero }
    /// The stack pointer.
    reg SP {
        bits = 64,
        parts(sub_32 = WSP),
        dwarf = 31,
        by = if has_levels { [PSTATE_SP, PSTATE_EL] } else { [] },
        selects = if PSTATE_SP == 0 { SP_EL0 } else { SP_EL[PSTATE_EL] },
    }

    for (width, bank, zero) in [(32, W, WZR), (64, X, XZR)] {
        index sube~width { bits = width, offset = 0 }
        index subo~width { bits = width, offset = width }
        /// An even register and the next, for `casp`.
        tuple bank~Pairs {
            of = bank | zero,
            size = 2,
            stride = 2,
            index = [sube~width, subo~width],
        }
    }
    index x8sub_[0..8] { bits = 64, offset = 64 * n }
    /// The eight registers of `ld64b` and `st64b`.
    tuple XOctets { of = X[..30], size = 8, stride = 2, index = x8sub_ }

    // The floating-point and vector bank. Each register is the low bits of the next, and a write
    // of one clears the rest.

    for (low, width) in [(bsub, 8), (hsub, 16), (ssub, 32), (dsub, 64), (zsub, 128)] {
        index low { bits = width, offset = 0 }
    }
    /// The low byte of a vector register.
    reg B[0..32] { bits = 8, encoding = n, dwarf = 64 + n, write = zero }
    /// A half-precision register.
    reg H[0..32] { bits = 16, parts(bsub = B[n]), dwarf = 64 + n, write = zero }
    /// A single-precision register.
    reg S[0..32] { bits = 32, parts(hsub = H[n]), dwarf = 64 + n, write = zero }
    /// A double-precision register.
    reg D[0..32] { bits = 64, parts(ssub = S[n]), dwarf = 64 + n, write = zero }
    /// A NEON vector register.
    reg Q[0..32] { bits = 128, parts(dsub = D[n]), also = "v{n}", dwarf = 64 + n, write = zero }
    /// An SVE vector register.
    reg Z[0..32] { bits = 128, scalable, parts(zsub = Q[n]), dwarf = 96 + n }

    // The lists of structure loads and stores, which wrap from 31 to 0.
    index DAt[0..4] { name = "dsub{n}", bits = 64, offset = 64 * n }
    index QAt[0..4] { name = "qsub{n}", bits = 128, offset = 128 * n }
    index ZAt[0..4] { name = "zsub{n}", bits = 128, offset = 128 * n, scalable }
    for bank in [D, Q, Z] {
        for size in 2..=4 {
            tuple bank~Lists~size { of = bank, size = size, wrap, index = bank~At }
        }
    }
    // SME2's strided lists, each spread over one half of the bank.
    for size in [2, 4] {
        for (half, regs) in [(Low, Z[..16]), (High, Z[16..])] {
            tuple half~Strided~size { of = regs, size = size, spacing = 16 / size, index = ZAt }
        }
    }

    // Predicates.

    index psub { bits = 16, offset = 0, scalable }
    index PAt[0..2] { name = "psub{n}", bits = 16, offset = 16 * n, scalable }
    /// An SVE predicate.
    reg P[0..16] { parts(psub = PN[n]), dwarf = 48 + n }
    /// A predicate, read as a counter.
    reg PN[0..16] { bits = 16, scalable, encoding = n, dwarf = 48 + n }
    tuple PPairs { of = P, size = 2, wrap, index = PAt }
    /// The first-fault register.
    reg FFR { bits = 16, scalable, dwarf = 47 }

    // SME's matrix. The rows of a tile alternate between two tiles of elements twice as wide.

    index zasubb { bits = 2048, offset = 0, scalable }
    /// SME's whole matrix.
    reg ZA { parts(zasubb = ZAB0) }
    for (tiles, count, element, halves, at) in [
        (ZAB, 1, "b", ZAH, zasubh),
        (ZAH, 2, "h", ZAS, zasubs),
        (ZAS, 4, "s", ZAD, zasubd),
        (ZAD, 8, "d", ZAQ, zasubq),
    ] {
        index at[0..2] { bits = 1024 / count, offset = 1024 / count * n, scalable }
        /// A tile of the matrix.
        reg tiles[0..count] {
            parts(at~0 = halves[n], at~1 = halves[n + count]),
            asm = "za{n}.{element}",
        }
    }
    /// A tile of the matrix.
    reg ZAQ[0..16] { bits = 128, scalable, squared, asm = "za{n}.q", encoding = n }
    /// SME2's lookup table.
    reg ZT0 { bits = 512 }

    // Status and control. An encoding is the 16 bits `op0:op1:CRn:CRm:op2` of `mrs` and `msr`.

    /// The processor's state, as an exception saves it in an `SPSR`. It starts at EL1, on that
    /// level's stack, with interrupts masked.
    reg PSTATE {
        bits = 64,
        reset = 0x3c5,
        writable = 1 | (2..5) | (6..14) | (20..26) | (28..32),
    }
    /// The condition flags.
    reg NZCV {
        bits = 32,
        encoding = 0xda10,
        also = "s3_3_c4_c2_0",
        view = PSTATE.masked(28..32),
        writable = 28..32,
    }
    /// Floating-point control.
    reg FPCR { bits = 64, encoding = 0xda20, also = "s3_3_c4_c4_0", writable = (0..3) | (8..14) | (15..27) }
    /// Floating-point status.
    reg FPSR { bits = 64, encoding = 0xda21, also = "s3_3_c4_c4_1", writable = (0..5) | 1 << 7 | (27..32) }
    /// The formats of 8-bit floating point.
    reg FPMR { bits = 64, encoding = 0xda22, also = "s3_3_c4_c4_2", writable = (0..9) | (14..23) | (24..38) }
    /// The SVE vector length in units of 64 bits, for unwinders.
    reg VG { bits = 64, dwarf = 46, reset = 2, times_scale }

    // General-purpose classes. The argument registers are tried last.
    for (width, bank, zero, stack) in [(32, W, WZR, WSP), (64, X, XZR, SP)] {
        for (general, members) in [
            (GPR~width, bank | zero),
            (GPR~width~sp, bank | stack),
            (GPR~width~common, bank),
        ] {
            class general { regs = members, types(i~width), order = general.rotate_left(8) }
        }
        class GPR~width~all { regs = bank | zero | stack, types(i~width) }
        class GPR~width~arg { regs = bank[..8], types(i~width) }
        class GPR~width~sponly { regs = stack, types(i~width) }
        class bank~SeqPairsClass { regs = bank~Pairs, align = width }
    }
    /// What survives the veneer that a linker may put in a call.
    class GPR64noip { regs = GPR64 - [X16, X17, LR], types(i64), order = GPR64noip.rotate_left(8) }
    /// What is free at a tail call.
    class tcGPR64 { regs = X[..19], types(i64) }
    class tcGPRnotx16 { regs = tcGPR64 - X16, types(i64) }
    class tcGPRnotx16x17 { regs = tcGPR64 - X16 - X17, types(i64) }
    class tcGPRx16x17 { regs = X16 | X17, types(i64) }
    class tcGPRx17 { regs = X17, types(i64) }
    class GPR64x8Class { regs = XOctets, types(i64x8) }
    // The registers that can select a slice of the matrix.
    class MatrixIndexGPR32_8_11 { regs = W[8..=11], types(i32) }
    class MatrixIndexGPR32_12_15 { regs = W[12..=15], types(i32) }
    class FIXED_REGS { regs = [FP, SP, VG, FFR], bits = 64, types(i64) }
    class CCR { regs = NZCV, types(i32), copy_cost = None, allocatable = false }

    // Floating-point and NEON classes. Instructions that pick an element reach fewer registers.
    let quads = [v16i8, v8i16, v4i32, v2i64, v4f32, v2f64];
    let short_integers = [v8i8, v4i16, v2i32, v1i64];
    class FPR8 { regs = B, types(i8, aarch64mfp8) }
    class FPR16 { regs = H, types(f16, bf16, i16) }
    class FPR32 { regs = S, types(f32, i32) }
    class FPR64 { regs = D, types(f64, i64, v2f32, v1f64, short_integers, v4f16, v4bf16) }
    class FPR128 { regs = Q, types(quads, f128, v8f16, v8bf16) }
    class FPR16_lo { regs = H[..16], types(f16) }
    class FPR64_lo { regs = D[..16], types(short_integers, v4f16, v4bf16, v2f32, v1f64) }
    class FPR128_lo { regs = Q[..16], types(quads, v8f16, v8bf16) }
    class FPR128_0to7 { regs = Q[..8], types(quads, v8f16, v8bf16) }
    for (size, doubles, vectors) in [(2, DD, QQ), (3, DDD, QQQ), (4, DDDD, QQQQ)] {
        class doubles { regs = DLists~size, align = 64 }
        class vectors { regs = QLists~size, align = 128 }
    }

    // SVE and SME classes.
    for (vectors, members) in [
        (ZPR, Z),
        (ZPR_4b, Z[..16]),
        (ZPR_3b, Z[..8]),
        (ZPRMul2, Z.step_by(2)),
        (ZPRMul2_Lo, Z[..16].step_by(2)),
        (ZPRMul2_Hi, Z[16..].step_by(2)),
        (ZPRMul4, Z.step_by(4)),
    ] {
        class vectors {
            regs = members,
            types(
                nxv16i8, nxv8i16, nxv4i32, nxv2i64, nxv2f16, nxv4f16, nxv8f16,
                nxv2bf16, nxv4bf16, nxv8bf16, nxv2f32, nxv4f32, nxv2f64,
            ),
        }
    }
    class ZPR_K { regs = Z[20..24] | Z[28..], types(nxv16i8) }
    for size in 2..=4 {
        class ZPR~size { regs = ZLists~size, align = 128 }
    }
    for size in [2, 4] {
        let (aligned, strided) = (ZPR~size~Mul~size, ZPR~size~Strided);
        class aligned { regs = ZLists~size.step_by(size), align = 128 }
        class strided { regs = LowStrided~size | HighStrided~size, align = 128 }
        #[allow(inherited_encoding_clash, reason = "the instruction says which kind of list it takes")]
        class strided~OrContiguous { regs = strided | aligned, align = 128 }
    }
    class ZPR2Mul2_Lo { regs = ZPR2Mul2[..8], align = 128 }
    class ZPR2Mul2_Hi { regs = ZPR2Mul2[8..], align = 128 }

    let masks = [nxv16i1, nxv8i1, nxv4i1, nxv2i1, nxv1i1];
    for (predicates, bank, held) in [(PPR, P, masks), (PNR, PN, [aarch64svcount])] {
        class predicates { regs = bank, types(held) }
        class predicates~_3b { regs = bank[..8], types(held) }
        class predicates~_p8to15 { regs = bank[8..], types(held) }
    }
    class PPRMul2 { regs = P.step_by(2), types(masks) }
    class PPRorPNR { regs = P | PN, types(masks, aarch64svcount) }
    class PPR2 { regs = PPairs, align = 16 }
    class PPR2Mul2 { regs = PPairs.step_by(2), align = 16 }

    class MPR { regs = ZA, allocatable = false }
    for (element, tiles) in [(8, ZAB), (16, ZAH), (32, ZAS), (64, ZAD), (128, ZAQ)] {
        class MPR~element { regs = tiles, allocatable = false }
    }
    class ZTR { regs = ZT0 }

    // Operands. A suffix gives the size of the elements, and for NEON their number.
    syntax { classes = WSeqPairsClass, form = pair, of = W | WZR }
    syntax { classes = XSeqPairsClass, form = pair, of = X | XZR }
    syntax { classes = GPR64x8Class, form = first, of = X }
    for (bank, singles, lists) in [
        (D, [FPR64, FPR64_lo], [DD, DDD, DDDD]),
        (Q, [FPR128, FPR128_lo, FPR128_0to7], [QQ, QQQ, QQQQ]),
    ] {
        syntax { classes = singles }
        syntax { classes = singles, name = "vector", of = bank, asm = "v{n}", suffix = "." }
        syntax { classes = singles | lists, form = list, of = bank, asm = "v{n}", suffix = "." }
    }
    let vectors = [ZPR, ZPR_4b, ZPR_3b, ZPRMul2, ZPRMul2_Lo, ZPRMul2_Hi, ZPRMul4, ZPR_K];
    let pairs = [ZPR2, ZPR2Mul2, ZPR2Mul2_Lo, ZPR2Mul2_Hi, ZPR2Strided, ZPR2StridedOrContiguous];
    let longer = [ZPR3, ZPR4, ZPR4Mul4, ZPR4Strided, ZPR4StridedOrContiguous];
    let predicates = [PPR, PPR_3b, PPR_p8to15, PPRMul2, PNR, PNR_3b, PNR_p8to15, PPRorPNR];
    syntax { classes = vectors | predicates | MPR, suffix = "." }
    syntax { classes = vectors | pairs, form = list, of = Z, suffix = "." }
    syntax { classes = longer, form = range, of = Z, suffix = "." }
    syntax { classes = PPR2 | PPR2Mul2, form = list, of = P, suffix = "." }
    for (element, tiles, letter) in [
        (8, ZAB, "b"), (16, ZAH, "h"), (32, ZAS, "s"), (64, ZAD, "d"), (128, ZAQ, "q"),
    ] {
        syntax { classes = MPR~element }
        for (slice, way) in [("horizontal", "h"), ("vertical", "v")] {
            syntax { classes = MPR~element, name = slice, of = tiles, asm = "za{n}{way}.{letter}" }
        }
    }
    syntax { classes = MPR8, name = "whole", of = ZAB, asm = "za" } // as `zero` is printed

    roles { stack_pointer = SP, frame_pointer = FP, return_address = LR }

    /// AAPCS64 passes integer arguments in these, and the address of a large result in `x8`.
    set Arguments { regs = X[..8] }
    /// It passes floating-point and vector arguments in these, or in their low parts.
    set FloatArguments { regs = match Convention { Base | Vector => Q[..8], Scalable => Z[..8] } }
    /// A function must restore these before it returns; `x30`, if it makes calls.
    /// A convention of the module `abi` lays out the frame that does.
    set CalleeSaved {
        regs = X[19..] | match Convention {
            Base => D[8..16],
            Vector => Q[8..24],
            Scalable => Z[8..24] | P[4..],
        },
    }
    /// These are never allocated. Apple's platforms, Android and Windows reserve `x18` too.
    set Reserved { regs = [SP, XZR, FP, FFR, VG, FPCR, FPSR, FPMR, ZA, ZT0] | also_reserved }
}
