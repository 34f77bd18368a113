//! Imports LLVM's own targets, and files written to be awkward.

use crate::facts::{Facts, structural_differences};
use crate::tools::Workshop;
use crate::{look_ups, rebuild};
use std::process::Command;

const NONE: [String; 0] = [];

fn import_target(target: &str) -> Workshop {
    let workshop = Workshop::new();
    let mut facts = Facts::of(target);
    workshop.write("target.td", &rebuild::tablegen(&facts));
    // This artificial register is an operand, so it must stay.
    facts.registers.iter_mut().for_each(|reg| reg.artificial &= reg.name != "LDS_DIRECT");
    assert_eq!(structural_differences(&facts, &workshop.import("target.td")), NONE);
    workshop
}

/// Has rustc expand `imported.rs`, and run `main` on the result.
fn run_as_macro(workshop: &Workshop, main: &str) {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
    let manifest = format!(
        "[package]\nname = 'imported'\nedition = '2024'\n[workspace]\n\
         [[bin]]\nname = 'imported'\npath = 'main.rs'\n[dependencies]\nregdef.path = '{root}'\n\
         [profile.dev]\ndebug = false\n"
    );
    workshop.write("Cargo.toml", &manifest);
    std::fs::copy(format!("{root}/Cargo.lock"), workshop.path("Cargo.lock")).unwrap();
    let block = workshop.read("imported.rs");
    workshop.write("main.rs", &format!("#![deny(warnings)]\n{block}\nfn main() {{ {main} }}\n"));
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--target-dir", concat!(env!("CARGO_TARGET_TMPDIR"), "/imported")]);
    workshop.run(&mut cargo).unwrap_or_else(|errors| panic!("{errors}"));
}

#[test]
fn aarch64() {
    import_target("aarch64");
}

#[test]
fn amdgpu() {
    import_target("amdgpu");
}

#[test]
fn arm_also_compiles_as_a_macro() {
    run_as_macro(
        &import_target("arm"),
        "assert_eq!(Reg::Q1.sub_reg(SubIdx::dsub_1), Some(Reg::D3));",
    );
}

#[test]
fn r600() {
    import_target("r600");
}

#[test]
fn riscv() {
    import_target("riscv");
}

#[test]
fn x86_64() {
    import_target("x86_64");
}

/// Imports `source`, and compares it with what LLVM infers and with the order of LLVM's classes.
fn import_source(source: &str, artificial: &[&str]) -> Workshop {
    let workshop = Workshop::without_intrinsics();
    workshop.write("target.td", source);
    let mut llvm = workshop.infer("target.td").unwrap();
    let ours = workshop.import("target.td");
    llvm.registers.iter_mut().for_each(|reg| reg.artificial = artificial.contains(&&*reg.name));
    assert_eq!(structural_differences(&llvm, &ours), NONE);
    look_ups::assert_all_warned_of(&workshop, &llvm, &ours);

    let generated = workshop.read("OutMCDesc.inc");
    for class in ours.classes.iter().filter(|class| !class.is_inferred()) {
        let (_, array) = generated.split_once(&format!("MCPhysReg {}[] = {{", class.name)).unwrap();
        let listed = array.split_once('}').unwrap().0.split(',');
        let wanted = listed.filter_map(|name| Some(name.split_once("::")?.1));
        let wanted: Vec<&str> = wanted.filter(|name| !artificial.contains(name)).collect();
        let got: Vec<&str> = class.members.iter().map(|id| &*ours.registers[*id].name).collect();
        assert_eq!(got, wanted, "in {}", class.name);
    }
    workshop
}

#[test]
fn tuples_and_every_set_operator_also_compile_as_a_macro() {
    let workshop = import_source(include_str!("operators.td"), &[]);
    run_as_macro(&workshop, "assert_eq!(Reg::R2_R3_R4_R5.sub_reg(SubIdx::third), Some(Reg::R4));");
}

#[test]
fn indices_that_lie_and_artificial_registers() {
    import_source(include_str!("awkward.td"), &["A0_HI", "A1_HI", "Bridge", "Shell", "Z_HI"]);
}

#[test]
fn inherited_indices_and_chained_dwarf_aliases() {
    let workshop = import_source(include_str!("inherited.td"), &[]);
    assert!(workshop.read("imported.rs").contains("low16 of P0 (L1, not L0)"));
    assert!(workshop.read("OutMCDesc.inc").contains("{ T::N3, 11U }"));
    assert_eq!(workshop.dump("imported.rs").by_name()["N3"].dwarf, Some(11));
}

#[test]
fn each_look_up_that_differs_on_a_real_target_is_a_warning() {
    for target in ["arm", "riscv", "x86_64"] {
        let workshop = Workshop::without_intrinsics();
        workshop.write("target.td", &rebuild::tablegen(&Facts::of(target)));
        let llvm = workshop.infer("target.td").unwrap();
        look_ups::assert_all_warned_of(&workshop, &llvm, &workshop.import("target.td"));
    }
}
