regdef::register_file! {
    #[extensable]
    #[non_exhaustive = "yes"]
    #[derive("Clone")]
    pub struct Machine;
    #[allow(unused_index empty_class)]
    reg A { bits = 8 }
    #[allow(empty_class, reason = 7)]
    reg B { bits = 8 }
    #[doc = concat!("a", "b")]
    reg C { bits = 8 }
    #[allow]
    reg D { bits = 8 }
    #[doc = ----------------------------------------------------------------------1]
    reg E { bits = 8 }
}

fn main() {}
