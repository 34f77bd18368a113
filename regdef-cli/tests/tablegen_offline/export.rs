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
