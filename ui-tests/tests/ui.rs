//! Each `.rs` in the stage folders has a mistake, and its `.stderr` is what the user sees.
//! `TRYBUILD=overwrite cargo test -p regdef-ui-tests` rewrites those files; read what changed.

#[test]
fn each_mistake_gives_its_message() {
    let cases = trybuild::TestCases::new();
    for stage in [
        "syntax",
        "declarations",
        "registers",
        "classes",
        "gdb",
        "operands",
        "data",
        "extension",
        "lints",
        "limits",
    ] {
        cases.compile_fail(format!("{stage}/*.rs"));
    }
}
