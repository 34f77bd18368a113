regdef::register_file! {
    pub struct Machine;
    let width = 32;
    reg A { bits = widht }
    reg B { bits = 32, encoding = n }
    reg C { bits = 32, asm = "{first}" }
    reg D { bits = 32, asm = d }
    reg E { bits = size }
}

fn main() {}
