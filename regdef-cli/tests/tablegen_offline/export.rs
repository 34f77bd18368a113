use crate::{Run, regdef};
use insta::assert_snapshot;

fn export(items: &str, flags: &[&str]) -> Run {
    let source = format!("regdef::register_file! {{ pub struct Toy; {items} }}");
    let run = regdef("export", source.as_bytes(), flags);
    assert_eq!(run.status, Some(0), "{}", run.errors);
    run
}

#[test]
fn declarations_become_records() {
    let items = r#"
        mode Isa { Old, New }
        flags { SCALAR, VECTOR }
        index half[0..4] { bits = 16, offset = 16 * n }
        index sub[0..2] { bits = 32, offset = 32 * n }
        reg R[0..2] {
            bits = 32,
            parts(half0 = H[n]),
            encoding = match Isa { Old => n, New => 8 + n },
            dwarf = n,
            cost = n,
            constant = n == 0,
        }
        reg H[0..2] { bits = 16, asm = "\"h\\{n}" }
        reg Status { bits = 32, aliases = R[1] }
        tuple Pairs { of = R, size = 2, index = sub, prefix = "r" }
        class GPR { regs = R, types(i32, f32), order = R.rev(), flags(VECTOR), priority = 3 }
        class Wide { regs = Pairs, spill_bits = 128, copy_cost = None, allocatable = false }
        set Arguments { regs = R[1..] }
    "#;
    assert_snapshot!(export(items, &["--mode", "Isa=New"]).out);
}

#[test]
fn what_tablegen_cannot_take_is_a_warning() {
    let items = r#"
        flags { ODD }
        index sub[0..2] { bits = 32, offset = 32 * n }
        reg add { bits = 32, encoding = 0x10000, cost = 300, flags(ODD) }
        reg add_ { bits = 32 }
        reg Both { parts(sub0 = add, sub1 = add_) }
        reg Again { parts(sub0 = add, sub1 = add_) }
        class Any { regs = add | Both, bits = 32, types(word), priority = 40 }
        #[allow(empty_class)]
        class Empty { regs = [] }
    "#;
    let run = export(items, &[]);
    assert_eq!(run.errors.matches("warning: ").count(), run.out.matches("// Note: ").count());
    assert_snapshot!(run.out);
}

#[test]
fn views_become_aliases_and_the_other_keys_warnings() {
    let run = regdef("export", include_bytes!("../files/machine.rs"), &[]);
    assert_eq!(run.errors.matches("warning: ").count(), run.out.matches("// Note: ").count());
    assert_snapshot!(run.out);
}

#[test]
fn gdb_items_are_a_warning() {
    let items = r#"
        reg R[0..2] { bits = 32 }
        class Rs { regs = R }
        gdb { architecture = "toy", feature = "core", regs = R0 }
        gdb { feature = "core", regs = R1 }
    "#;
    assert_eq!(
        export(items, &[]).errors,
        "warning: `gdb` items are left out: architecture, core\n"
    );
}

#[test]
fn syntax_items_and_times_scale_are_warnings() {
    let items = r#"
        reg R[0..2] { bits = 32, times_scale = n == 1 }
        class Rs { regs = R }
        syntax { classes = Rs, suffix = ".", sigil = "%" }
    "#;
    assert_eq!(
        export(items, &[]).errors,
        "warning: TableGen has no `times_scale`, so it is left out of: R1\n\
         warning: TableGen has no `syntax`, so it is left out of: Rs\n\
         warning: TableGen has no `sigil`, so it is left out: `%`\n"
    );
}

#[test]
fn a_constant_part_is_no_lost_behaviour() {
    let items = "
        index low { bits = 8, offset = 0 }
        reg Zero { bits = 8, constant }
        reg Wide { bits = 16, parts(low = Zero) }
        class Ws { regs = Wide }
    ";
    assert_eq!(export(items, &[]).errors, "");
}

#[test]
fn a_scalable_register_is_not_covered_by_its_scalable_part() {
    let items = "
        index z { bits = 128, offset = 0, scalable }
        reg Z { bits = 128, scalable }
        reg W { bits = 128, scalable, parts(z = Z) }
        class Ws { regs = W }
    ";
    let run = export(items, &[]);
    assert!(!run.out.contains("CoveredBySubRegs"), "{}", run.out);
    assert!(run.errors.contains("at their minimum size: Z, W"), "{}", run.errors);
}

#[test]
fn a_register_that_holds_an_aliased_tuple_is_aliased_too() {
    let items = "
        index sub[0..3] { bits = 32, offset = 32 * n }
        reg R[0..4] { bits = 32 }
        tuple Pairs { of = R, size = 2, index = sub }
        tuple Triples { of = R, size = 3, index = sub }
        reg X { bits = 32, aliases = Pairs[0] }
        class Rs { regs = R }
    ";
    let out = export(items, &[]).out;
    let aliased = out.split("def ").filter(|record| record.contains("Aliases = [X]"));
    let aliased: Vec<_> = aliased.filter_map(|record| record.split(' ').next()).collect();
    assert_eq!(aliased, ["R0_R1", "R0_R1_R2"], "{out}");
}

#[test]
fn a_sub_register_that_llvm_will_not_infer_is_a_warning() {
    let items = "
        index sub[0..2] { bits = 32, offset = 32 * n }
        reg R[0..2] { bits = 32 }
        reg Pair { parts(sub0 = R0, sub1 = R1) }
        reg Wide { bits = 128, parts(sub0 = R0, sub1 = R1) }
        class Rs { regs = R }
    ";
    let errors = export(items, &[]).errors;
    assert!(errors.ends_with("so it will miss some in: Wide\n"), "{errors}");
}

#[test]
fn thousands_of_indices_keep_their_compositions() {
    let items = "
        index bit[0..2000] { bits = 1, offset = n }
        index pair[0..2] { bits = 2, offset = 2 * n }
        reg B[0..2000] { bits = 1 }
        reg P[0..2] { parts(bit0 = B[2 * n], bit1 = B[2 * n + 1]) }
        reg Nibble { parts(pair0 = P0, pair1 = P1) }
        reg Holder[4..2000] { parts(bit~n = B[n]) }
    ";
    let out = export(items, &[]).out;
    assert!(out.contains("def bit3 : SubRegIndex<1, 3> { let ComposedOf = [pair1, bit1]; }"));
    assert_eq!(out.matches("ComposedOf").count(), 2);
}
