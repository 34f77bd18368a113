regdef::register_file! {
    pub struct Debugged;

    mode Float { Hard, Soft }

    reg R[0..2] { bits = 32 }
    reg PC { bits = 32 }
    reg PSR { bits = 32 }
    reg PSR_C { view = PSR.bits(29) }
    reg V { bits = 64, scalable, exists = match Float { Hard => true, Soft => false } }

    gdb { architecture = "toy" }
    gdb { feature = "org.example.core", regs = R }
    gdb { feature = "org.example.core", regs = PC, types(code_ptr) }
    gdb { feature = "org.example.core", regs = PSR, name = "<status>", fields = PSR_C }
    gdb { feature = "org.example.vector", regs = V, types(ieee_single, uint8) }
}

mod plain {
    regdef::register_file! {
        pub struct Plain;
        reg R { bits = 32 }
    }
}
