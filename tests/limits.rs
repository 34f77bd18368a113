//! Blocks past a limit are refused by name, and those that only come near one compile.

use regdef_compiler::limits::{self, Limit};

#[track_caller]
fn assert_refused(items: &str, limit: Limit) {
    let rejected = regdef_compiler::compile(format!("struct F; {items}").parse().unwrap()).err();
    let messages: Vec<_> = rejected
        .expect("the block should be refused")
        .diagnostics
        .into_iter()
        .map(|error| error.message)
        .collect();
    assert!(messages.len() == 1 && messages[0].contains(&limit.to_string()), "{messages:?}");
}

#[track_caller]
fn assert_compiles(items: &str) {
    if let Err(rejected) = regdef_compiler::compile(format!("struct F; {items}").parse().unwrap()) {
        panic!("{}", rejected.diagnostics[0]);
    }
}

const SUB: &str = "index sub[0..2000] { bits = 8, offset = 8 * n }";

#[test]
fn registers() {
    assert_refused("reg R[0..4_000_000_000] { bits = 8 }", limits::REGISTERS);
    assert_refused("for k in 0..70_000 { reg R~k { bits = 8 } }", limits::REGISTERS);
    let tuples = "for size in 2..6 { tuple T~size { of = R, size = size, index = sub } }";
    assert_refused(&format!("{SUB} reg R[0..20_000] {{ bits = 8 }} {tuples}"), limits::REGISTERS);
}

#[test]
fn the_most_registers_compile() {
    assert_compiles("reg R[0..65_535] { bits = 8 } class C { regs = R }");
}

#[test]
fn indices() {
    assert_refused("index sub[0..4097] { bits = 1, offset = n }", limits::INDICES);
    let tuples = "for size in 2..100 { tuple T~size { of = R, size = size, index = sub } }";
    assert_refused(&format!("{SUB} reg R[0..100] {{ bits = 8 }} {tuples}"), limits::INDICES);
}

#[test]
fn classes() {
    assert_refused("reg R { bits = 8 } class C[0..4097] { regs = R }", limits::CLASSES);
    assert_refused("reg R[0..16] { bits = 8 } class C[0..16] { regs = R - R[n] }", limits::CLASSES);
}

#[test]
fn sub_register_pairs() {
    let tuple = "tuple T { of = R, size = 2000, index = sub, name = \"T{n}\" }";
    assert_refused(
        &format!("{SUB} reg R[0..20_000] {{ bits = 8 }} {tuple}"),
        limits::SUB_REGISTER_PAIRS,
    );
    let tuples = "for size in 2..60 { tuple T~size { of = R, size = size, index = sub } }";
    assert_refused(
        &format!("{SUB} reg R[0..1000] {{ bits = 8 }} {tuples}"),
        limits::SUB_REGISTER_PAIRS,
    );
}

#[test]
fn loop_turns() {
    assert_refused("for k in 0..4_000_000_000 {}", limits::LOOP_TURNS);
    assert_refused(
        "for a in 0..1000 { for b in 0..1000 { for c in 0..1000 {} } }",
        limits::LOOP_TURNS,
    );
    assert_refused(
        &format!("{}{}", "for k in 0..2 {".repeat(40), "}".repeat(40)),
        limits::LOOP_TURNS,
    );
    assert_compiles("for a in 0..999 { for b in 0..1000 {} }");
}

#[test]
fn strings() {
    assert_refused(
        &format!("reg R {{ bits = 8, asm = {:?} }}", "r".repeat(4097)),
        limits::STRING_BYTES,
    );
    assert_refused(
        &format!("let s = \"x\"; {}", "let s = \"{s}{s}\";".repeat(60)),
        limits::STRING_BYTES,
    );
    assert_refused(
        &format!(
            "{SUB} reg R[0..2000] {{ bits = 8 }} tuple T {{ of = R, size = 2000, index = sub }}"
        ),
        limits::STRING_BYTES,
    );
    assert_compiles(&format!("reg R {{ bits = 8, asm = {:?} }}", "r".repeat(4096)));
}

#[test]
fn nesting() {
    let bits = |value: String| format!("reg R {{ bits = {value} }}");
    assert_refused(
        &bits(format!("{}8{}", "(".repeat(20_000), ")".repeat(20_000))),
        limits::NESTING,
    );
    assert_refused(&bits(format!("{}8", "-".repeat(20_000))), limits::NESTING);
    assert_refused(
        &bits(format!("{}true{}", "if ".repeat(1000), " { 1 } else { 2 }".repeat(1000))),
        limits::NESTING,
    );
    assert_refused(&format!("let a = [R]; {}", "let a = [a];".repeat(100)), limits::NESTING);
    assert_compiles(&bits(format!("{}8{}", "(".repeat(60), ")".repeat(60))));
}

