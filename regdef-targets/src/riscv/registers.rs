regdef::register_file! {
    /// The registers of 64-bit RISC-V.
    #[extensible]
    #[non_exhaustive]
    pub struct RiscV;

    // The width of an integer register: 32 or 64.
    param xlen = 64;
    // An extension's registers that are never allocated. The last extension to set it lists all.
    param also_reserved = [];

    /// How registers are spelled.
    mode Naming {
        /// By role: `a0`, `fs1`.
        Abi,
        /// By number: `x10`, `f9`.
        Numeric,
    }
    /// The variant of LP64D or ILP32D that a function follows.
    mode Convention {
        /// The standard one, under which a call clobbers every vector register.
        Base,
        /// That of functions that take or return vectors.
        Vector,
    }
    /// The base integer instruction set, with its calling convention.
    mode Base {
        /// 32 integer registers.
        I,
        /// Only `x0` to `x15`. Calls follow ILP32E or LP64E, which pass floats as integers.
        E,
    }

    for width in [16, 32, 64] {
        index sub_~width { bits = width, offset = 0 }
    }
    index sub_gpr_even { bits = xlen, offset = 0 }
    index sub_gpr_odd { bits = xlen, offset = xlen }

    // Views of one register share its spelling. Parsing gives the first declared, so that is the
    // usual one: `X10`, `F10_D`, `V8`.

    let integer_roles = [
        "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4",
        "a5", "a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4",
        "t5", "t6",
    ];
    for (view, suffix, width, low, inner, is_whole) in [
        (X, "", xlen, sub_32, XW, true),
        (XW, "_W", 32, sub_16, XH, false),
        (XH, "_H", 16, sub_16, None, false),
    ] {
        /// An integer register, or the low bits of one that hold a float under Zfinx or Zhinx.
        reg view[0..32] {
            name = "X{n}{suffix}",
            bits = width,
            parts(low = if width > 16 { inner[n] } else { None }),
            asm = match Naming { Abi => integer_roles, Numeric => "x{n}" },
            also = if n == 8 { ["fp"] } else { [] },
            encoding = n,
            dwarf = if is_whole { n } else { None },
            // Most compressed instructions can name only `x8` to `x15`.
            cost = if n == 0 || n / 8 == 1 { 0 } else { 1 },
            constant = n == 0,
            write = if width < xlen && n != 0 { sign } else { keep },
            exists = match Base { I => true, E => n < 16 },
        }
    }
    /// The upper half of `X0_Pair`, which is not `x1`.
    reg DUMMY_REG_PAIR_WITH_X0 { bits = xlen, asm = "0", constant }
    /// The pair that reads as zero.
    tuple ZeroPair {
        parts(sub_gpr_even = X0, sub_gpr_odd = DUMMY_REG_PAIR_WITH_X0),
        name = "X0_Pair",
        encoding = 0,
        asm = match Naming { Abi => "zero", Numeric => "x0" },
    }
    /// An even register and the next, for an operand of twice their width.
    tuple XPairs {
        of = X[2..],
        size = 2,
        stride = 2,
        index = [sub_gpr_even, sub_gpr_odd],
        asm = "{first.asm}",
        cost = 0,
    }

    let float_roles = [
        "ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7", "fs0", "fs1", "fa0", "fa1", "fa2",
        "fa3", "fa4", "fa5", "fa6", "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9",
        "fs10", "fs11", "ft8", "ft9", "ft10", "ft11",
    ];
    for (view, suffix, width, low, inner) in [
        (FD, "_D", 64, sub_32, FF),
        (FF, "_F", 32, sub_16, FH),
        (FH, "_H", 16, sub_16, None),
        (FQ, "_Q", 128, sub_64, FD),
    ] {
        /// A floating-point register, at one precision.
        reg view[0..32] {
            name = "F{n}{suffix}",
            bits = width,
            parts(low = if width > 16 { inner[n] } else { None }),
            asm = match Naming { Abi => float_roles, Numeric => "f{n}" },
            encoding = n,
            dwarf = 32 + n,
            // A narrower value is boxed, so that it reads as a NaN at every wider precision.
            write = if width < 128 { ones } else { keep },
        }
    }

    // Vectors. A group is one operand under an LMUL above 1. A segment load or store takes a run of
    // registers or groups, which may have the storage of a larger group and yet is not that group.

    for lmul in [1, 2, 4] {
        index sub_vrm~lmul~_[0..8 / lmul] { bits = 64 * lmul, offset = 64 * lmul * n, scalable }
    }
    /// A vector register.
    reg VM1[0..32] { name = "V{n}", bits = 64, scalable, encoding = n, dwarf = 96 + n }
    for lmul in [2, 4, 8] {
        let half = lmul / 2;
        /// A group of vector registers.
        reg VM~lmul[0..32 / lmul] {
            name = "V{lmul * n}M{lmul}",
            parts(sub_vrm~half~_0 = VM~half[2 * n], sub_vrm~half~_1 = VM~half[2 * n + 1]),
            asm = "v{lmul * n}",
        }
    }
    for lmul in [1, 2, 4] {
        for fields in 2..=8 / lmul {
            /// The fields of a segment load or store.
            tuple Segments~fields~M~lmul {
                of = VM~lmul,
                size = fields,
                index = sub_vrm~lmul~_,
                asm = "{first.asm}",
                distinct,
            }
        }
    }
    /// A matrix tile of SiFive's Xsfmm.
    reg T[0..16] { bits = xlen, scalable, asm = "mt{n}", encoding = n, dwarf = 3072 + n }

    // Control and status registers, each encoded as its CSR number.

    /// The floating-point control and status register.
    reg FCSR { bits = xlen, encoding = 0x003, dwarf = 4096 + 0x003, writable = 0..8 }
    for (field, number, place) in [(FFLAGS, 0x001, 0..5), (FRM, 0x002, 5..8)] {
        /// A field of `fcsr`.
        reg field { bits = xlen, view = FCSR.bits(place), encoding = number, dwarf = 4096 + number }
    }
    /// The number of elements that a vector instruction works on.
    reg VL { bits = xlen, encoding = 0xc20, dwarf = 4096 + 0xc20 }
    let illegal = xlen - 1..xlen;
    /// How vector registers are grouped and divided. It is illegal until a `vsetvl` sets it.
    reg VTYPE {
        bits = xlen, encoding = 0xc21, dwarf = 4096 + 0xc21,
        reset = illegal, writable = illegal | (0..8),
    }
    for (field, number, place) in [(VXRM, 0x00a, 1..3), (VXSAT, 0x009, 0..1)] {
        /// A field of `vcsr`.
        reg field { bits = xlen, view = VXCSR.bits(place), encoding = number, dwarf = 4096 + number }
    }
    /// `vcsr`, the vector control and status register. A class has the name `VCSR`.
    reg VXCSR { bits = xlen, asm = "vcsr", encoding = 0x00f, dwarf = 4096 + 0x00f, writable = 0..3 }
    /// The shadow stack pointer, which is aligned to its entries.
    reg SSP { bits = xlen, encoding = 0x011, dwarf = 4096 + 0x011, writable = !(xlen / 8 - 1) }
    /// The length of a vector register in bytes.
    reg VLENB {
        bits = xlen, encoding = 0xc22, dwarf = 4096 + 0xc22, constant, reset = 8, times_scale,
    }
    /// The state of a coprocessor behind SiFive's VCIX.
    reg SF_VCIX_STATE { bits = xlen, asm = "sf.vcix_state" }

    // Integer classes. Arguments come first, then temporaries, then what a function must save.
    let words = if xlen == 64 { [i64, f64, v8i8, v4i16, v2i32] } else { [i32, v4i8, v2i16] };
    for (integers, members) in [
        (GPR, X[10..18] | X[5..8] | X[28..] | X[8..10] | X[18..28] | X[..5]),
        (GPRNoX0, GPR - X0),
        (GPRNoX2, GPR - X2),
        (GPRNoX31, GPR - X31),
        (GPRNoX0X2, GPR - X0 - X2),
        (GPRC, GPR & X[8..16]), // for compressed instructions
        (GPRJALR, GPR - X[..6]), // a jump through `x1` or `x5` is taken for a return
        (GPRJALRNonX7, GPRJALR - X7), // `x7` holds the label of a landing pad
        (GPRTC, X[6..8] | X[10..18] | X[28..]), // free at a tail call
        (GPRTCNonX7, GPRTC - X7),
        (SR07, X[8..10] | X[18..24]), // `s0` to `s7`
        (GPRX1X5, X1 | X5),
        (GPRX0, X0), (GPRX1, X1), (GPRX5, X5), (GPRX7, X7), (SP, X2),
        (GPRAll, GPR | DUMMY_REG_PAIR_WITH_X0),
    ] {
        class integers { regs = members, types(words) }
    }
    for width in [16, 32] {
        for suffix in ["", "NoX0", "C"] {
            class GPRF~width~suffix { regs = GPR~suffix.sub_reg(sub_~width), types(f~width) }
        }
    }
    for (pairs, members) in [
        (GPRPair, XPairs[4..8] | X6_X7 | XPairs[13..] | XPairs[3..13] | X0_Pair | XPairs),
        (GPRPairNoX0, GPRPair - X0_Pair),
        (GPRPairC, GPRPair & XPairs[3..7]),
    ] {
        class pairs { regs = members, align = xlen, types(f64), copy_cost = 2 }
        syntax { classes = pairs, form = first, of = X }
    }

    // Floating-point classes. Compressed instructions can name `f8` to `f15`, and the later of the
    // arguments among them are the likelier to be free.
    let floats = [(16, FH, [f16, bf16]), (32, FF, [f32]), (64, FD, [f64]), (128, FQ, [f128])];
    for (width, view, held) in floats {
        class FPR~width {
            regs = view[10..16].rev() | view[..8] | view[16..18] | view[28..] | view,
            types(held),
        }
    }
    for (width, view, held) in [floats[0], floats[1], floats[2]] {
        class FPR~width~C { regs = FPR~width & view[8..16], types(held) }
    }

    // Vector classes. Each has a twin without `v0`, where a masked instruction keeps its mask.
    let masks = [nxv64i1, nxv32i1, nxv16i1, nxv8i1, nxv4i1, nxv2i1, nxv1i1];
    let whole = [nxv8i8, nxv4i16, nxv2i32, nxv1i64, nxv4bf16, nxv4f16, nxv2f32, nxv1f64];
    let fractions = [
        nxv4i8, nxv2i8, nxv1i8, nxv2i16, nxv1i16, nxv1i32,
        nxv1f16, nxv2f16, nxv1bf16, nxv2bf16, nxv1f32,
    ];
    for (vectors, held) in [
        (VR, [whole, fractions, masks]),
        (ZZZ_VM, masks),
        (ZZZ_VRMF2, [nxv4i8, nxv2i16, nxv1i32, nxv2f16, nxv2bf16, nxv1f32]),
        (ZZZ_VRMF4, [nxv2i8, nxv1i16, nxv1f16, nxv1bf16]),
        (ZZZ_VRMF8, [nxv1i8]),
    ] {
        class vectors { regs = VM1[8..] | VM1[..8].rev(), types(held) }
        class vectors~NoV0 { regs = vectors - V0, types(held) }
    }
    class VMV0 { regs = V0, types(masks) }
    syntax { classes = VMV0, suffix = "." } // as a mask, it is `v0.t`
    for lmul in [2, 4, 8] {
        let (groups, bytes, halves, words) = (VM~lmul, 8 * lmul, 4 * lmul, 2 * lmul);
        for (suffix, start) in [("", 0), ("NoV0", 1)] {
            class VRM~lmul~suffix {
                regs = groups[8 / lmul..] | groups[start..].rev(),
                types(
                    nxv~bytes~i8, nxv~halves~i16, nxv~words~i32, nxv~lmul~i64,
                    nxv~halves~f16, nxv~halves~bf16, nxv~words~f32, nxv~lmul~f64,
                ),
                align = 64,
                copy_cost = lmul,
                priority = lmul,
            }
            syntax { classes = VRM~lmul~suffix, form = first, of = VM1 }
        }
    }
    for lmul in [1, 2, 4] {
        for fields in 2..=8 / lmul {
            let (segments, bytes) = (Segments~fields~M~lmul, 8 * lmul);
            let partial = [riscv_nxv4i8x~fields, riscv_nxv2i8x~fields, riscv_nxv1i8x~fields];
            let held = [riscv_nxv~bytes~i8x~fields, if lmul == 1 { partial } else { [] }];
            for (suffix, start) in [("", 0), ("NoV0", 1)] {
                class VRN~fields~M~lmul~suffix {
                    regs = segments[8 / lmul..] | segments[1..] | segments[start..],
                    types(held),
                    align = 64,
                    copy_cost = fields * lmul,
                    priority = if lmul == 1 { 0 } else { lmul },
                }
                syntax { classes = VRN~fields~M~lmul~suffix, form = first, of = VM1 }
            }
        }
    }
    class VCSR { regs = [VTYPE, VL, VLENB], types(i~xlen), allocatable = false }
    class TR { regs = T }
    class TRM2 { regs = T.step_by(2) }
    class TRM4 { regs = T.step_by(4) }

    roles { stack_pointer = X2, frame_pointer = X8, return_address = X1 }

    let saved = X1 | X[8..10] | X[18..28] | FD[8..10] | FD[18..28];
    let saved_vectors = VM1[1..8] | VM1[24..];
    let fixed = X0 | X[2..5] | DUMMY_REG_PAIR_WITH_X0 | T
        | [FFLAGS, FRM, VL, VLENB, VTYPE, VXRM, VXSAT, SSP, SF_VCIX_STATE] | also_reserved;

    /// Integer arguments are passed in these.
    set Arguments { regs = match Base { I => X[10..18], E => X[10..16] } }
    /// Floating-point arguments are passed in these, or in their low parts.
    set FloatArguments { regs = match Base { I => FD[10..18], E => [] } }
    /// A function must restore these before it returns; `ra`, if it makes calls.
    /// A convention of the module `abi` lays out the frame that does.
    set CalleeSaved {
        regs = (saved | match Convention { Base => [], Vector => saved_vectors })
            - match Base { I => [], E => X[16..] | FD | VM1 },
    }
    /// These are never allocated. A function with a frame pointer reserves `s0` too.
    set Reserved { regs = fixed | match Base { I => [], E => X[16..] } }
}
