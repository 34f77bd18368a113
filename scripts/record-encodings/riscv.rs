//! Instructions that name RISC-V's registers. Nearly all have theirs in the field `rd`.

use crate::assembler::{Assembler, bits};
use regdef_targets::riscv::{Class, Reg};

pub fn record() -> String {
    let features = "+v,+q,+zfh,+zacas,+xsfmmbase,+experimental-zicfiss";
    let mut rv64 = Assembler::new("riscv64", features);
    scalars(&mut rv64);
    vectors(&mut rv64);
    rv64.record(Class::TR.members(), |tile| format!("sf.vtzero.t {tile}"), bits(8..12));
    status(&mut rv64);
    rv64.lines + &floats_in_integer_registers()
}

fn scalars(rv64: &mut Assembler) {
    for (class, load) in [
        (Class::GPR, "ld"),
        (Class::FPR16, "flh"),
        (Class::FPR32, "flw"),
        (Class::FPR64, "fld"),
        (Class::FPR128, "flq"),
    ] {
        rv64.record(class.members(), |reg| format!("{load} {reg}, 0(a0)"), bits(7..12));
    }
    rv64.record(Class::GPRPair.members(), |reg| format!("amocas.q {reg}, a0, (a0)"), bits(7..12));
}

fn vectors(rv64: &mut Assembler) {
    use Class::*;
    for (count, class) in [(1, VR), (2, VRM2), (4, VRM4), (8, VRM8)] {
        rv64.record(class.members(), |reg| format!("vl{count}re8.v {reg}, (a0)"), bits(7..12));
    }
    let of_registers = [VRN2M1, VRN3M1, VRN4M1, VRN5M1, VRN6M1, VRN7M1, VRN8M1];
    let of_groups = [VRN2M2, VRN3M2, VRN4M2, VRN2M4];
    for class in of_registers.into_iter().chain(of_groups) {
        let load = |reg: Reg| format!("vlseg{}e8.v {reg}, (a0)", reg.parts().len());
        rv64.record(class.members(), load, bits(7..12));
    }
}

fn status(rv64: &mut Assembler) {
    use Reg::*;
    let all = [FCSR, FFLAGS, FRM, VL, VTYPE, VXRM, VXSAT, SSP, VLENB];
    rv64.record(&all, |reg| format!("csrr a0, {reg}"), bits(20..32));
}

fn floats_in_integer_registers() -> String {
    let mut zfinx = Assembler::new("riscv64", "+zfinx,+zhinx");
    for (class, add) in [(Class::GPRF32, "fadd.s"), (Class::GPRF16, "fadd.h")] {
        zfinx.record(class.members(), |reg| format!("{add} {reg}, a0, a0"), bits(7..12));
    }
    zfinx.lines
}
