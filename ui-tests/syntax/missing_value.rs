regdef::register_file! {
    pub struct Machine;
    reg R0 { bits = }
    let width = ;
    reg R1 { bits = 32 + }
}

fn main() {}
