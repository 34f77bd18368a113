regdef::register_file! {
    /// The registers of AMD's GCN, CDNA and RDNA processors.
    #[extensible]
    #[non_exhaustive]
    #[allow(inherited_encoding_clash, reason = "each kind counts from 0, and classes mix kinds")]
    pub struct Amdgpu;

    // A class has a flag if it holds of every member, so that inferred classes inherit no untruth.
    flags {
        /// A scalar register, with one value for the whole wave, or a class of only those.
        SGPR,
        /// An ordinary vector register, with a value for each lane, or a class of only those.
        VGPR,
        /// An accumulator of the matrix instructions, or a class of only those.
        AGPR,
        /// A VGPR or an AGPR, or a class of only those.
        VECTOR,
        /// A class of vector tuples that all start at an even register.
        ALIGN2,
    }
    let (vgpr, agpr) = ([VGPR, VECTOR], [AGPR, VECTOR]);

    /// The generations, and the branches of them that have other registers. A register that one
    /// lacks has no encoding in it, and `regdef::existence` leaves it out.
    mode Generation {
        /// Southern Islands.
        GFX6,
        /// Sea Islands.
        GFX7,
        /// Volcanic Islands.
        GFX8,
        /// Vega.
        GFX9,
        /// CDNA 1: GFX9 with AGPRs, in a file of their own.
        GFX908,
        /// CDNA 2 to 4: AGPRs share a file with VGPRs, and vector tuples must be even-aligned.
        GFX90A,
        /// RDNA 1 and 2.
        GFX10,
        /// RDNA 3.
        GFX11,
        /// RDNA 4.
        GFX12,
        /// GFX12 with 1,024 VGPRs, whose tuples must be even-aligned.
        GFX1250,
    }
    /// The number of lanes in a wave. It decides the DWARF numbers of vectors and lane masks.
    mode Wave { W64, W32 }

    index lo16 { bits = 16, offset = 0 }
    index hi16 { bits = 16, offset = 16 }
    index sub[0..32] { bits = 32, offset = 32 * n }

    // Each 32-bit register takes its encoding from its low half, and exists where that does. Only
    // VGPRs name the high half.

    /// The low half of a scalar register.
    reg SLo[0..106] {
        name = "SGPR{n}_LO16", bits = 16, asm = "s{n}.l", flags(SGPR),
        encoding = match Generation {
            GFX6 | GFX7 => if n < 104 { n } else { None },
            GFX8..=GFX90A => if n < 102 { n } else { None },
            GFX10.. => n,
        },
        exists = match Generation { GFX6 | GFX7 => n < 104, GFX8..=GFX90A => n < 102, _ => true },
    }
    /// A scalar register.
    reg SGPR[0..106] {
        bits = 32, parts(lo16 = SLo[n]), asm = "s{n}", flags(SGPR),
        dwarf = if n < 64 { 32 + n } else { 1024 + n },
    }
    /// The low half of a temporary of the trap handler.
    reg TLo[0..16] {
        name = "TTMP{n}_LO16", bits = 16, asm = "ttmp{n}.l", flags(SGPR),
        encoding = match Generation { GFX9.. => 108 + n, _ => if n < 12 { 112 + n } else { None } },
        exists = match Generation { GFX9.. => true, _ => n < 12 },
    }
    /// A temporary of the trap handler.
    reg TTMP[0..16] { bits = 32, parts(lo16 = TLo[n]), flags(SGPR) }

    for (half, suffix) in [(LO16, "l"), (HI16, "h")] {
        /// A half of a vector register.
        reg V~half[0..1024] {
            name = "VGPR{n}_{half}", bits = 16, asm = "v{n}.{suffix}", flags(vgpr),
            encoding = if n < 256 { n } else { match Generation { GFX1250 => n, _ => None } },
            exists = if n < 256 { true } else { match Generation { GFX1250 => true, _ => false } },
        }
    }
    /// A vector register.
    reg VGPR[0..1024] {
        parts(lo16 = VLO16[n], hi16 = VHI16[n]), asm = "v{n}", flags(vgpr),
        dwarf = match Wave {
            W64 => if n < 256 { 2560 + n } else { None },
            W32 => if n < 512 { 1536 + n } else { 3072 + n },
        },
    }
    /// The low half of an accumulator.
    reg ALo[0..256] {
        name = "AGPR{n}_LO16", bits = 16, asm = "a{n}.l", flags(agpr),
        encoding = match Generation { GFX908 | GFX90A => n, _ => None },
        exists = match Generation { GFX908 | GFX90A => true, _ => false },
    }
    /// An accumulator.
    reg AGPR[0..256] {
        bits = 32, parts(lo16 = ALo[n]), asm = "a{n}", also = "acc{n}", flags(agpr),
        dwarf = match Wave { W64 => 3072 + n, W32 => 2048 + n },
    }

    // Special scalar registers. A row has a code, and the generations in which the code holds.
    for (pair, text, code, from, to) in [
        (VCC, "vcc", 106, GFX6, GFX1250),
        (EXEC, "exec", 126, GFX6, GFX1250),
        (FLAT_SCR, "flat_scratch", 102, GFX7, GFX90A),
        (XNACK_MASK, "xnack_mask", 104, GFX8, GFX90A),
        (TBA, "tba", 108, GFX6, GFX8),
        (TMA, "tma", 110, GFX6, GFX8),
        (SRC_FLAT_SCRATCH_BASE, "src_flat_scratch_base", 230, GFX1250, GFX1250),
    ] {
        let is_flat_scratch = code == 102;
        let is_source = code == 230;
        // A lane mask has a DWARF number for each size of wave. That for 32 lanes is its low word.
        let dwarf32 = if code == 126 { 1 } else if code == 106 { 512 } else { None };
        let dwarf64 = if code == 126 { 17 } else if code == 106 { 768 } else { None };
        for (word, suffix, k) in [(LO, "lo", 0), (HI, "hi", 1)] {
            reg pair~_~word~_LO16 {
                bits = 16, asm = "{text}_{suffix}.l", constant = is_source, flags(SGPR),
                encoding = match Generation {
                    from..=to => if is_flat_scratch {
                        match Generation { GFX7 => 104 + k, _ => code + k }
                    } else { code + k },
                    _ => None,
                },
                exists = match Generation { from..=to => true, _ => false },
            }
            reg pair~_~word {
                bits = 32, parts(lo16 = pair~_~word~_LO16), asm = "{text}_{suffix}",
                constant = is_source, flags(SGPR),
                dwarf = if k == 0 { match Wave { W64 => None, W32 => dwarf32 } } else { None },
            }
        }
        reg pair {
            parts(sub0 = pair~_LO, sub1 = pair~_HI), constant = is_source, flags(SGPR),
            asm = if is_source { "{text}_lo" } else { text },
            dwarf = match Wave { W64 => dwarf64, W32 => None },
        }
    }
    for (source, text, code, from, to) in [
        (SRC_SHARED_BASE_LO, "shared_base", 235, GFX9, GFX1250),
        (SRC_SHARED_LIMIT_LO, "shared_limit", 236, GFX9, GFX1250),
        (SRC_PRIVATE_BASE_LO, "private_base", 237, GFX9, GFX1250),
        (SRC_PRIVATE_LIMIT_LO, "private_limit", 238, GFX9, GFX1250),
        (SRC_POPS_EXITING_WAVE_ID, "pops_exiting_wave_id", 239, GFX9, GFX10),
        (SRC_VCCZ, "vccz", 251, GFX6, GFX10),
        (SRC_EXECZ, "execz", 252, GFX6, GFX10),
        (SRC_SCC, "scc", 253, GFX6, GFX1250),
    ] {
        let is_aperture = code < 239;
        let is_condition = code > 250;
        reg source~_LO16 {
            bits = 16, asm = "src_{text}.l", constant = is_aperture, flags(SGPR),
            encoding = match Generation { from..=to => code, _ => None },
            exists = match Generation { from..=to => true, _ => false },
        }
        /// A value that an instruction can read as if it were a scalar register.
        reg source {
            bits = 32, parts(lo16 = source~_LO16), constant = is_aperture, flags(SGPR),
            asm = "src_{text}", also = if code == 253 { [] } else { text },
            // A condition is one bit. `vccz` and `execz` hold while their masks are zero.
            writable = if is_condition { 1 } else { 0 },
            reset = if code == 251 || code == 252 { 1 } else { 0 },
        }
    }
    for (aperture, text) in [
        (SRC_SHARED_BASE, "shared_base"), (SRC_SHARED_LIMIT, "shared_limit"),
        (SRC_PRIVATE_BASE, "private_base"), (SRC_PRIVATE_LIMIT, "private_limit"),
    ] {
        /// A bound of the window through which flat addresses reach local or scratch memory.
        reg aperture { bits = 64, parts(sub0 = aperture~_LO), also = text, constant, flags(SGPR) }
    }

    // GFX11 swapped the codes of `m0` and `null`.
    reg M0_LO16 {
        bits = 16, asm = "m0.l", flags(SGPR),
        encoding = match Generation { GFX11.. => 125, _ => 124 },
    }
    /// An implicit operand of local-memory, message and indexing instructions.
    reg M0 { bits = 32, parts(lo16 = M0_LO16), flags(SGPR) }
    for (null, width, text, low) in [
        (SGPR_NULL_LO16, 16, "null.l", None),
        (SGPR_NULL, 32, "null", SGPR_NULL_LO16),
    ] {
        /// Reads as zero, and discards what is written.
        reg null {
            bits = width, parts(lo16 = low), asm = text, constant, flags(SGPR),
            exists = match Generation { GFX10.. => true, _ => false },
            encoding = match Generation { GFX10 => 125, GFX11.. => 124, _ => None },
        }
    }
    reg SGPR_NULL_HI_LO16 {
        bits = 16, asm = ".l", constant, flags(SGPR),
        exists = match Generation { GFX10.. => true, _ => false },
    }
    /// The upper word of the 64-bit `null`. No instruction can name it.
    reg SGPR_NULL_HI { bits = 32, parts(lo16 = SGPR_NULL_HI_LO16), constant, flags(SGPR) }
    /// `null` as a 64-bit operand.
    reg SGPR_NULL64 {
        parts(sub0 = SGPR_NULL, sub1 = SGPR_NULL_HI), asm = "null", constant, flags(SGPR),
    }
    for width in [128, 256] {
        /// `null` in the place of a descriptor.
        reg SGPR_NULL~width {
            bits = width, asm = "null", constant, flags(SGPR),
            exists = match Generation { GFX10.. => true, _ => false },
            encoding = match Generation { GFX10 => 125, GFX11.. => 124, _ => None },
        }
    }

    // State that instructions use without naming it.
    /// The scalar condition code. An instruction reads it as `src_scc`.
    reg SCC { view = SRC_SCC.bits(0), flags(SGPR) }
    /// The floating-point mode.
    reg MODE { bits = 32 }
    for counter in [ASYNCcnt, TENSORcnt] {
        /// Counts the unfinished transfers of one kind: asynchronous ones, or those of tensors.
        reg counter {
            bits = 32, asm = "{counter}",
            exists = match Generation { GFX1250 => true, _ => false },
        }
    }

    // Stand-ins, until a function's frame is laid out.
    /// Stands for the frame pointer.
    reg FP_REG { bits = 32, asm = "fp", flags(SGPR) }
    /// Stands for the stack pointer.
    reg SP_REG { bits = 32, asm = "sp", flags(SGPR) }
    /// Stands for the scratch descriptor.
    reg PRIVATE_RSRC_REG { bits = 128, asm = "private_rsrc", flags(SGPR) }

    // Classes of 16 and 32 bits. A register's base class is the first here that holds it. Classes
    // of one vector kind have 16 added to their priority, to come before those that allow both.
    let halves = [i16, f16, bf16];
    let packed = [v2i16, v2f16, v2bf16];
    let words = [i32, f32, halves, packed];
    let vector_words = [i32, f32, packed, halves];
    let specials = [VCC_LO, VCC_HI, FLAT_SCR_LO, FLAT_SCR_HI, XNACK_MASK_LO, XNACK_MASK_HI]
        | SGPR_NULL | SGPR_NULL_HI | TTMP | TMA_LO | TMA_HI | TBA_LO | TBA_HI
        | APERTURE_Class.sub_reg(sub0) | SRC_POPS_EXITING_WAVE_ID | SRC_VCCZ | SRC_EXECZ | SRC_SCC;
    let flat_base = [SRC_FLAT_SCRATCH_BASE_LO, SRC_FLAT_SCRATCH_BASE_HI];

    class VGPR_16_Lo128 { regs = VGPR_16[..256], types(halves), allocatable = false, flags(vgpr) }
    class VGPR_16 {
        regs = interleave(VLO16, VHI16), types(halves), priority = 18, flags(vgpr),
        // No class says which of its further halves a move reaches.
        order = match Generation { GFX1250 => VGPR_16_Lo128, _ => None },
    }
    class AGPR_LO16 { regs = ALo, types(halves), allocatable = false, flags(agpr) }
    class SReg_LO16 {
        regs = (SGPR | specials | EXEC_LO | EXEC_HI | M0 | flat_base).sub_reg(lo16),
        types(halves), allocatable = false, flags(SGPR),
    }
    class SGPR_LO16 { regs = SLo, types(halves), flags(SGPR) }
    class TTMP_LO16 { regs = TLo, types(halves), allocatable = false, flags(SGPR) }

    class VGPR_32 { regs = VGPR, types(vector_words), priority = 16, flags(vgpr) }
    class VGPR_32_Lo256 { regs = VGPR[..256], types(vector_words), priority = 19, flags(vgpr) }
    class VGPR_32_Lo128 { regs = VGPR[..128], types(vector_words), priority = 16, flags(vgpr) }
    class AGPR_32 { regs = AGPR, types(words), priority = 16, flags(agpr) }
    class AV_32 { regs = VGPR | AGPR, types(vector_words), flags(VECTOR) }
    // An `X` in a name says what the class leaves out.
    for (scalars, more) in [
        (SReg_32, [EXEC_LO, EXEC_HI, M0]),
        (SReg_32_XEXEC_HI, [M0, EXEC_LO]),
        (SReg_32_XM0, [EXEC_LO, EXEC_HI]),
        (SReg_32_XEXEC, [M0]),
        (SReg_32_XM0_XEXEC, []),
    ] {
        class scalars { regs = SGPR | specials | flat_base | more, types(words, i1), flags(SGPR) }
    }
    class SGPR_32 { regs = SGPR, types(words), flags(SGPR) }
    class TTMP_32 { regs = TTMP, types(i32, f32, packed), allocatable = false, flags(SGPR) }

    // Tuples. Scalar pairs start at an even register, and wider scalar ones at a multiple of four.
    let packed_pairs = [v4i16, v4f16, v4bf16];
    let pairs = [i64, f64, v2i32, v2f32, packed_pairs];
    let masks = [v2i32, i64, v2f32, f64, i1, packed_pairs];
    let quads = [v4i32, v4f32, v2i64, v2f64, v8i16, v8f16, v8bf16];
    let special_pairs = VCC | FLAT_SCR | XNACK_MASK | T64 | TBA | TMA | SRC_FLAT_SCRATCH_BASE;
    let apertures = [SRC_SHARED_BASE, SRC_SHARED_LIMIT, SRC_PRIVATE_BASE, SRC_PRIVATE_LIMIT];
    for (scalars, members) in [
        (SReg_64, SReg_64_XEXEC | EXEC),
        (SReg_64_XEXEC, SReg_64_XEXEC_XNULL | SGPR_NULL64),
        (SReg_64_XEXEC_XNULL, S64 | special_pairs),
    ] {
        class scalars { regs = members, types(masks), align = 32, priority = 1, flags(SGPR) }
    }
    for (size, agpr_types, more_types) in [
        (2, [i64, f64, v2i32, v2f32, v4f16, v4i16], []),
        (3, [v3i32, v3f32], []),
        (4, quads, []),
        (5, [v5i32, v5f32], []),
        (6, [v6i32, v6f32, v3i64, v3f64], []),
        (7, [v7i32, v7f32], []),
        (8, [v8i32, v8f32, v4i64, v4f64], [v16i16, v16f16, v16bf16]),
        (9, [v9i32, v9f32], []),
        (10, [v10i32, v10f32], []),
        (11, [v11i32, v11f32], []),
        (12, [v12i32, v12f32], []),
        (16, [v16i32, v16f32, v8i64, v8f64], [v32i16, v32f16, v32bf16]),
        (32, [v32i32, v32f32, v16i64, v16f64], []),
    ] {
        let width = 32 * size;
        let held = if size == 2 { pairs } else { [agpr_types, more_types] };
        let step = if size == 2 { 2 } else { 4 };
        #[allow(empty_tuple, reason = "there are too few TTMPs for the widest")]
        for (scalars, bank, text) in [(S~width, SGPR, "s"), (T~width, TTMP, "ttmp")] {
            tuple scalars {
                of = bank, size = size, stride = step, prefix = text, index = sub, flags(SGPR),
            }
        }
        tuple V~width { of = VGPR, size = size, prefix = "v", index = sub, flags(vgpr) }
        tuple A~width { of = AGPR, size = size, prefix = ["a", "acc"], index = sub, flags(agpr) }

        // Wider classes are allocated first. An AGPR is copied through a VGPR. Where tuples must be
        // even, no class hands out another.
        let rank = if size == 32 { 15 } else { (size - 1).min(14) };
        let (even_vgprs, even_agprs) = (V~width.step_by(2), A~width.step_by(2));
        for (suffix, every, aligned) in [("_Align2", 2, [ALIGN2]), ("", 1, [])] {
            let (vgprs, agprs) = (V~width.step_by(every), A~width.step_by(every));
            class VReg_~width~suffix {
                regs = vgprs, types(held), align = 32, flags(vgpr, aligned),
                copy_cost = size, priority = 16 + rank,
                order = match Generation { GFX90A | GFX1250 => even_vgprs, _ => None },
            }
            class AReg_~width~suffix {
                regs = agprs, types(agpr_types), align = 32, flags(agpr, aligned),
                copy_cost = 2 * size + 1, priority = 16 + rank,
                order = match Generation { GFX90A | GFX1250 => even_agprs, _ => None },
            }
            class AV_~width~suffix {
                regs = vgprs | agprs, types(held), align = 32, flags(VECTOR, aligned),
                copy_cost = size, priority = rank,
                order = match Generation { GFX90A | GFX1250 => even_vgprs | even_agprs, _ => None },
            }
        }
        class VReg_~width~_Lo256_Align2 {
            regs = V~width[..=256 - size].step_by(2), types(held), align = 32,
            copy_cost = size, priority = 16 + rank, flags(vgpr, ALIGN2),
        }

        // Scalar tuples are copied two registers at a time.
        let (plain, trap) = ((SGPR_~width, S~width, true), (TTMP_~width, T~width, false));
        let any = (SReg_~width, S~width | T~width, false);
        let with_null = (SReg_~width, SReg_~width~_XNULL | SGPR_NULL~width, false);
        let without_null = (SReg_~width~_XNULL, S~width | T~width, false);
        let scalar_classes = if size == 2 { [plain] }
            else if size == 4 || size == 8 { [with_null, without_null, plain, trap] }
            else if size == 32 { [any, plain] }
            else { [any, plain, trap] };
        for (scalars, members, is_allocatable) in scalar_classes {
            class scalars {
                regs = members, types(held), align = 32, allocatable = is_allocatable, flags(SGPR),
                copy_cost = (size + 1) / 2, priority = size - 1,
            }
        }
    }
    for (targets, members) in [(CCR_SGPR_64, S64[..15]), (Gfx_CCR_SGPR_64, S64[18..32])] {
        /// Where the address of a tail call can be: pairs that the convention does not restore.
        class targets { regs = members, types(pairs), align = 32, priority = 1, flags(SGPR) }
    }

    // Classes that only constrain an operand. `VS` ones take a VGPR or a scalar register.
    for (operand, members, width, held, kind) in [
        (APERTURE_Class, apertures, 64, pairs, [SGPR]),
        (SReg_64_Encodable, SReg_64 | apertures, 64, masks, [SGPR]),
        (TTMP_64, T64, 64, [v2i32, i64, f64, packed_pairs], [SGPR]),
        (SRegOrLds_32, SReg_32, 32, words, [SGPR]),
        (VRegOrLds_32, VGPR, 32, words, vgpr),
        (VS_16, VGPR_16 | SReg_32, 16, halves, []),
        (VS_16_Lo128, VGPR_16_Lo128 | SReg_32, 16, halves, []),
        (VS_32, VGPR | SReg_32, 32, words, []),
        (VS_32_Lo256, VGPR_32_Lo256 | SReg_32, 32, words, []),
        (VS_32_Lo128, VGPR_32_Lo128 | SReg_32, 32, words, []),
        (VS_64, VReg_64 | SReg_64_Encodable, 64, pairs, []),
        (VS_64_Align2, VReg_64_Align2 | SReg_64_Encodable, 64, pairs, []),
        (VS_64_Lo256, VReg_64_Lo256_Align2 | SReg_64_Encodable, 64, pairs, []),
        (VS_128, VReg_128 | SReg_128, 128, quads, []),
        (VS_128_Align2, VReg_128_Align2 | SReg_128, 128, quads, []),
    ] {
        class operand {
            regs = members, bits = width, align = width.min(32), types(held),
            allocatable = false, flags(kind),
        }
    }
    for (fixed, members, width, held) in [
        (SCC_CLASS, SCC, 1, i1),
        (Pseudo_SReg_32, FP_REG | SP_REG, 32, words),
        (Pseudo_SReg_128, PRIVATE_RSRC_REG, 128, quads),
    ] {
        class fixed {
            regs = members, align = width.min(32), types(held),
            copy_cost = None, allocatable = false, flags(SGPR),
        }
    }

    roles { stack_pointer = SGPR32, frame_pointer = SGPR33, return_address = SGPR30_SGPR31 }

    /// These are never allocated. `Subtarget::reserved` adds what depends on the function.
    set Reserved {
        regs = [EXEC, M0, FLAT_SCR, XNACK_MASK, TBA, TMA, MODE, ASYNCcnt, TENSORcnt, SGPR_NULL64]
            | TTMP | apertures | SRC_FLAT_SCRATCH_BASE
            | [SRC_POPS_EXITING_WAVE_ID, SRC_VCCZ, SRC_EXECZ, SRC_SCC],
    }

    // What a function must restore. Saved and free registers alternate in stripes of eight, so
    // that a function with a small budget has some of each.
    let stripes = interleave(
        VGPR[40..256].step_by(16), VGPR[41..256].step_by(16), VGPR[42..256].step_by(16),
        VGPR[43..256].step_by(16), VGPR[44..256].step_by(16), VGPR[45..256].step_by(16),
        VGPR[46..256].step_by(16), VGPR[47..256].step_by(16),
    );
    for (convention, scalars) in [
        (CalleeSaved, SGPR[30..40] | SGPR[48..56] | SGPR[64..72] | SGPR[80..88] | SGPR[96..]),
        (CalleeSavedGfx, SGPR[4..32] | SGPR[64..]),
    ] {
        /// What a function must restore before it returns.
        set convention {
            regs = match Generation {
                GFX90A => stripes | scalars | AGPR[32..],
                _ => stripes | scalars,
            },
        }
    }
    /// What a function of the `amdgpu_cs_chain_preserve` convention must restore.
    set CalleeSavedChain { regs = VGPR[8..256] }
}
