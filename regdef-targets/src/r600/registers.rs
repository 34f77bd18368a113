regdef::register_file! {
    /// The registers of AMD's R600 to Northern Islands processors.
    #[extensible]
    #[non_exhaustive]
    pub struct R600;

    index sub[0..16] { bits = 32, offset = 32 * n }

    // A register has four channels. An encoding is the register's number in its low nine bits, and
    // the channel above them.
    for (channel, letter, high) in [(X, "x", 0), (Y, "y", 512), (Z, "z", 1024), (W, "w", 1536)] {
        /// A channel of a general-purpose register.
        reg T~channel[0..128] {
            name = "T{n}_{channel}", bits = 32, asm = "T{n}.{channel}", encoding = high + n,
        }
        /// A channel of the register that the address register picks.
        reg Addr~channel[0..128] {
            name = "Addr{n}_{channel}", bits = 32, asm = "T({n} + AR.x).{channel}",
            encoding = high + n,
        }
        for (cache, start) in [(KC0, 128), (KC1, 160)] {
            /// A channel of a constant that the clause has locked in a cache.
            reg cache~channel[start..start + 32] {
                name = "{cache}_{n}_{channel}", bits = 32, asm = "{cache}[{n - start}].{channel}",
                encoding = high + n,
            }
        }
        /// A constant that follows the instruction group.
        reg ALU_LITERAL_~channel { bits = 32, asm = "literal.{letter}", encoding = high + 253 }
        /// A vector result of the previous instruction group.
        reg PV_~channel { bits = 32, asm = "PV.{channel}", encoding = high + 254 }
    }

    /// A general-purpose register.
    tuple Quads {
        parts(sub0 = TX, sub1 = TY, sub2 = TZ, sub3 = TW), name = "T{n}_XYZW", asm = "T{n}",
    }
    /// The first two channels of a general-purpose register.
    tuple Pairs { parts(sub0 = TX, sub1 = TY), name = "T{n}_XY", asm = "T{n}" }
    for (cache, start) in [(KC0, 128), (KC1, 160)] {
        /// A constant that the clause has locked in a cache.
        #[allow(tuple_in_no_class, reason = "instructions read one channel at a time")]
        tuple cache~Quads {
            parts(sub0 = cache~X, sub1 = cache~Y, sub2 = cache~Z, sub3 = cache~W),
            name = "{cache}_{start + n}_XYZW", asm = "{cache}[{n}].XYZW",
        }
    }
    // Vertical tuples take one channel of several registers, so that `AR.x` can index them.
    for channel in [X, Y, Z, W] {
        /// One channel of two registers.
        tuple VerticalPairs~channel {
            of = T~channel[..4], size = 2, stride = 2, index = sub,
            name = "V{first}{last}_{channel}", asm = "V{first}{last}_{channel}",
        }
        /// One channel of four registers.
        tuple VerticalQuad~channel {
            of = T~channel[..4], size = 4, index = sub,
            name = "V0123_{channel}", asm = "V0123_{channel}",
        }
    }

    /// An interpolation parameter.
    reg ArrayBase[448..=480] { bits = 32, asm = "ARRAY_BASE", encoding = n }
    for (inline, text, code, value) in [
        (ZERO, "0.0", 248, 0),
        (ONE, "1.0", 249, 0x3f80_0000),
        (NEG_ONE, "-1.0", 249, 0xbf80_0000),
        (ONE_INT, "1", 250, 1),
        (HALF, "0.5", 252, 0x3f00_0000),
        (NEG_HALF, "-0.5", 252, 0xbf00_0000),
    ] {
        /// An inline constant. A negative one is its opposite, with the operand's negate bit set.
        reg inline { bits = 32, asm = text, encoding = code, constant, reset = value }
    }
    /// The scalar result of the previous instruction group.
    reg PS { bits = 32, asm = "PS", encoding = 255 }
    for (queue, code) in [(OQA, 219), (OQB, 220)] {
        /// The head of one of local memory's two output queues.
        reg queue { bits = 32, asm = "{queue}", encoding = code }
    }
    for (queue, code) in [(OQA, 221), (OQB, 222)] {
        /// The head of an output queue, as an operand that also pops it.
        reg queue~P { view = queue, asm = "OQAP", encoding = code }
    }
    for (special, text, code) in [
        // The direct ports of local memory.
        (LDS_DIRECT_A, "LDS_DIRECT_A", 223), (LDS_DIRECT_B, "LDS_DIRECT_B", 224),
        // The values of an instruction's predicate field.
        (PRED_SEL_OFF, "Pred_sel_off", 0), (PRED_SEL_ZERO, "Pred_sel_zero", 2),
        (PRED_SEL_ONE, "Pred_sel_one", 3),
        // State that no operand field names, and stand-ins for operands that are lowered later.
        (AR_X, "AR.x", None), (PREDICATE_BIT, "PredicateBit", None),
        (ALU_CONST, "CBuf", None), (ALU_PARAM, "Param", None),
        (INDIRECT_BASE_ADDR, "INDIRECT_BASE_ADDR", None),
    ] {
        reg special { bits = 32, asm = text, encoding = code }
    }

    let words = [f32, i32];
    /// What an ALU instruction can read.
    class R600_Reg32 {
        regs = R600_TReg32 | ArrayBase | AddrX | R600_KC0 | R600_KC1
            | [ZERO, HALF, ONE, ONE_INT, PV_X, ALU_LITERAL_X, NEG_ONE, NEG_HALF]
            | [ALU_CONST, ALU_PARAM, OQAP, INDIRECT_BASE_ADDR],
        types(words),
    }
    /// What an ALU instruction can write.
    class R600_TReg32 { regs = interleave(R600_TReg32_X, TY, TZ, TW), types(words) }
    class R600_TReg32_X { regs = TX | AR_X, types(words) }
    class R600_Addr { regs = AddrX, types(i32), allocatable = false }
    for channel in [Y, Z, W] {
        class R600_TReg32_~channel { regs = T~channel, types(words) }
        class R600_Addr_~channel { regs = Addr~channel[0], types(i32), allocatable = false }
    }
    for cache in [KC0, KC1] {
        class R600_~cache {
            regs = interleave(cache~X, cache~Y, cache~Z, cache~W),
            types(words), allocatable = false,
        }
        for channel in [X, Y, Z, W] {
            class R600_~cache~_~channel { regs = cache~channel, types(words), allocatable = false }
        }
    }
    class R600_ArrayBase { regs = ArrayBase, types(words) }
    class R600_LDS_SRC_REG {
        regs = [OQA, OQB, OQAP, OQBP, LDS_DIRECT_A, LDS_DIRECT_B], types(i32), allocatable = false,
    }
    class R600_Predicate { regs = [PRED_SEL_OFF, PRED_SEL_ZERO, PRED_SEL_ONE], types(i32) }
    class R600_Predicate_Bit { regs = PREDICATE_BIT, types(i32) }

    class R600_Reg64 { regs = Pairs[..64], types(v2f32, v2i32, i64, f64) }
    class R600_Reg128 { regs = Quads, types(v4f32, v4i32), copy_cost = None }
    class R600_Reg64Vertical {
        regs = interleave(VerticalPairsX, VerticalPairsY, VerticalPairsZ, VerticalPairsW),
        types(v2f32, v2i32),
    }
    class R600_Reg128Vertical {
        regs = [VerticalQuadW, VerticalQuadZ, VerticalQuadY, VerticalQuadX], types(v4f32, v4i32),
    }

    /// These are never allocated.
    set Reserved {
        regs = [ZERO, HALF, ONE, ONE_INT, NEG_HALF, NEG_ONE, PV_X, ALU_LITERAL_X, ALU_CONST]
            | PREDICATE_BIT | R600_Predicate | INDIRECT_BASE_ADDR | AddrX,
    }
}
