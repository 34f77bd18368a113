regdef::register_file! {
    pub struct Machine;
    mode Isa { Old, New }
    param (a, b) = (1, 2);
    for k in 0..2 { param c = k; }
    if match Isa { Old => true, New => false } { reg A { bits = 8 } }
    if 1 { reg B { bits = 8 } }
    if true { reg C { bits = 8 } } else reg D { bits = 8 }
}

fn main() {}
