//! Holds the example's x86-64 assembler against LLVM's.
//!
//! The two choose different encodings, so iced decodes both, and the instructions must be the same.

use crate::assembler::assemble;
use crate::program::{folder, tool};
use iced_x86::{Decoder, DecoderOptions, Instruction, Mnemonic, OpKind};
use std::collections::BTreeSet;
use std::fs;

/// What the random functions may leave out.
const RARE: &str = "mulss xmm9, xmm1\nmulsd xmm1, xmm9\nimul r9w, ax\nimul eax, r9d
xchg ah, bl\nxchg sil, al\nxchg r8w, ax\nxchg eax, r15d\nmov ch, 0xfe\nmov byte ptr [rsp + 1], 0xfe
mov word ptr [rsp + 2], 0xfedc\nmov dword ptr [rsp + 400], 0xfedcba98\nmovd xmm8, eax
movups xmm8, xmmword ptr [rsp + 16]\nmovups xmmword ptr [rsp + 16], xmm8\n";

pub fn check(assembly: &str) {
    let callees =
        BTreeSet::from_iter(assembly.lines().filter_map(|it| it.trim().strip_prefix("call ")));
    let stubs = String::from_iter(callees.iter().map(|name| format!("{name}:\nret\n")));
    let text = [assembly, RARE, &stubs].concat();

    let folder = folder("encodings");
    fs::write(folder.join("code.s"), format!(".intel_syntax noprefix\n{text}")).unwrap();
    tool(
        &folder,
        "llvm-mc-22",
        &["-triple=x86_64-linux", "-filetype=obj", "code.s", "-o", "code.o"],
    );
    tool(&folder, "llvm-objcopy-22", &["-Obinary", "-j.text", "code.o", "code"]);
    let theirs = decode(&fs::read(folder.join("code")).unwrap());
    let ours = decode(&assemble(&text, &[]).unwrap());

    let lines = Vec::from_iter(text.lines().filter(|line| !line.ends_with(':')));
    for (line, (ours, theirs)) in lines.iter().zip(ours.iter().zip(&theirs)) {
        assert_eq!(ours, theirs, "for `{line}`");
    }
    assert_eq!([ours.len(), theirs.len()], [lines.len(); 2]);
}

#[test]
fn a_high_byte_cannot_have_a_rex_prefix() {
    let error = assemble("mov sil, ah", &[]).unwrap_err();
    assert_eq!(error.to_string(), "`mov sil, ah`: a high byte cannot have a REX prefix");
}

fn decode(code: &[u8]) -> Vec<String> {
    let all = Vec::from_iter(Decoder::new(64, code, DecoderOptions::NONE));
    let describe = |it: &Instruction| {
        let mut operands = Vec::from_iter((0..it.op_count()).map(|nth| operand(it, nth, &all)));
        if it.mnemonic() == Mnemonic::Xchg {
            operands.sort();
        }
        format!("{:?} {}", it.mnemonic(), operands.join(", "))
    };
    all.iter().map(describe).collect()
}

fn operand(it: &Instruction, nth: u32, all: &[Instruction]) -> String {
    match it.op_kind(nth) {
        OpKind::Register => format!("{:?}", it.op_register(nth)),
        OpKind::Memory => {
            let (base, index) = (it.memory_base(), it.memory_index());
            format!(
                "{:?} [{base:?} + {index:?} + {}]",
                it.memory_size(),
                it.memory_displacement64()
            )
        }
        OpKind::NearBranch64 => {
            let position = all.binary_search_by_key(&it.near_branch64(), Instruction::ip);
            format!("instruction {}", position.expect("a jump should lead to an instruction"))
        }
        _ => format!("{:#x}", it.immediate(nth)),
    }
}
