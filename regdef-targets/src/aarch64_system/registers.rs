regdef::register_file! {
    /// The registers of 64-bit ARM, with the processor's state and the system registers.
    #[extensible]
    #[non_exhaustive]
    pub struct AArch64System: crate::aarch64::AArch64(
        also_reserved = PC | SP_EL3 | SystemRegs - NZCV,
        has_levels = true,
    );

    /// The program counter. No operand names it.
    reg PC { bits = 64, dwarf = 32 }
    /// Where an exception taken to the current level returns, for unwinders.
    reg ELR_mode { bits = 64, dwarf = 33 }
    /// Whether and how the return address is signed, for unwinders.
    reg RA_SIGN_STATE { bits = 64, dwarf = 34 }

    /// `PSTATE`, as debuggers show it.
    reg CPSR { view = PSTATE.bits(0..32) }
    for (field, place) in [
        (N, 31), (Z, 30), (C, 29), (V, 28),
        (TCO, 25), (DIT, 24), (UAO, 23), (PAN, 22), (SS, 21), (IL, 20),
        (ALLINT, 13), (SSBS, 12), (BTYPE, 10..12),
        (D, 9), (A, 8), (I, 7), (F, 6),
        (nRW, 4), (EL, 2..4), (SP, 0),
    ] {
        /// A field of `PSTATE`.
        reg PSTATE_~field { view = PSTATE.bits(place), also = "pstate.{field}" }
    }
    for (field, place) in [(SM, 0), (ZA, 1)] {
        /// A field of SME's state, which no `SPSR` saves.
        reg PSTATE_~field { view = SVCR.bits(place), also = "pstate.{field}" }
    }
    for (field, place) in [
        (IOC, 0), (DZC, 1), (OFC, 2), (UFC, 3), (IXC, 4), (IDC, 7), (QC, 27),
        (V, 28), (C, 29), (Z, 30), (N, 31),
    ] {
        /// A field of `FPSR`.
        reg FPSR_~field { view = FPSR.bits(place) }
    }
    for (field, place) in [
        (FIZ, 0), (AH, 1), (NEP, 2), (IOE, 8), (DZE, 9), (OFE, 10), (UFE, 11), (IXE, 12), (EBF, 13),
        (IDE, 15), (Len, 16..19), (FZ16, 19), (Stride, 20..22), (RMode, 22..24),
        (FZ, 24), (DN, 25), (AHP, 26),
    ] {
        /// A field of `FPCR`.
        reg FPCR_~field { view = FPCR.bits(place) }
    }

    // An encoding is the 16 bits `op0:op1:CRn:CRm:op2` of `mrs` and `msr`. Assemblers also take those
    // five numbers for a name, as in `s3_3_c13_c0_2`.

    for (special, fields, code) in [
        (SPSel, 1, 0xc210),
        (PAN, 1 << 22, 0xc213),
        (UAO, 1 << 23, 0xc214),
        (ALLINT, 1 << 13, 0xc218),
        (DAIF, 6..10, 0xda11),
        (DIT, 1 << 24, 0xda15),
        (SSBS, 1 << 12, 0xda16),
        (TCO, 1 << 25, 0xda17),
    ] {
        /// Some bits of `PSTATE` in their places, as `mrs` and `msr` move them.
        reg special {
            view = PSTATE.masked(fields),
            encoding = code,
            also = "s3_{code >> 11 & 7}_c4_c{code >> 3 & 15}_{code & 7}",
        }
    }
    /// The exception level in its place. Only `mrs` can name it.
    reg CurrentEL { view = PSTATE.masked(2..4), encoding = 0xc212, also = "s3_0_c4_c2_2", writable = 0 }
    /// Whether SME's streaming mode and its matrix are on.
    reg SVCR { bits = 64, encoding = 0xda12, also = "s3_3_c4_c2_2", writable = 0..2 }

    /// The stack pointer of an exception level. Only a higher level can name it.
    reg SP_EL[0..4] {
        bits = 64,
        encoding = [0xc208, 0xe208, 0xf208, None],
        also = if n < 3 { ["s3_{[0, 4, 6][n]}_c4_c1_0"] } else { [] },
    }

    /// The thread pointer that EL0 can only read.
    reg TPIDRRO_EL0 { bits = 64, encoding = 0xde83, also = "s3_3_c13_c0_3", dwarf = 35 }
    /// The thread pointer of an exception level.
    reg TPIDR_EL[0..4] {
        bits = 64,
        encoding = [0xde82, 0xc684, 0xe682, 0xf682],
        also = ["s3_3_c13_c0_2", "s3_0_c13_c0_4", "s3_4_c13_c0_2", "s3_6_c13_c0_2"][n],
        dwarf = 36 + n,
    }
    /// SME's thread pointer, to where the matrix is saved lazily.
    reg TPIDR2_EL0 { bits = 64, encoding = 0xde85, also = "s3_3_c13_c0_5" }

    // The rest, as `llvm-mc` 22 knows them. Their families are numbered by encoding. A row is the stem
    // of a name and an encoding. In a group with a step, it stands for one register of each number,
    // whose encodings are that far apart.
    for (is_writable, level, numbers, step, rows) in [
        (true, "", 0..1, 0, [
            (TRCTRACEIDR, 0x8801), (TRCVICTLR, 0x8802), (TRCSEQEVR0, 0x8804), (TRCPRGCTLR, 0x8808), (TRCQCTLR, 0x8809),
            (TRCVIIECTLR, 0x880a), (TRCSEQEVR1, 0x880c), (TRCPROCSELR, 0x8810), (TRCITEEDCR, 0x8811),
            (TRCVISSCTLR, 0x8812), (TRCSEQEVR2, 0x8814), (TRCVIPCSSCTLR, 0x881a), (TRCCONFIGR, 0x8820),
            (TRCAUXCTLR, 0x8830), (TRCSEQRSTEVR, 0x8834), (TRCSEQSTR, 0x883c), (TRCEVENTCTL0R, 0x8840),
            (TRCVDCTLR, 0x8842), (TRCEVENTCTL1R, 0x8848), (TRCVDSACCTLR, 0x884a), (TRCRSR, 0x8850),
            (TRCVDARCCTLR, 0x8852), (TRCSTALLCTLR, 0x8858), (TRCTSCTLR, 0x8860), (TRCSYNCPR, 0x8868),
            (TRCCCCTLR, 0x8870), (TRCBBCTLR, 0x8878), (TRCOSLAR, 0x8884), (TRCPDCR, 0x88a4), (TRCCIDCCTLR0, 0x8982),
            (TRCCIDCCTLR1, 0x898a), (TRCVMIDCCTLR0, 0x8992), (TRCVMIDCCTLR1, 0x899a), (TRCITCTRL, 0x8b84),
            (TRCCLAIMSET, 0x8bc6), (TRCCLAIMCLR, 0x8bce), (TRCLAR, 0x8be6), (PM, 0xc219), (SPSR_irq, 0xe218),
            (SPSR_abt, 0xe219), (SPSR_und, 0xe21a), (SPSR_fiq, 0xe21b),
        ]),
        (true, "", 0..4, 8, [(TRCCNTRLDVR, 0x8805), (TRCCNTCTLR, 0x8825), (TRCEXTINSELR, 0x8844), (TRCCNTVR, 0x8845)]),
        (true, "", 0..4, 32, [(TRCDVCVR, 0x8904), (TRCDVCMR, 0x8906)]),
        (true, "", 0..8, 8, [(TRCIMSPEC, 0x8807), (TRCSSCCR, 0x8882), (TRCSSPCICR, 0x8883), (TRCSSCSR, 0x88c2)]),
        (true, "", 0..8, 16, [(TRCACVR, 0x8900), (TRCACATR, 0x8902), (TRCCIDCVR, 0x8980), (TRCVMIDCVR, 0x8981)]),
        (true, "", 2..16, 8, [(TRCRSCTLR, 0x8890)]),
        (true, "", 4..8, 32, [(TRCDVCVR, 0x8905), (TRCDVCMR, 0x8907)]),
        (true, "", 8..16, 16, [(TRCACVR, 0x8901), (TRCACATR, 0x8903)]),
        (true, "", 16..32, 8, [(TRCRSCTLR, 0x8881)]),
        (true, "_EL0", 0..1, 0, [
            (DBGDTR, 0x9820), (SPMCR, 0x9ce0), (SPMCNTENSET, 0x9ce1), (SPMCNTENCLR, 0x9ce2), (SPMOVSCLR, 0x9ce3),
            (SPMZR, 0x9ce4), (SPMSELR, 0x9ce5), (SPMOVSSET, 0x9cf3), (TPMIN0, 0xd914), (TPMAX0, 0xd915),
            (TPMIN1, 0xd916), (TPMAX1, 0xd917), (GCSPR, 0xd929), (TINDEX, 0xda03), (DSPSR, 0xda28), (DLR, 0xda29),
            (DPOCR, 0xda2a), (PMICNTR, 0xdca0), (PMICFILTR, 0xdcb0), (PMCR, 0xdce0), (PMCNTENSET, 0xdce1),
            (PMCNTENCLR, 0xdce2), (PMOVSCLR, 0xdce3), (PMSWINC, 0xdce4), (PMSELR, 0xdce5), (PMCCNTR, 0xdce8),
            (PMXEVTYPER, 0xdce9), (PMXEVCNTR, 0xdcea), (PMZR, 0xdcec), (PMUSERENR, 0xdcf0), (PMOVSSET, 0xdcf3),
            (POR, 0xdd14), (TPIDR3, 0xde80), (SCXTNUM, 0xde87), (AMCR, 0xde90), (AMUSERENR, 0xde93),
            (AMCNTENCLR0, 0xde94), (AMCNTENSET0, 0xde95), (AMCNTENCLR1, 0xde98), (AMCNTENSET1, 0xde99),
            (CNTFRQ, 0xdf00), (CNTP_TVAL, 0xdf10), (CNTP_CTL, 0xdf11), (CNTP_CVAL, 0xdf12), (CNTV_TVAL, 0xdf18),
            (CNTV_CTL, 0xdf19), (CNTV_CVAL, 0xdf1a), (PMCCFILTR, 0xdf7f),
        ]),
        (true, "_EL0", 0..4, 1, [(AMEVCNTR0, 0xdea0)]),
        (true, "_EL0", 0..16, 1, [
            (SPMEVCNTR, 0x9f00), (SPMEVTYPER, 0x9f10), (SPMEVFILTR, 0x9f20), (SPMEVFILT2R, 0x9f30), (AMEVCNTR1, 0xdee0),
            (AMEVTYPER1, 0xdef0),
        ]),
        (true, "_EL0", 0..31, 1, [(PMEVCNTR, 0xdf40), (PMEVTYPER, 0xdf60)]),
        (true, "_EL1", 0..1, 0, [
            (OSDTRRX, 0x8002), (MDCCINT, 0x8010), (MDSCR, 0x8012), (OSDTRTX, 0x801a), (MDSELR, 0x8022),
            (MDSTEPOP, 0x802a), (OSECCR, 0x8032), (OSLAR, 0x8084), (OSDLR, 0x809c), (DBGPRCR, 0x80a4),
            (DBGCLAIMSET, 0x83c6), (DBGCLAIMCLR, 0x83ce), (SPMACCESSR, 0x84eb), (SPMINTENSET, 0x84f1),
            (SPMINTENCLR, 0x84f2), (BRBCR, 0x8c80), (BRBFCR, 0x8c81), (BRBTS, 0x8c82), (BRBINFINJ, 0x8c88),
            (BRBSRCINJ, 0x8c89), (BRBTGTINJ, 0x8c8a), (TEECR32, 0x9000), (TEEHBR32, 0x9080), (SPMSCR, 0xbcf7),
            (MPUIR, 0xc004), (SCTLR, 0xc080), (ACTLR, 0xc081), (CPACR, 0xc082), (SCTLR2, 0xc083), (RGSR, 0xc085),
            (GCR, 0xc086), (ZCR, 0xc090), (TRFCR, 0xc091), (TRCITECR, 0xc093), (SMPRI, 0xc094), (SMCR, 0xc096),
            (SCTLRMASK, 0xc0a0), (ACTLRMASK, 0xc0a1), (CPACRMASK, 0xc0a2), (SCTLR2MASK, 0xc0a3), (TTBR0, 0xc100),
            (TTBR1, 0xc101), (TCR, 0xc102), (TCR2, 0xc103), (IRTBRU, 0xc104), (IRTBRP, 0xc105), (DPOTBR0, 0xc106),
            (DPOTBR1, 0xc107), (APIAKeyLo, 0xc108), (APIAKeyHi, 0xc109), (APIBKeyLo, 0xc10a), (APIBKeyHi, 0xc10b),
            (LDSTT, 0xc10f), (APDAKeyLo, 0xc110), (APDAKeyHi, 0xc111), (APDBKeyLo, 0xc112), (APDBKeyHi, 0xc113),
            (TPMIN0, 0xc114), (TPMAX0, 0xc115), (TPMIN1, 0xc116), (TPMAX1, 0xc117), (APGAKeyLo, 0xc118),
            (APGAKeyHi, 0xc119), (GCSCR, 0xc128), (GCSPR, 0xc129), (GCSCRE0, 0xc12a), (TCRMASK, 0xc13a),
            (TCR2MASK, 0xc13b), (SPSR, 0xc200), (ELR, 0xc201), (STINDEX, 0xc202), (TINDEX, 0xc203), (ICC_PMR, 0xc230),
            (AFSR0, 0xc288), (AFSR1, 0xc289), (ESR, 0xc290), (ERRSELR, 0xc299), (ERXCTLR, 0xc2a1), (ERXSTATUS, 0xc2a2),
            (ERXADDR, 0xc2a3), (ERXPFGCTL, 0xc2a5), (ERXPFGCDN, 0xc2a6), (TFSR, 0xc2b0), (TFSRE0, 0xc2b1),
            (FAR, 0xc300), (PFAR, 0xc305), (PRENR, 0xc309), (PRSELR, 0xc311), (PRBAR, 0xc340), (PRLAR, 0xc341),
            (PAR, 0xc3a0), (PMSCR, 0xc4c8), (PMSNEVFR, 0xc4c9), (PMSICR, 0xc4ca), (PMSIRR, 0xc4cb), (PMSFCR, 0xc4cc),
            (PMSEVFR, 0xc4cd), (PMSLATFR, 0xc4ce), (PMBLIMITR, 0xc4d0), (PMBPTR, 0xc4d1), (PMBSR, 0xc4d3),
            (PMSDSFR, 0xc4d4), (PMBMAR, 0xc4d5), (TRBLIMITR, 0xc4d8), (TRBPTR, 0xc4d9), (TRBBASER, 0xc4da),
            (TRBSR, 0xc4db), (TRBMAR, 0xc4dc), (TRBMPAM, 0xc4dd), (TRBTRG, 0xc4de), (PMSSCR, 0xc4eb),
            (PMINTENSET, 0xc4f1), (PMINTENCLR, 0xc4f2), (PMUACR, 0xc4f4), (PMECR, 0xc4f5), (PMIAR, 0xc4f7),
            (MAIR, 0xc510), (MAIR2, 0xc511), (PIRE0, 0xc512), (PIR, 0xc513), (POR, 0xc514), (S2POR, 0xc515),
            (TTTBRU, 0xc516), (TTTBRP, 0xc517), (AMAIR, 0xc518), (AMAIR2, 0xc519), (LORSA, 0xc520), (LOREA, 0xc521),
            (LORN, 0xc522), (LORC, 0xc523), (MPAM1, 0xc528), (MPAM0, 0xc529), (MPAMCTL, 0xc52a), (MPAMSM, 0xc52b),
            (MPAMBW1, 0xc52c), (MPAMBW0, 0xc52d), (MPAMBWSM, 0xc52f), (VBAR, 0xc600), (RMR, 0xc602), (DISR, 0xc609),
            (ICC_EOIR0, 0xc641), (ICC_BPR0, 0xc643), (ICC_PPI_HMR0, 0xc650), (ICC_PPI_HMR1, 0xc651), (ICC_ICSR, 0xc654),
            (ICC_PPI_ENABLER0, 0xc656), (ICC_PPI_ENABLER1, 0xc657), (ICC_DIR, 0xc659), (ICC_SGI1R, 0xc65d),
            (ICC_ASGI1R, 0xc65e), (ICC_SGI0R, 0xc65f), (ICC_EOIR1, 0xc661), (ICC_BPR1, 0xc663), (ICC_CTLR, 0xc664),
            (ICC_SRE, 0xc665), (ICC_IGRPEN0, 0xc666), (ICC_IGRPEN1, 0xc667), (ICC_PPI_CACTIVER0, 0xc668),
            (ICC_PPI_CACTIVER1, 0xc669), (ICC_PPI_SACTIVER0, 0xc66a), (ICC_PPI_SACTIVER1, 0xc66b),
            (ICC_PPI_CPENDR0, 0xc66c), (ICC_PPI_CPENDR1, 0xc66d), (ICC_PPI_SPENDR0, 0xc66e), (ICC_PPI_SPENDR1, 0xc66f),
            (TPIDR3, 0xc680), (CONTEXTIDR, 0xc681), (RCWSMASK, 0xc683), (ACCDATA, 0xc685), (RCWMASK, 0xc686),
            (SCXTNUM, 0xc687), (CNTKCTL, 0xc708), (ICC_APR, 0xce00), (ICC_CR0, 0xce01), (ICC_PCR, 0xce02),
            (CSSELR, 0xd000), (CNTPS_TVAL, 0xff10), (CNTPS_CTL, 0xff11), (CNTPS_CVAL, 0xff12),
        ]),
        (true, "_EL1", 0..4, 1, [(ERXMISC, 0xc2a8), (ICC_AP0R, 0xc644), (ICC_AP1R, 0xc648)]),
        (true, "_EL1", 0..16, 1, [
            (FGDTP, 0xc190), (FGDTU, 0xc1a0), (AFGDTP, 0xc1b0), (AFGDTU, 0xc1c0), (ICC_PPI_PRIORITYR, 0xc670),
        ]),
        (true, "_EL1", 0..16, 8, [(DBGBVR, 0x8004), (DBGBCR, 0x8005), (DBGWVR, 0x8006), (DBGWCR, 0x8007)]),
        (true, "_EL1", 1..16, 4, [(PRBAR, 0xc344), (PRLAR, 0xc345)]),
        (true, "_EL2", 0..1, 0, [
            (DBGVCR32, 0xa038), (BRBCR, 0xa480), (SPMACCESSR, 0xa4eb), (VPIDR, 0xe000), (MPUIR, 0xe004),
            (VMPIDR, 0xe005), (SCTLR, 0xe080), (ACTLR, 0xe081), (SCTLR2, 0xe083), (HCR, 0xe088), (MDCR, 0xe089),
            (CPTR, 0xe08a), (HSTR, 0xe08b), (HFGRTR, 0xe08c), (HFGWTR, 0xe08d), (HFGITR, 0xe08e), (HACR, 0xe08f),
            (ZCR, 0xe090), (TRFCR, 0xe091), (HCRX, 0xe092), (TRCITECR, 0xe093), (SMPRIMAP, 0xe095), (SMCR, 0xe096),
            (SDER32, 0xe099), (SCTLRMASK, 0xe0a0), (ACTLRMASK, 0xe0a1), (CPTRMASK, 0xe0a2), (SCTLR2MASK, 0xe0a3),
            (NVHCR, 0xe0a8), (NVHCRX, 0xe0a9), (NVHCRMASK, 0xe0ac), (NVHCRXMASK, 0xe0ad), (HCRMASK, 0xe0ae),
            (HCRXMASK, 0xe0af), (TTBR0, 0xe100), (TTBR1, 0xe101), (TCR, 0xe102), (TCR2, 0xe103), (IRTBRU, 0xe104),
            (IRTBRP, 0xe105), (DPOTBR0, 0xe106), (DPOTBR1, 0xe107), (VTTBR, 0xe108), (VTCR, 0xe10a), (LDSTT, 0xe10f),
            (VNCR, 0xe110), (VNCCR, 0xe111), (TPMIN0, 0xe114), (TPMAX0, 0xe115), (TPMIN1, 0xe116), (TPMAX1, 0xe117),
            (HDBSSBR, 0xe11a), (HDBSSPROD, 0xe11b), (HACDBSBR, 0xe11c), (HACDBSCONS, 0xe11d), (GCSCR, 0xe128),
            (GCSPR, 0xe129), (VSTTBR, 0xe130), (VSTCR, 0xe132), (TCRMASK, 0xe13a), (TCR2MASK, 0xe13b), (DACR32, 0xe180),
            (HDFGRTR2, 0xe188), (HDFGWTR2, 0xe189), (HFGRTR2, 0xe18a), (HFGWTR2, 0xe18b), (HDFGRTR, 0xe18c),
            (HDFGWTR, 0xe18d), (HAFGRTR, 0xe18e), (HFGITR2, 0xe18f), (SPSR, 0xe200), (ELR, 0xe201), (STINDEX, 0xe202),
            (TINDEX, 0xe203), (IFSR32, 0xe281), (AFSR0, 0xe288), (AFSR1, 0xe289), (ESR, 0xe290), (VSESR, 0xe293),
            (FPEXC32, 0xe298), (TFSR, 0xe2b0), (FAR, 0xe300), (HPFAR, 0xe304), (PFAR, 0xe305), (PRENR, 0xe309),
            (PRSELR, 0xe311), (PRBAR, 0xe340), (PRLAR, 0xe341), (PMSCR, 0xe4c8), (PMBSR, 0xe4d3), (TRBSR, 0xe4db),
            (MAIR2, 0xe509), (MAIR, 0xe510), (PIRE0, 0xe512), (PIR, 0xe513), (POR, 0xe514), (S2PIR, 0xe515),
            (TTTBRU, 0xe516), (TTTBRP, 0xe517), (AMAIR, 0xe518), (AMAIR2, 0xe519), (MPAMHCR, 0xe520),
            (MPAMVPMV, 0xe521), (MPAM2, 0xe528), (MPAMCTL, 0xe52a), (MPAMBW2, 0xe52c), (MPAMBWCAP, 0xe52e),
            (MPAMVIDCR, 0xe538), (MPAMVIDSR, 0xe539), (MECID_P0, 0xe540), (MECID_A0, 0xe541), (MECID_P1, 0xe542),
            (MECID_A1, 0xe543), (VMECID_P, 0xe548), (VMECID_A, 0xe549), (VBAR, 0xe600), (RMR, 0xe602), (VDISR, 0xe609),
            (ICH_APR, 0xe644), (ICH_HFGRTR, 0xe64c), (ICC_SRE, 0xe64d), (ICH_HFGWTR, 0xe64e), (ICH_HFGITR, 0xe64f),
            (ICH_PPI_DVIR0, 0xe650), (ICH_PPI_DVIR1, 0xe651), (ICH_PPI_ENABLER0, 0xe652), (ICH_PPI_ENABLER1, 0xe653),
            (ICH_PPI_PENDR0, 0xe654), (ICH_PPI_PENDR1, 0xe655), (ICH_PPI_ACTIVER0, 0xe656), (ICH_PPI_ACTIVER1, 0xe657),
            (ICH_HCR, 0xe658), (ICH_VCTLR, 0xe65c), (ICH_CONTEXTR, 0xe65e), (ICH_VMCR, 0xe65f), (TPIDR3, 0xe680),
            (CONTEXTIDR, 0xe681), (SCXTNUM, 0xe687), (CNTVOFF, 0xe703), (CNTSCALE, 0xe704), (CNTISCALE, 0xe705),
            (CNTPOFF, 0xe706), (CNTVFRQ, 0xe707), (CNTHCTL, 0xe708), (CNTHP_TVAL, 0xe710), (CNTHP_CTL, 0xe711),
            (CNTHP_CVAL, 0xe712), (CNTHV_TVAL, 0xe718), (CNTHV_CTL, 0xe719), (CNTHV_CVAL, 0xe71a),
            (CNTHVS_TVAL, 0xe720), (CNTHVS_CTL, 0xe721), (CNTHVS_CVAL, 0xe722), (CNTHPS_TVAL, 0xe728),
            (CNTHPS_CTL, 0xe729), (CNTHPS_CVAL, 0xe72a),
        ]),
        (true, "_EL2", 0..4, 1, [(VTLBID, 0xe140), (VTLBIDOS, 0xe148), (ICH_AP0R, 0xe640), (ICH_AP1R, 0xe648)]),
        (true, "_EL2", 0..8, 1, [(MPAMVPM, 0xe530)]),
        (true, "_EL2", 0..16, 1, [
            (FGDTP, 0xe190), (FGDTU, 0xe1a0), (AFGDTP, 0xe1b0), (AFGDTU, 0xe1c0), (ICH_LR, 0xe660),
            (ICH_PPI_PRIORITYR, 0xe670), (AMEVCNTVOFF0, 0xe6c0), (AMEVCNTVOFF1, 0xe6d0),
        ]),
        (true, "_EL2", 1..16, 4, [(PRBAR, 0xe344), (PRLAR, 0xe345)]),
        (true, "_EL3", 0..1, 0, [
            (SPMACCESSR, 0xb4eb), (SPMROOTCR, 0xb4f7), (SCTLR, 0xf080), (ACTLR, 0xf081), (SCTLR2, 0xf083),
            (SCR, 0xf088), (SDER32, 0xf089), (CPTR, 0xf08a), (FGWTE3, 0xf08d), (ZCR, 0xf090), (SMCR, 0xf096),
            (MDCR, 0xf099), (TTBR0, 0xf100), (TCR, 0xf102), (IRTBRP, 0xf105), (DPOTBR0, 0xf106), (GPTBR, 0xf10c),
            (GPCBW, 0xf10d), (GPCCR, 0xf10e), (GCSCR, 0xf128), (GCSPR, 0xf129), (SPSR, 0xf200), (ELR, 0xf201),
            (STINDEX, 0xf202), (TINDEX, 0xf203), (AFSR0, 0xf288), (AFSR1, 0xf289), (ESR, 0xf290), (VSESR, 0xf293),
            (TFSR, 0xf2b0), (FAR, 0xf300), (MFAR, 0xf305), (PMBSR, 0xf4d3), (TRBSR, 0xf4db), (MAIR2, 0xf509),
            (MAIR, 0xf510), (PIR, 0xf513), (POR, 0xf514), (TTTBRP, 0xf517), (AMAIR, 0xf518), (AMAIR2, 0xf519),
            (MPAM3, 0xf528), (MPAMCTL, 0xf52a), (MPAMBW3, 0xf52c), (MPAMVIDSR, 0xf539), (MECID_RL_A, 0xf551),
            (VBAR, 0xf600), (RMR, 0xf602), (VDISR, 0xf609), (ICC_APR, 0xf640), (ICC_PCR, 0xf641), (ICC_CR0, 0xf648),
            (ICC_CTLR, 0xf664), (ICC_SRE, 0xf665), (ICC_IGRPEN1, 0xf667), (TPIDR3, 0xf680), (SCXTNUM, 0xf687),
        ]),
        (true, "_EL3", 0..4, 1, [(ICC_PPI_DOMAINR, 0xf644)]),
        (true, "_EL3", 0..16, 1, [(FGDTP, 0xf190), (AFGDTP, 0xf1b0)]),
        (false, "", 0..1, 0, [
            (TRCSTATR, 0x8818), (TRCOSLSR, 0x888c), (TRCPDSR, 0x88ac), (TRCDEVID, 0x8b97), (TRCDEVTYPE, 0x8b9f),
            (TRCDEVAFF0, 0x8bd6), (TRCDEVAFF1, 0x8bde), (TRCLSR, 0x8bee), (TRCAUTHSTATUS, 0x8bf6), (TRCDEVARCH, 0x8bfe),
            (RNDR, 0xd920), (RNDRRS, 0xd921),
        ]),
        (false, "", 0..4, 8, [(TRCPIDR, 0x8bc7), (TRCCIDR, 0x8be7)]),
        (false, "", 0..8, 8, [(TRCIDR, 0x8847)]),
        (false, "", 4..8, 8, [(TRCPIDR, 0x8ba7)]),
        (false, "", 8..14, 8, [(TRCIDR, 0x8806)]),
        (false, "_EL0", 0..1, 0, [
            (MDCCSR, 0x9808), (DBGDTRRX, 0x9828), (CTR, 0xd801), (DCZID, 0xd807), (PMCEID0, 0xdce6), (PMCEID1, 0xdce7),
            (AMCFGR, 0xde91), (AMCGCR, 0xde92), (AMCG1IDR, 0xde96), (CNTPCT, 0xdf01), (CNTVCT, 0xdf02),
            (CNTPCTSS, 0xdf05), (CNTVCTSS, 0xdf06),
        ]),
        (false, "_EL0", 0..4, 1, [(AMEVTYPER0, 0xdeb0)]),
        (false, "_EL1", 0..1, 0, [
            (MDRAR, 0x8080), (OSLSR, 0x808c), (DBGAUTHSTATUS, 0x83f6), (SPMCGCR0, 0x84e8), (SPMCGCR1, 0x84e9),
            (SPMIIDR, 0x84ec), (SPMDEVARCH, 0x84ed), (SPMDEVAFF, 0x84ee), (SPMCFGR, 0x84ef), (PMCCNTSVR, 0x875f),
            (PMICNTSVR, 0x8760), (BRBIDR0, 0x8c90), (MIDR, 0xc000), (MPIDR, 0xc005), (REVIDR, 0xc006),
            (ID_PFR0, 0xc008), (ID_PFR1, 0xc009), (ID_DFR0, 0xc00a), (ID_AFR0, 0xc00b), (ID_MMFR4, 0xc016),
            (ID_ISAR6, 0xc017), (MVFR0, 0xc018), (MVFR1, 0xc019), (MVFR2, 0xc01a), (ID_PFR2, 0xc01c), (ID_DFR1, 0xc01d),
            (ID_MMFR5, 0xc01e), (ID_AA64PFR0, 0xc020), (ID_AA64PFR1, 0xc021), (ID_AA64PFR2, 0xc022),
            (ID_AA64ZFR0, 0xc024), (ID_AA64SMFR0, 0xc025), (ID_AA64FPFR0, 0xc027), (ID_AA64DFR0, 0xc028),
            (ID_AA64DFR1, 0xc029), (ID_AA64DFR2, 0xc02a), (ID_AA64AFR0, 0xc02c), (ID_AA64AFR1, 0xc02d),
            (ERRIDR, 0xc298), (ERXGSR, 0xc29a), (ERXFR, 0xc2a0), (ERXPFGF, 0xc2a4), (PMSIDR, 0xc4cf), (PMBIDR, 0xc4d7),
            (TRBIDR, 0xc4df), (PMMIR, 0xc4f6), (MPAMIDR, 0xc524), (MPAMBWIDR, 0xc525), (TLBIDIDR, 0xc526),
            (LORID, 0xc527), (RVBAR, 0xc601), (ISR, 0xc608), (ICC_IAR0, 0xc640), (ICC_HPPIR0, 0xc642),
            (ICC_NMIAR1, 0xc64d), (ICC_IDR0, 0xc652), (ICC_HPPIR, 0xc653), (ICC_IAFFIDR, 0xc655), (ICC_RPR, 0xc65b),
            (ICC_IAR1, 0xc660), (ICC_HPPIR1, 0xc662), (CCSIDR, 0xc800), (CLIDR, 0xc801), (CCSIDR2, 0xc802),
            (GMID, 0xc804), (SMIDR, 0xc806), (AIDR, 0xc807), (ICC_HAPR, 0xce03),
        ]),
        (false, "_EL1", 0..4, 1, [(ID_MMFR, 0xc00c), (ID_AA64ISAR, 0xc030)]),
        (false, "_EL1", 0..5, 1, [(ID_AA64MMFR, 0xc038)]),
        (false, "_EL1", 0..6, 1, [(ID_ISAR, 0xc010)]),
        (false, "_EL1", 0..16, 8, [(BRBINF, 0x8c00), (BRBSRC, 0x8c01), (BRBTGT, 0x8c02)]),
        (false, "_EL1", 0..31, 1, [(PMEVCNTSVR, 0x8740)]),
        (false, "_EL1", 16..32, 8, [(BRBINF, 0x8c04), (BRBSRC, 0x8c05), (BRBTGT, 0x8c06)]),
        (false, "_EL2", 0..1, 0, [
            (MECIDR, 0xe547), (RVBAR, 0xe601), (ICH_HPPIR, 0xe645), (ICH_VTR, 0xe659), (ICH_MISR, 0xe65a),
            (ICH_EISR, 0xe65b), (ICH_ELRSR, 0xe65d),
        ]),
        (false, "_EL3", 0..1, 0, [(RVBAR, 0xf601), (ICC_DOMHPPIR, 0xf642), (ICC_HPPIR, 0xf649)]),
    ] {
        for (stem, first) in rows {
            for k in numbers {
                let code = first + step * (k - numbers[0]);
                /// A system register.
                reg Plain[code..=code] {
                    name = if step == 0 { "{stem}{level}" } else { "{stem}{k}{level}" },
                    bits = 64,
                    encoding = n,
                    also = "s{n >> 14}_{n >> 11 & 7}_c{n >> 7 & 15}_c{n >> 3 & 15}_{n & 7}",
                    writable = if is_writable { !0 } else { 0 },
                }
            }
        }
    }
    for (level, numbers, step, rows) in [
        (_EL0, 0..1, 0, [
            (CNTP_TVAL, 0xef10), (CNTP_CTL, 0xef11), (CNTP_CVAL, 0xef12), (CNTV_TVAL, 0xef18), (CNTV_CTL, 0xef19),
            (CNTV_CVAL, 0xef1a),
        ]),
        (_EL1, 0..1, 0, [
            (BRBCR, 0xac80), (SPMACCESSR, 0xaceb), (SCTLR, 0xe880), (ACTLR, 0xe881), (CPACR, 0xe882), (SCTLR2, 0xe883),
            (ZCR, 0xe890), (TRFCR, 0xe891), (TRCITECR, 0xe893), (SMCR, 0xe896), (SCTLRMASK, 0xe8a0),
            (ACTLRMASK, 0xe8a1), (CPACRMASK, 0xe8a2), (SCTLR2MASK, 0xe8a3), (TTBR0, 0xe900), (TTBR1, 0xe901),
            (TCR, 0xe902), (TCR2, 0xe903), (IRTBRU, 0xe904), (IRTBRP, 0xe905), (DPOTBR0, 0xe906), (DPOTBR1, 0xe907),
            (LDSTT, 0xe90f), (TPMIN0, 0xe914), (TPMAX0, 0xe915), (TPMIN1, 0xe916), (TPMAX1, 0xe917), (GCSCR, 0xe928),
            (GCSPR, 0xe929), (TCRMASK, 0xe93a), (TCR2MASK, 0xe93b), (SPSR, 0xea00), (ELR, 0xea01), (STINDEX, 0xea02),
            (TINDEX, 0xea03), (AFSR0, 0xea88), (AFSR1, 0xea89), (ESR, 0xea90), (TFSR, 0xeab0), (FAR, 0xeb00),
            (PFAR, 0xeb05), (PMSCR, 0xecc8), (PMBSR, 0xecd3), (TRBSR, 0xecdb), (MAIR, 0xed10), (MAIR2, 0xed11),
            (PIRE0, 0xed12), (PIR, 0xed13), (POR, 0xed14), (TTTBRU, 0xed16), (TTTBRP, 0xed17), (AMAIR, 0xed18),
            (AMAIR2, 0xed19), (MPAM1, 0xed28), (MPAMCTL, 0xed2a), (MPAMBW1, 0xed2c), (VBAR, 0xee00), (TPIDR3, 0xee80),
            (CONTEXTIDR, 0xee81), (SCXTNUM, 0xee87), (CNTKCTL, 0xef08),
        ]),
        (_EL1, 0..16, 1, [(FGDTP, 0xe990), (FGDTU, 0xe9a0), (AFGDTP, 0xe9b0), (AFGDTU, 0xe9c0)]),
    ] {
        for (stem, first) in rows {
            for k in numbers {
                let (code, owner) = (first + step * k, if step == 0 { stem~level } else { stem~k~level });
                /// How a host at EL2 names its guest's register.
                reg Guest[code..=code] {
                    name = "{owner}2",
                    view = owner,
                    encoding = n,
                    also = "s{n >> 14}_{n >> 11 & 7}_c{n >> 7 & 15}_c{n >> 3 & 15}_{n & 7}",
                }
            }
        }
    }
    for (stem, code) in [
        (CPACR, 0xc0a4), (ACTLR, 0xc0a5), (SCTLR, 0xc0a6), (SCTLR2, 0xc0a7), (TCR, 0xc13e), (TCR2, 0xc13f),
    ] {
        /// A way to write a register that its mask does not hinder.
        reg Unmasked[code..=code] {
            name = "{stem}ALIAS_EL1",
            view = stem~_EL1,
            encoding = n,
            also = "s3_0_c{n >> 7 & 15}_c{n >> 3 & 15}_{n & 7}",
        }
    }
    /// The name of `TRCEXTINSELR0` in a trace unit that has only one.
    reg TRCEXTINSELR { view = TRCEXTINSELR0, encoding = 0x8844 }
    for (level, numbers, step, rows) in [
        ("_EL0", 0..1, 0, [(DBGDTRTX, 0x9828)]),
        ("_EL1", 0..1, 0, [
            (ICV_PPI_HMR0, 0xc650), (ICV_PPI_HMR1, 0xc651), (ICV_HPPIR, 0xc653), (ICV_PPI_ENABLER0, 0xc656),
            (ICV_PPI_ENABLER1, 0xc657), (ICV_PPI_CACTIVER0, 0xc668), (ICV_PPI_CACTIVER1, 0xc669),
            (ICV_PPI_SACTIVER0, 0xc66a), (ICV_PPI_SACTIVER1, 0xc66b), (ICV_PPI_CPENDR0, 0xc66c),
            (ICV_PPI_CPENDR1, 0xc66d), (ICV_PPI_SPENDR0, 0xc66e), (ICV_PPI_SPENDR1, 0xc66f), (ICV_APR, 0xce00),
            (ICV_CR0, 0xce01), (ICV_PCR, 0xce02), (ICV_HAPR, 0xce03),
        ]),
        ("_EL1", 0..16, 1, [(ICV_PPI_PRIORITYR, 0xc670)]),
        ("_EL2", 0..1, 0, [(VSCTLR, 0xe100)]),
    ] {
        for (stem, first) in rows {
            for k in numbers {
                let code = first + step * k;
                /// A register that has the encoding of another. The profile, the direction of the
                /// access or the processor's state decides which is meant.
                reg Sharing[code..=code] {
                    name = if step == 0 { "{stem}{level}" } else { "{stem}{k}{level}" },
                    bits = 64,
                    encoding = n,
                }
            }
        }
    }

    let usual = [NZCV, FPCR, FPSR, FPMR, SVCR]
        | [SPSel, CurrentEL, PAN, UAO, ALLINT, DAIF, DIT, SSBS, TCO]
        | [TPIDRRO_EL0, TPIDR_EL, TPIDR2_EL0, SP_EL[..3]];
    /// What `mrs` and `msr` can name.
    class SystemRegs {
        regs = usual | [Plain, Guest, Unmasked, TRCEXTINSELR, Sharing],
        bits = 64,
        copy_cost = None,
        allocatable = false,
    }

    roles { program_counter = PC }

    gdb { architecture = "aarch64", osabi = "none" }
    for (members, held) in [(X, []), (SP, [data_ptr]), (PC, [code_ptr])] {
        gdb { feature = "org.gnu.gdb.aarch64.core", regs = members, types(held) }
    }
    gdb {
        feature = "org.gnu.gdb.aarch64.core",
        regs = CPSR,
        fields = [
            PSTATE_SP, PSTATE_EL, PSTATE_nRW, PSTATE_F, PSTATE_I, PSTATE_A, PSTATE_D, PSTATE_BTYPE,
            PSTATE_SSBS, PSTATE_ALLINT, PSTATE_IL, PSTATE_SS, PSTATE_PAN, PSTATE_UAO, PSTATE_DIT,
            PSTATE_TCO, PSTATE_V, PSTATE_C, PSTATE_Z, PSTATE_N,
        ],
    }
    // GDB takes `sve` or `fpu`, never both. It finds `v0`, `d0` and the rest in `z0`.
    let sve = "org.gnu.gdb.aarch64.sve";
    gdb {
        feature = sve,
        regs = Z,
        types(bfloat16, ieee_half, ieee_single, ieee_double, uint8, uint16, uint32, uint64, uint128),
    }
    for (word, shown) in [
        (FPSR, [
            FPSR_IOC, FPSR_DZC, FPSR_OFC, FPSR_UFC, FPSR_IXC, FPSR_IDC, FPSR_QC,
            FPSR_V, FPSR_C, FPSR_Z, FPSR_N,
        ]),
        (FPCR, [
            FPCR_FIZ, FPCR_AH, FPCR_NEP, FPCR_IOE, FPCR_DZE, FPCR_OFE, FPCR_UFE, FPCR_IXE, FPCR_EBF,
            FPCR_IDE, FPCR_Len, FPCR_FZ16, FPCR_Stride, FPCR_RMode, FPCR_FZ, FPCR_DN, FPCR_AHP,
        ]),
    ] {
        gdb { feature = sve, regs = word, bits = 32, group = "float", fields = shown }
    }
    gdb { feature = sve, regs = P | FFR, types(uint8) }
    gdb { feature = sve, regs = VG }
    gdb {
        feature = "org.gnu.gdb.aarch64.tls",
        regs = [TPIDR_EL0, TPIDR2_EL0],
        name = ["tpidr", "tpidr2"],
        types(data_ptr),
    }
    // GDB reads every register at each stop, so it is not told of all.
    gdb {
        feature = "regdef.aarch64.system",
        regs = usual - [FPSR, FPCR, TPIDR_EL0, TPIDR2_EL0] | SP_EL3,
        bits = 64,
        group = "system",
    }
}
