use crate::run::{regdef, transcript};
use insta::assert_snapshot;
use regdef_compiler::runtime::{self, Loaded};
use regdef_core::FileMode;
use regdef_core::gdb::Description;
use regdef_core::machine::Scale;

#[test]
fn descriptions() {
    assert_snapshot!(transcript(&[
        "gdb debugged.rs --name Debugged --scale 2",
        "gdb debugged.rs --name Debugged --mode Float=Soft",
        "gdb cortex_m --mode Fpu=Absent",
    ]));
}

#[test]
fn refusals() {
    assert_snapshot!(transcript(&[
        "gdb debugged.rs --name Plain",
        "gdb arm",
        "gdb riscv32 --scale 0",
        "gdb riscv32 --scale 1025",
        "gdb riscv32 --scale wide",
    ]));
}

#[test]
fn it_writes_what_the_library_gives() {
    let items = r#"struct Cpu; reg Z { bits = 8, scalable } gdb { feature = "f", regs = Z }"#;
    runtime::load(&regdef_compiler::compile(items.parse().unwrap()).ok().unwrap());
    let wanted = Description::<Loaded>::new(Scale::MAX, FileMode::DEFAULT).unwrap().to_string();

    let folder = tempfile::tempdir().unwrap();
    let [source, output] = ["cpu.rs", "target.xml"].map(|name| folder.path().join(name));
    std::fs::write(&source, format!("regdef::register_file! {{ {items} }}")).unwrap();
    let [source, output] = [&source, &output].map(|path| path.to_str().unwrap());
    assert_eq!(regdef(&["gdb", source, "--scale", "1024", "-o", output]).success(), "");
    assert_eq!(std::fs::read_to_string(output).unwrap(), wanted);
    regdef(&["gdb", source, "-o", source]).assert_refused("both the input and the output");
}
