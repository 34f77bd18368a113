crate::register_file! {
    /// A small GPU.
    pub struct Gpu;

    flags { VECTOR }
    /// How many threads run in step.
    mode Wave { W64, W32 }

    index sub[0..2] { bits = 32, offset = 32 * n }
    reg V[0..4] { bits = 32, encoding = 256 + n, flags(VECTOR) }
    tuple Pairs { of = V, size = 2, prefix = "v", index = sub }

    class VReg_32_Low { regs = V[..2], types(i32, f32) }
    class VReg_64 { regs = Pairs, types(i64) }
    set CalleeSaved { regs = match Wave { W64 => V[2..], W32 => V3 } }
}
