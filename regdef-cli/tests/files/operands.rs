regdef::register_file! {
    /// A machine whose classes write their members in several forms.
    pub struct Operands;

    index half[0..2] { bits = 64, offset = 64 * n }

    reg D[0..4] { bits = 64, encoding = n, also = "f{n}" }
    reg Q[0..2] { parts(half0 = D[2 * n], half1 = D[2 * n + 1]) }
    tuple Pairs { of = D, size = 2, wrap, index = half }
    reg Length { bits = 64, constant, reset = 16, times_scale }

    class Double { regs = D }
    class Quad { regs = Q }
    class Pair { regs = Pairs }

    syntax { sigil = "%" }
    syntax { classes = Double }
    syntax { classes = Double, name = "<b>", of = D, asm = "<b>{n}", suffix = "." }
    syntax { classes = Pair, form = range, of = D, suffix = "[]" }
    syntax { classes = Pair, form = first, of = Q }
}
