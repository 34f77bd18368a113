regdef::register_file! {
    #[allow(empty_tuple)]
    pub struct Machine;
    index sub[0..4] { bits = 32, offset = 32 * n }
    reg R[0..2] { bits = 32 }
    tuple Wrong {
        of = R,
        size = 4,
        index = sub,
        name = "Q{frist}",
        asm = 4,
        encoding = n + base,
        flags(WIDE),
    }
    // These would be right for some registers.
    tuple Right {
        of = R,
        size = 3,
        index = sub,
        asm = ["a", "b"],
        also = ["c", "d"][first + 2],
        encoding = first - 8,
        dwarf = 64 / last,
    }
}

fn main() {}
