regdef::register_file! {
    pub struct Predicates;
    reg P[0..4] { bits = 16 }
    class Governing { regs = P }
    syntax { classes = Governing, suffix = "/" }
}
