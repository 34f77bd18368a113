regdef::register_file! {
    pub struct Machine;
    index sub[0..4] { bits = 32, offset = 32 * n }
    reg A { parts(sub0 = B) }
    reg B { parts(sub0 = A) }
}

fn main() {}
