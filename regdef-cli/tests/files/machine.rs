regdef::register_file! {
    /// A machine with views, behaviour, existence and data.
    pub struct Machine;

    mode Base { Full, Small }
    mode Float { Hard, Soft }

    index low { bits = 16, offset = 0 }
    index word[0..2] { bits = 32, offset = 32 * n }

    reg H[0..4] { bits = 16, write = sign }
    reg R[0..4] {
        bits = 32,
        parts(low = H[n]),
        encoding = n,
        exists = match Base { Full => true, Small => n < 2 },
    }
    reg Acc { parts(word1 = R0, word0 = R1), big_endian }
    tuple Pairs { of = R, size = 2, stride = 2, index = word, big_endian, asm = "p{n}" }
    /// The two bytes at which the halves meet.
    reg Middle { view = Acc.bits(24..40) }
    reg Sign { view = R0.bits(31) }

    reg PSR { bits = 32, reset = 0x0100_0000, writable = !(16..24) }
    reg NZCV { view = PSR.masked(0xf000_0000) }
    reg Carry { view = NZCV.bits(29) }
    reg Thumb { view = PSR.bits(24), writable = 0 }
    reg IT { view = PSR.bits(25..27, 10..16) }

    reg FCSR { bits = 32, exists = match Float { Hard => true, Soft => false } }
    reg FRM { bits = 32, view = FCSR.bits(5..8) }
    reg Ones { bits = 256, constant, reset = !0 }

    class Gpr { regs = R }
    class Pair { regs = Pairs }
    class Flag { regs = Carry | Sign }
    set Saved { regs = R[1..] }

    data Reg::gdb: Option<u16> { R => Some(16 + n), _ => None }
    data Class::bank: Bank { Flag => Bank::Status, _ => Bank::Integer }
}
