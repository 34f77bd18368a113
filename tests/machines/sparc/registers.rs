regdef::register_file! {
    pub struct Sparc;

    let windows = 8;

    /// It starts in supervisor mode. Of the five bits for the window, three are there.
    reg PSR { bits = 32, reset = 1 << 7, writable = (0..3) | (5..14) | (20..24) }
    reg CWP { view = PSR.bits(0..3) }
    reg WIM { bits = 32, writable = 0..windows }

    reg G[0..8] { bits = 32, encoding = n, constant = n == 0 }
    /// Each window has eight outs and eight locals. Its ins are the outs of the next.
    reg W[0..16 * windows] { bits = 32 }
    for (group, start) in [(O, 0), (L, 8), (I, 16)] {
        reg group[0..8] {
            bits = 32,
            encoding = 8 + start + n,
            by = CWP,
            selects = W[(16 * CWP + start + n) % (16 * windows)],
        }
    }
    index word[0..2] { bits = 32, offset = 32 * n }
    /// What `ldd` and `std` move.
    tuple Pairs { of = G | O | L | I, size = 2, stride = 2, index = word, big_endian }

    class Gpr { regs = G | O | L | I }
    class Pair { regs = Pairs }
}
