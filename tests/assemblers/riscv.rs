//! RISC-V's three targets, in both namings.

use crate::probe::Machine;
use crate::suite::{Outcome, Suite};
use regdef::prelude::*;
use regdef_targets::{riscv, riscv_system, riscv32};

pub fn base() -> Outcome {
    let numeric = riscv::Mode::DEFAULT.with_naming(riscv::Naming::Numeric);
    run::<riscv::RiscV>(64, numeric, "VCSR")
}

pub fn system() -> Outcome {
    let numeric = riscv_system::Mode::DEFAULT.with_naming(riscv_system::Naming::Numeric);
    run::<riscv_system::RiscVSystem>(64, numeric, "CSR")
}

pub fn narrow() -> Outcome {
    let numeric = riscv32::Mode::DEFAULT.with_naming(riscv32::Naming::Numeric);
    run::<riscv32::RiscV32>(32, numeric, "CSR")
}

fn run<F: RegisterFile>(xlen: u32, numeric: F::Mode, csrs: &str) -> Outcome {
    let mut suite = Suite::<F>::new();
    for (mode, naming) in [(F::Mode::DEFAULT, ""), (numeric, "-M=numeric")] {
        let with = |features| {
            let llvm = format!("-triple=riscv{xlen} -M=no-aliases {naming} -mattr={features}");
            Machine::new(&llvm, None, mode)
        };
        suite.on(with("+v,+q,+zfh,+zacas,+xsfmmbase"));
        scalars(&mut suite, xlen);
        vectors(&mut suite);
        suite.probe("TR", "sf.vtzero.t @");
        suite.probe(csrs, "csrrs a0, @, a0");

        suite.on(with("+zfinx,+zhinx"));
        suite.probe("GPRF16", "fsgnj.h @, a0, a1");
        suite.probe("GPRF32", "fsgnj.s @, a0, a1");
    }
    suite.leave_out("DUMMY_REG_PAIR_WITH_X0", "it is only the upper half of `X0_Pair`");
    suite.run()
}

fn scalars<F: RegisterFile>(suite: &mut Suite<F>, xlen: u32) {
    suite.probe("GPR", "lw a0, 4(@)");
    for (width, letter) in [(16, 'h'), (32, 'w'), (64, 'd'), (128, 'q')] {
        suite.probe(&format!("FPR{width}"), &format!("fl{letter} @, 0(a0)"));
    }
    let pair = if xlen == 64 { 'q' } else { 'd' };
    suite.probe("GPRPair", &format!("amocas.{pair} @, a0, (a0)")).form("first");
}

fn vectors<F: RegisterFile>(suite: &mut Suite<F>) {
    suite.probe("VR", "vl1re8.v @, (a0)");
    suite.probe("VMV0", "vadd.vv v1, v2, v3, @<.t>").only_as("VMV0");
    for lmul in [2, 4, 8] {
        suite.probe(&format!("VRM{lmul}"), &format!("vl{lmul}re8.v @, (a0)")).form("first");
    }
    // LMUL is not in the instruction, so each has elements of another width to tell it apart.
    for lmul in [1, 2, 4] {
        for fields in 2..=8 / lmul {
            let load = format!("vlseg{fields}e{}.v @, (a0)", 8 * lmul);
            suite.probe(&format!("VRN{fields}M{lmul}"), &load).form("first");
        }
    }
}
