// Größe: columns count characters, not bytes.
mod broken {
    regdef::register_file! {
        pub struct Broken;

        reg R[0..4] { bits = 32, asm = "größe{n}", encodng = n }
        reg SP { bits = 32 }
        reg SP { bits = 64 }
    }
}

mod doubtful {
    regdef::register_file! {
        pub struct Doubtful;

        index high { bits = 16, offset = 16 }
        reg R[0..4] { bits = 32 }
        class GPR { regs = R }
    }
}
