regdef::register_file! {
    pub struct Machine;
    #[must_use]
    reg R0 { bits = 32 }
    #[cfg(feature = "wide")]
    reg R1 { bits = 64 }
}

fn main() {}
