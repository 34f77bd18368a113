//! RISC-V, under qemu.

use crate::compare::assert_agrees;
use crate::suite::{Case, Isa, Source, Suite, bits};
use regdef_targets::{riscv, riscv_system, riscv32};

struct Base {
    xlen: u32,
    isa: Isa,
    /// The instructions that move a whole integer register.
    load: &'static str,
    store: &'static str,
}

const DRIVER: &str = include_str!("riscv.s");
const RV64: Base = Base {
    xlen: 64,
    isa: Isa { driver: DRIVER, clang_flags: &["--target=riscv64-linux-gnu", "-march=rv64gv_zfh"] },
    load: "ld",
    store: "sd",
};
const RV32: Base = Base {
    xlen: 32,
    isa: Isa { driver: DRIVER, clang_flags: &["--target=riscv32-linux-gnu", "-march=rv32gv_zfh"] },
    load: "lw",
    store: "sw",
};

#[test]
fn the_base_target() {
    // These are the least and the most that qemu has.
    for vlen in [128, 1024] {
        assert_agrees::<riscv::Reg>(&format!("riscv-{vlen}"), &common(&RV64, vlen));
    }
}

#[test]
fn the_system_target() {
    assert_agrees::<riscv_system::Reg>("riscv_system-256", &system(&RV64, 256));
}

#[test]
fn rv32() {
    assert_agrees::<riscv32::Reg>("riscv32-512", &system(&RV32, 512));
}

/// Under Zdinx, RV32 keeps a double in a pair of integer registers.
#[test]
fn pairs() {
    const ZDINX: Isa = Isa {
        driver: DRIVER,
        clang_flags: &["--target=riscv32-linux-gnu", "-march=rv32i_zdinx", "-mabi=ilp32"],
    };
    let mut suite = Suite::new(&ZDINX, "qemu-riscv32 -cpu rv32,f=off,d=off,zfinx=on,zdinx=on");
    integers(&mut suite, &RV32);
    let pair = |n| if n == 0 { "X0_Pair".into() } else { format!("X{n}_X{}", n + 1) };
    for n in (0..32).step_by(2).filter(|n| *n != 28) {
        suite.case(format!("fmv.d x{n}, x10")).copies(pair(n), pair(10));
        suite.case(format!("fmv.d x10, x{n}")).copies(pair(10), pair(n));
    }
    assert_agrees::<riscv32::Reg>("riscv32-zdinx", &suite);
}

fn common(base: &'static Base, vlen: u32) -> Suite {
    let Base { xlen, isa, .. } = base;
    let emulator = format!("qemu-riscv{xlen} -cpu rv{xlen},Zfh=on,v=on,vext_spec=v1.0,vlen={vlen}");
    let mut suite = Suite { scale: vlen / 64, ..Suite::new(isa, emulator) };
    integers(&mut suite, base);
    floats(&mut suite, base);
    vectors(&mut suite);
    vector_status(&mut suite, base);
    suite
}

fn system(base: &'static Base, vlen: u32) -> Suite {
    let mut suite = common(base, vlen);
    write_csr(&mut suite, base, "vcsr");
    let code = format!("{} x28, (x28); csrw vstart, x28; csrrw x10, vstart, x0", base.load);
    suite
        .case(code)
        .writes("VSTART")
        .copies("X10", "VSTART")
        .ignoring(bits(vlen.ilog2(), 15), "a hart has only the bits that its own VLEN needs");
    suite
}

fn integers(suite: &mut Suite, Base { load, store, .. }: &Base) {
    for n in (0..32).filter(|n| *n != 28) {
        suite.observe(
            format!("X{n}"),
            format!("{load} x{n}, (x28)"),
            format!("{store} x{n}, (x28)"),
        );
        suite.case(format!("lw x{n}, (x28)")).writes(format!("X{n}_W"));
        suite.case(format!("lh x{n}, (x28)")).writes(format!("X{n}_H"));
    }
}

/// qemu has no Q extension, so a register is seen as a double.
fn floats(suite: &mut Suite, base: &Base) {
    for n in 0..32 {
        suite.observe(format!("F{n}_D"), format!("fld f{n}, (x28)"), format!("fsd f{n}, (x28)"));
        suite.case(format!("flw f{n}, (x28)")).writes(format!("F{n}_F"));
        suite.case(format!("flh f{n}, (x28)")).writes(format!("F{n}_H"));
    }
    suite.case("fmv.w.x f1, x10").copies("F1_F", "X10_W");
    suite.case("fmv.h.x f1, x10").copies("F1_H", "X10_H");
    suite.case("fmv.x.w x10, f1").copies("X10_W", "F1_F");
    suite.case("fmv.x.h x10, f1").copies("X10_H", "F1_H");

    observe_csr(suite, base, "fcsr");
    write_csr(suite, base, "frm");
    write_csr(suite, base, "fflags");
}

fn vectors(suite: &mut Suite) {
    for n in 0..32 {
        suite.observe(
            format!("V{n}"),
            format!("vl1r.v v{n}, (x28)"),
            format!("vs1r.v v{n}, (x28)"),
        );
    }
    for lmul in [2, 4, 8] {
        for n in (0..32).step_by(lmul) {
            suite.case(format!("vl{lmul}r.v v{n}, (x28)")).writes(format!("V{n}M{lmul}"));
        }
    }
    suite.case("vmv4r.v v4, v24").copies("V4M4", "V24M4");
    for (lmul, suffix) in [(1, ""), (2, "M2"), (4, "M4")] {
        for fields in 2..=8 / lmul {
            for first in [0, 3 * lmul, 32 - fields * lmul] {
                let members = (0..fields).map(|nth| format!("V{}{suffix}", first + lmul * nth));
                let tuple = members.collect::<Vec<_>>().join("_");
                let code = format!(
                    "vsetvli x10, x0, e8, m{lmul}, ta, ma; vlseg{fields}e8.v v{first}, (x28)"
                );
                let load = suite.case(format!("{code}; li x10, 0")).sets("X10", 0);
                load.writes_from(tuple, Source::Dealt(fields));
            }
        }
    }
}

fn vector_status(suite: &mut Suite, base: &Base) {
    observe_csr(suite, base, "vxrm").withholding(!bits(0, 1), "qemu 7.2 keeps the reserved bits");
    observe_csr(suite, base, "vxsat");
    suite.case("csrr x10, vlenb").copies("X10", "VLENB");
    // A type that the hart lacks leaves `vtype` as it is at reset.
    let illegal = suite.case("li x28, -1; vsetvl x0, x28, x28; csrr x10, vtype; csrr x11, vl");
    illegal.copies("X10", "VTYPE").copies("X11", "VL");
    let legal = suite.case("vsetivli x0, 1, e16, mf2, ta, ma; csrr x10, vtype; csrr x11, vl");
    legal.sets("VTYPE", 0xcf).sets("VL", 1).copies("X10", "VTYPE").copies("X11", "VL");
}

fn observe_csr<'a>(suite: &'a mut Suite, base: &Base, csr: &str) -> &'a mut Case {
    let load = format!("{} x28, (x28); csrw {csr}, x28", base.load);
    suite.observe(csr, load, format!("csrr x10, {csr}; {} x10, (x28)", base.store))
}

/// Writes a CSR that shows bits of those that are observed, and reads its old value.
fn write_csr(suite: &mut Suite, base: &Base, csr: &str) {
    let swap = format!("{} x28, (x28); csrrw x10, {csr}, x28", base.load);
    suite.case(swap).copies("X10", csr).writes(csr);
}
