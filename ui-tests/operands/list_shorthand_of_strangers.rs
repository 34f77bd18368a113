regdef::register_file! {
    pub struct Machine;
    index half[0..2] { bits = 64, offset = 64 * n }
    reg D[0..4] { bits = 64 }
    reg Q[0..2] { parts(half0 = D[2 * n], half1 = D[2 * n + 1]) }
    class Low { regs = D[..2] }
    syntax { classes = Low, list_shorthand = Q }
}

fn main() {}
