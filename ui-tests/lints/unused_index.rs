#![deny(warnings)]

regdef::register_file! {
    pub struct Machine;
    index lo { bits = 16, offset = 0 }
    #[allow(unused_index, reason = "kept for a later extension")]
    index meant { bits = 16, offset = 16 }
}

fn main() {}
