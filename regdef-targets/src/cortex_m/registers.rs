regdef::register_file! {
    /// The registers of ARM's microcontrollers.
    #[extensible]
    #[non_exhaustive]
    pub struct CortexM: crate::arm::Arm(m_profile = true);

    // An encoding is the field `SYSm` of `mrs` and `msr`. The base has `XPSR` and `APSR`.

    let application = (16..20) | (27..32);
    let interrupt = 0..9;
    let execution = (10..16) | 1 << 21 | (24..27);
    for (status, fields, code) in [
        (IAPSR, interrupt | application, 1),
        (EAPSR, execution | application, 2),
        (IPSR, interrupt, 5),
        (EPSR, execution, 6),
        (IEPSR, interrupt | execution, 7),
    ] {
        /// Some bits of `XPSR` in their places. `msr` writes only the application's.
        reg status { view = XPSR.masked(fields), encoding = code, writable = application }
    }
    for (field, place) in [
        (APSR_N, 31), (APSR_Z, 30), (APSR_C, 29), (APSR_V, 28), (EPSR_T, 24), (IPSR_ISR, 0..9),
    ] {
        /// A field of `XPSR`.
        reg field { view = XPSR.bits(place) }
    }
    for (field, place) in [(APSR_Q, 27), (APSR_GE, 16..20)] {
        /// What saturation or the DSP extension's parallel additions set.
        reg field {
            view = XPSR.bits(place),
            exists = match Architecture { V8MBaseline => false, _ => true },
        }
    }

    // Each security state has its own of these. A plain name means that of the running code, and
    // one that ends in `_NS` is how Secure code reaches the other.
    for (suffix, bank) in [("", 0), ("_NS", 0x80)] {
        let is_in_v7m = bank == 0;
        for (stack, code) in [(MSP, 8), (PSP, 9)] {
            /// The main or the process stack pointer. The mode and `CONTROL` choose which is `sp`.
            reg stack~suffix {
                bits = 32,
                encoding = bank + code,
                writable = 2..,
                exists = match Architecture { V7M => is_in_v7m, _ => true },
            }
            /// The address below which a stack must not grow.
            reg stack~LIM~suffix {
                bits = 32,
                encoding = bank + code + 2,
                writable = 3..,
                exists = match Architecture { V7M => false, V8MBaseline => bank == 0, _ => true },
            }
        }
        for (mask, width, code, is_in_baseline) in [
            (PRIMASK, 1, 0x10, true),
            (BASEPRI, 8, 0x11, false),
            (FAULTMASK, 1, 0x13, false),
        ] {
            /// Holds back the exceptions of some priorities.
            reg mask~suffix {
                bits = 32,
                encoding = bank + code,
                writable = 0..width,
                exists = match Architecture {
                    V7M => is_in_v7m,
                    V8MBaseline => is_in_baseline,
                    _ => true,
                },
            }
        }
        for (privilege, code) in [(P, 0x20), (U, 0x24)] {
            /// A word of the key that signs privileged or unprivileged pointers.
            reg Key~privilege~suffix[0..4] {
                name = "PAC_KEY_{privilege}_{n}{suffix}",
                bits = 32,
                encoding = bank + code + n,
                exists = match Architecture { V81M => true, _ => false },
            }
        }
    }
    /// `BASEPRI`, as `msr` names it to write only a value that masks more.
    reg BASEPRI_MAX { view = BASEPRI, encoding = 0x12 }
    /// The Non-secure `sp`.
    reg SP_NS {
        bits = 32,
        encoding = 0x98,
        writable = 2..,
        by = [IPSR_ISR, CONTROL_NS_SPSEL],
        selects = if IPSR_ISR == 0 && CONTROL_NS_SPSEL == 1 { PSP_NS } else { MSP_NS },
        exists = match Architecture { V7M => false, _ => true },
    }

    /// Thread mode's privilege and stack, and whether floating point, branch targets and pointer
    /// signing are in use.
    reg CONTROL { bits = 32, encoding = 0x14, writable = 0..8 }
    /// The Non-secure `CONTROL`. It has no `SFPA`, and the two states have one `FPCA`.
    reg CONTROL_NS {
        bits = 32,
        encoding = 0x94,
        aliases = CONTROL,
        writable = (0..3) | (4..8),
        exists = match Architecture { V7M => false, _ => true },
    }
    for (field, place) in [(nPRIV, 0), (SPSEL, 1)] {
        /// A field of `CONTROL`.
        reg CONTROL_~field { view = CONTROL.bits(place) }
    }
    /// The field of `CONTROL_NS` that chooses the stack.
    reg CONTROL_NS_SPSEL { view = CONTROL_NS.bits(1) }
    for (field, place) in [(MASK01, 16..20), (MASK23, 20..24)] {
        /// The progress of a `vpt` block in two of its four beats.
        reg VPR_~field { view = VPR.bits(place) }
    }

    /// What `mrs` and `msr` can name.
    class SpecialRegs {
        regs = [APSR, IAPSR, EAPSR, XPSR, IPSR, EPSR, IEPSR]
            | [MSP, PSP, MSPLIM, PSPLIM, PRIMASK, BASEPRI, BASEPRI_MAX, FAULTMASK, CONTROL]
            | [KeyP, KeyU, MSP_NS, PSP_NS, MSPLIM_NS, PSPLIM_NS]
            | [PRIMASK_NS, BASEPRI_NS, FAULTMASK_NS, CONTROL_NS, SP_NS, KeyP_NS, KeyU_NS],
        types(i32),
        copy_cost = None,
        allocatable = false,
    }

    gdb { architecture = "arm", osabi = "none" }
    for (members, held) in [(R, []), (SP, [data_ptr]), (LR, []), (PC, [code_ptr])] {
        gdb { feature = "org.gnu.gdb.arm.m-profile", regs = members, types(held) }
    }
    gdb {
        feature = "org.gnu.gdb.arm.m-profile",
        regs = XPSR,
        fields = [IPSR_ISR, APSR_GE, EPSR_T, APSR_Q, APSR_V, APSR_C, APSR_Z, APSR_N],
    }
    // GDB's `secext` needs the Secure stack pointers, which have no name while Non-secure code runs.
    for (members, held) in [
        ([MSP, PSP, MSPLIM, PSPLIM], [data_ptr]),
        ([PRIMASK, BASEPRI, FAULTMASK, CONTROL], []),
        ([SP_NS, MSP_NS, PSP_NS, MSPLIM_NS, PSPLIM_NS], [data_ptr]),
        ([PRIMASK_NS, BASEPRI_NS, FAULTMASK_NS, CONTROL_NS], []),
    ] {
        gdb { feature = "org.gnu.gdb.arm.m-system", regs = members, types(held), group = "system" }
    }
    gdb { feature = "org.gnu.gdb.arm.vfp", regs = D, types(ieee_double) }
    gdb { feature = "org.gnu.gdb.arm.vfp", regs = FPSCR, group = "float" }
    gdb {
        feature = "org.gnu.gdb.arm.m-profile-mve",
        regs = VPR,
        fields = [P0, VPR_MASK01, VPR_MASK23],
    }
    gdb {
        feature = "org.gnu.gdb.arm.m-profile-pacbti",
        regs = [KeyP, KeyU, KeyP_NS, KeyU_NS],
        group = "system",
    }
}
