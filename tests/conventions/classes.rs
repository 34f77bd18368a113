//! A C++ class that must have an address, which C cannot say. Clang's IR is the judge.

use crate::suite::{clang, folder};
use regdef::RegisterFile;
use regdef::calls::{Convention, Passed, Signature, Type};
use regdef_targets::{aarch64, arm, riscv, riscv32, x86_64};
use std::fs;

const SOURCE: &str = "struct S { S(const S &); int x; }; extern \"C\" S f(S s) { return s; }";

/// Clang gives the result's address and then the argument's, as it does for a large result and a pointer.
fn assert_agrees<F: RegisterFile>(convention: &Convention<F>, target: &str) {
    let folder = folder("classes");
    fs::write(folder.join("f.cpp"), SOURCE).unwrap();
    clang(&folder, &[&format!("--target={target}"), "-S", "-emit-llvm", "f.cpp"]);
    let code = fs::read_to_string(folder.join("f.ll")).unwrap();
    let parameters = code.lines().find_map(|line| line.split_once("void @f(")).unwrap().1;
    let (result, argument) = parameters.split_once(", ").unwrap();
    assert!(result.contains("sret") && argument.starts_with("ptr "), "{target}: {parameters}");
    assert!(
        !parameters.contains("byval") && !parameters.contains("inreg"),
        "{target}: {parameters}"
    );

    let pieces = |argument, result| {
        let mut pieces = Vec::new();
        let signature = Signature::new(argument).returning(result);
        convention.place(&signature, |piece| pieces.push((piece.value, piece.place))).unwrap();
        pieces
    };
    const CLASS: Type<'_> = Type::InMemory(&Type::Struct(&[Type::I32]));
    let mut expected = pieces(&[Type::PTR], Type::Array(&Type::I32, 99));
    expected[1].0 = Passed::ArgumentAddress(0);
    assert_eq!(pieces(&[CLASS], CLASS), expected, "{target}");
}

#[test]
fn one_with_a_copy_constructor_goes_by_reference() {
    assert_agrees(&arm::abi::AAPCS_VFP, "armv7a-linux-gnueabihf");
    assert_agrees(&aarch64::abi::AAPCS64, "aarch64-linux-gnu");
    assert_agrees(&aarch64::abi::APPLE, "arm64-apple-macos");
    assert_agrees(&x86_64::abi::SYSV, "x86_64-linux-gnu");
    assert_agrees(&x86_64::abi::MACOS, "x86_64-apple-macos");
    assert_agrees(&x86_64::abi::WIN64, "x86_64-pc-windows-msvc");
    assert_agrees(&riscv::abi::LP64D, "riscv64-linux-gnu");
    assert_agrees(&riscv32::abi::ILP32D, "riscv32-linux-gnu");
}
