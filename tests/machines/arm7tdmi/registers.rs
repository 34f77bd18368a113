regdef::register_file! {
    pub struct Arm7Tdmi;

    /// It starts in Supervisor mode, with interrupts masked.
    reg CPSR { bits = 32, reset = 0xd3, writable = (0..8) | (28..32) }
    reg M { view = CPSR.bits(0..5) }

    reg Usr[8..15] { name = "R{n}_usr", bits = 32 }
    reg Fiq[8..15] { name = "R{n}_fiq", bits = 32 }
    for (bank, mode) in [(Irq, irq), (Svc, svc), (Abt, abt), (Und, und)] {
        reg bank[13..15] { name = "R{n}_{mode}", bits = 32 }
    }
    for mode in [fiq, irq, svc, abt, und] {
        reg SPSR_~mode { bits = 32 }
    }

    reg R[0..8] { bits = 32, encoding = n }
    reg R[8..13] { bits = 32, encoding = n, by = M, selects = if M == 0x11 { Fiq[n] } else { Usr[n] } }
    reg R[13..15] {
        bits = 32,
        encoding = n,
        asm = ["sp", "lr"],
        by = M,
        selects = if M == 0x11 { Fiq[n] } else if M == 0x12 { Irq[n] } else if M == 0x13 { Svc[n] }
            else if M == 0x17 { Abt[n] } else if M == 0x1b { Und[n] } else { Usr[n] },
    }
    reg R[15..16] { bits = 32, encoding = n, asm = "pc" }
    /// User and System mode have none.
    reg SPSR {
        bits = 32,
        by = M,
        selects = if M == 0x11 { SPSR_fiq } else if M == 0x12 { SPSR_irq } else if M == 0x13 { SPSR_svc }
            else if M == 0x17 { SPSR_abt } else if M == 0x1b { SPSR_und } else { None },
    }

    roles { stack_pointer = R13, return_address = R14, program_counter = R15 }
    class Gpr { regs = R }
    gdb { architecture = "armv4t", osabi = "none" }
    gdb { feature = "org.gnu.gdb.arm.core", regs = R | CPSR }
}
