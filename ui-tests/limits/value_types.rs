regdef::register_file! {
    pub struct Machine;
    reg R { bits = 8 }
    class C[0..4096] {
        regs = R,
        types(a~n, b~n, c~n, d~n, e~n, f~n, g~n, h~n, i~n,
              j~n, k~n, l~n, m~n, o~n, p~n, q~n, r~n),
    }
}

fn main() {}