#[test]
fn operators() {
    let union = |terms: usize| {
        format!("reg R[0..4] {{ bits = 8 }} set S {{ regs = {} }}", vec!["R[1]"; terms].join(" | "))
    };
    assert_refused(&union(200_000), limits::OPERATORS);
    assert_refused(
        &format!("reg R {{ bits = 8 }} set S {{ regs = R{} }}", ".rev()".repeat(5000)),
        limits::OPERATORS,
    );
    assert_compiles(&union(1025));
}

#[test]
fn widths() {
    assert_refused("reg R { bits = 1 << 40 }", limits::REGISTER_BITS);
    assert_refused("reg R[0..200] { bits = 1 << 24 }", limits::STORAGE_BITS);
}

#[test]
fn exactly_the_most_bits_compile() {
    let most = "reg R[0..128] { bits = 1 << 24 }";
    assert_compiles(most);
    assert_refused(&format!("{most} reg ONE_MORE {{ bits = 1 }}"), limits::STORAGE_BITS);
    // The padding between these is no part of the count.
    assert_compiles(
        "for k in 0..128 { reg B~k { bits = 1 } reg O~k { bits = 7 } reg P~k { bits = 3 }
                                       reg W~k { bits = (1 << 24) - 16 } reg F~k { bits = 5 } }",
    );
}

#[test]
fn exactly_as_many_as_a_limit_allows_compile() {
    assert_compiles("index sub[0..4096] { bits = 1, offset = n }");
    assert_compiles(
        "reg R[0..4096] { bits = 8 } class C[0..4096] { regs = R[n], allocatable = false }",
    );
    assert_compiles("for k in 0..1_000_000 {}");
    assert_compiles("index widest { bits = 1 << 24, offset = 0 }");
    assert_compiles(
        "reg A[0..256] { bits = 8 } reg B[0..509] { bits = 8, aliases = A } reg C[0..3] { bits = 8 }",
    );
    assert_compiles("for k in 0..64 { flags { F~k } }");
    assert_compiles("for k in 0..32 { mode M~k { Only } }");
    assert_compiles("for k in 0..12 { mode M~k { Off, On } }");
    assert_compiles("set S[0..65_535] { regs = [] }");
    assert_compiles(&"let a = 1;".repeat(1024));
}

#[test]
fn names_of_all_sorts() {
    assert_refused("for k in 0..65 { flags { F~k } }", limits::FLAGS);
    assert_refused("for k in 0..33 { mode M~k { Only } }", limits::MODES);
    assert_refused("for k in 0..13 { mode M~k { Off, On } }", limits::MODE_COMBINATIONS);
    assert_refused("set S[0..70_000] { regs = [] }", limits::LISTS);
    assert_refused(&"let a = 1;".repeat(2000), limits::VARIABLES);
}

#[test]
fn registers_in_an_operand() {
    let list_of = |size: usize| {
        format!(
            "{SUB} reg R[0..70] {{ bits = 8 }} tuple T {{ of = R, size = {size}, index = sub }}
             class C {{ regs = T }} syntax {{ classes = C, form = list, of = R }}"
        )
    };
    assert_compiles(&list_of(64));
    assert_refused(&list_of(65), limits::OPERAND_MEMBERS);
}

#[test]
fn spellings_from_syntax_items() {
    let most = r#"reg R[0..4369] { bits = 8 } class C { regs = R }
        for k in 0..15 { syntax { classes = C, name = "{k}", of = R, asm = "v{k}_{n}" } }"#;
    assert_compiles(most);
    let one_more = r#"syntax { classes = C, of = R0, asm = "w" }"#;
    assert_refused(&format!("{most} {one_more}"), limits::RESPELLINGS);
}

#[test]
fn alias_pairs() {
    assert_refused(
        "reg A[0..400] { bits = 8 } reg B[0..400] { bits = 8, aliases = A }",
        limits::UNITS,
    );
}

#[test]
fn work_that_no_other_limit_bounds() {
    assert_refused(
        "reg R[0..20_000] { bits = 8 } class A { regs = R } class C[0..11] { regs = R - R[n] }",
        limits::STEPS,
    );
    let long = format!("let s = {:?};", "s".repeat(4000));
    assert_refused(
        &format!("{long} reg R[0..65_535] {{ bits = 8, also = \"{{s}}{{n}}\" }}"),
        limits::STEPS,
    );
    assert_refused(&format!("let a = [R]; {}", "let a = [a, a, a, a];".repeat(40)), limits::STEPS);
    assert_refused("reg R[0..30_000] { bits = 8 } set S[0..60_000] { regs = R }", limits::STEPS);
}

#[test]
fn a_long_chain_of_forward_references_compiles() {
    assert_compiles(
        "reg R { bits = 8 } set S[0..10_000] { regs = S[n + 1] } set S[10_000..10_001] { regs = R }",
    );
}
