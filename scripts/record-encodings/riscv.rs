//! Instructions that name RISC-V's registers. Nearly all have theirs in the field `rd`.

use crate::assembler::{Assembler, bits};
use regdef::Register;
use regdef_targets::riscv::{Class, Reg};
use regdef_targets::{riscv_system, riscv32};

/// What differs between RV32 and RV64.
struct Width {
    triple: &'static str,
    load: &'static str,
    pair_swap: &'static str,
}

const RV64: Width = Width { triple: "riscv64", load: "ld", pair_swap: "amocas.q" };
const RV32: Width = Width { triple: "riscv32", load: "lw", pair_swap: "amocas.d" };

pub fn record() -> String {
    use Reg::*;
    operands(&RV64, &[FCSR, FFLAGS, FRM, VL, VTYPE, VXRM, VXSAT, VXCSR, SSP, VLENB])
}

pub fn record_system() -> String {
    let mut rv64 = Assembler::new(RV64.triple, "");
    status(&mut rv64, riscv_system::Class::CSR.members());
    rv64.lines
}

pub fn record_32() -> String {
    operands(&RV32, riscv32::Class::CSR.members())
}

/// The registers that RV32 and RV64 name alike, and `csrs`.
fn operands(width: &Width, csrs: &[impl Register]) -> String {
    let features = "+v,+q,+zfh,+zacas,+xsfmmbase,+experimental-zicfiss";
    let mut rv = Assembler::new(width.triple, features);
    scalars(&mut rv, width);
    vectors(&mut rv);
    rv.record(Class::TR.members(), |tile| format!("sf.vtzero.t {tile}"), bits(8..12));
    status(&mut rv, csrs);
    rv.lines + &floats_in_integer_registers(width)
}

fn scalars(rv: &mut Assembler, width: &Width) {
    for (class, load) in [
        (Class::GPR, width.load),
        (Class::FPR16, "flh"),
        (Class::FPR32, "flw"),
        (Class::FPR64, "fld"),
        (Class::FPR128, "flq"),
    ] {
        rv.record(class.members(), |reg| format!("{load} {reg}, 0(a0)"), bits(7..12));
    }
    let swap = |reg| format!("{} {reg}, a0, (a0)", width.pair_swap);
    rv.record(Class::GPRPair.members(), swap, bits(7..12));
}

fn vectors(rv: &mut Assembler) {
    use Class::*;
    for (count, class) in [(1, VR), (2, VRM2), (4, VRM4), (8, VRM8)] {
        rv.record(class.members(), |reg| format!("vl{count}re8.v {reg}, (a0)"), bits(7..12));
    }
    let of_registers = [VRN2M1, VRN3M1, VRN4M1, VRN5M1, VRN6M1, VRN7M1, VRN8M1];
    let of_groups = [VRN2M2, VRN3M2, VRN4M2, VRN2M4];
    for class in of_registers.into_iter().chain(of_groups) {
        let load = |reg: Reg| format!("vlseg{}e8.v {reg}, (a0)", reg.parts().len());
        rv.record(class.members(), load, bits(7..12));
    }
}

fn status(rv: &mut Assembler, csrs: &[impl Register]) {
    rv.record(csrs, |reg| format!("csrr a0, {reg}"), bits(20..32));
}

fn floats_in_integer_registers(width: &Width) -> String {
    let mut zfinx = Assembler::new(width.triple, "+zfinx,+zhinx");
    for (class, add) in [(Class::GPRF32, "fadd.s"), (Class::GPRF16, "fadd.h")] {
        zfinx.record(class.members(), |reg| format!("{add} {reg}, a0, a0"), bits(7..12));
    }
    zfinx.lines
}
