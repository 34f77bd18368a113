//! The example `emulator` runs each instruction of RV32I as QEMU does. `ebreak` is tried under GDB.

use crate::emulator::EMULATOR;
use std::fs;
use std::path::Path;
use std::process::Command;

const VALUES: [i32; 9] = [0, 1, -1, 31, 32, 0x1234_5678, -0x789a_bcde, i32::MAX, i32::MIN];
const IMMEDIATES: [i32; 7] = [0, 1, -1, 0x555, -0x556, 2047, -2048];

/// `s1` is the start of the program, and `s2` the middle of some memory. `emit` writes out `a0`.
const START: &str = "
    .globl _start
_start:
    auipc s1, 0
    li t0, 8192; sub sp, sp, t0
    li t0, 4096; add s2, sp, t0
    j cases
emit:
    sw a0, 0(sp); li a0, 1; mv a1, sp; li a2, 4; li a7, 64; ecall
    ret
cases:";

/// Pieces of code that each leave in `a0` something that does not depend on where they lie.
fn cases() -> Vec<String> {
    let mut cases = vec!["li a0, 1; fence; fence rw, w".into(), "li zero, 5; mv a0, zero".into()];
    for a in VALUES {
        for b in VALUES {
            let operands = format!("li t1, {a}; li t6, {b}");
            for op in ["add", "sub", "sll", "slt", "sltu", "xor", "srl", "sra", "or", "and"] {
                cases.push(format!("{operands}; {op} a0, t1, t6"));
            }
            for op in ["beq", "bne", "blt", "bge", "bltu", "bgeu"] {
                cases.push(format!("{operands}; li a0, 1; {op} t1, t6, 1f; li a0, 0; 1:"));
            }
        }
        for immediate in IMMEDIATES {
            for op in ["addi", "slti", "sltiu", "xori", "ori", "andi"] {
                cases.push(format!("li s11, {a}; {op} a0, s11, {immediate}"));
            }
            cases.extend(accesses(a, immediate));
        }
        for op in ["slli", "srli", "srai"] {
            cases.extend([0, 1, 21, 31].map(|shift| format!("li a5, {a}; {op} a0, a5, {shift}")));
        }
        let upper = a as u32 >> 12;
        cases.push(format!("lui a0, {upper}"));
        cases.push(format!("auipc a0, {upper}; sub a0, a0, s1"));
    }
    cases.extend(jumps());
    cases
}

/// Each access has an offset only on one side, so that a wrong one cannot cancel out.
fn accesses(value: i32, offset: i32) -> Vec<String> {
    let start = format!("li t1, {value}; addi t2, s2, {offset}");
    let loads = ["lb", "lh", "lw", "lbu", "lhu"]
        .map(|op| format!("{start}; sw t1, 0(t2); {op} a0, {offset}(s2)"));
    let stores = ["sb", "sh", "sw"].map(|op| {
        format!("{start}; not t3, t1; sw t3, 0(t2); {op} t1, {offset}(s2); lw a0, 0(t2)")
    });
    loads.into_iter().chain(stores).collect()
}

/// Jumps forwards and back, over zeros that are no instructions, and by every bit of an offset.
fn jumps() -> Vec<String> {
    let there_and_back = |jump: &str, gap: u32| {
        format!("{jump} 2f; 1: j 3f; .skip {gap}; 2: {jump} 1b; 3: sub a0, t0, s1")
    };
    let links = [4, 0x554, 0xaa8, 0x1_5554, 0x2_aaa8].map(|gap| there_and_back("jal t0,", gap));
    let branches = [4, 0x554, 0xaa8, 0xff0].map(|gap| there_and_back("beq t0, t0,", gap));
    let indirect = IMMEDIATES.map(|offset| {
        // The sum is odd, and `jalr` overwrites its own base.
        let base = format!("lla t0, 1f + 1; li t1, {offset}; sub t0, t0, t1");
        format!("{base}; jalr t0, {offset}(t0); .skip 8; 1: sub a0, t0, s1")
    });
    links.into_iter().chain(branches).chain(indirect).collect()
}

#[test]
fn each_instruction_does_what_it_does_under_qemu() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("rv32i");
    let cases = cases();
    let body = cases.join("; jal emit\n");
    fs::create_dir_all(&folder).unwrap();
    fs::write(
        folder.join("all.s"),
        format!("{START}\n{body}; jal emit\nli a0, 0; li a7, 93; ecall"),
    )
    .unwrap();

    let run = |program: &str, args: &str| {
        let run = Command::new(program).args(args.split(' ')).current_dir(&folder).output();
        let run = run.unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
        assert!(run.status.success(), "{program}: {}", String::from_utf8_lossy(&run.stderr));
        run.stdout
    };
    run("clang-22", "--target=riscv32 -march=rv32i -mno-relax -c all.s -o all.o");
    run("ld.lld-22", "all.o -o all");
    run("llvm-objcopy-22", "-O binary -j .text all all.bin");
    let wanted = run("qemu-riscv32", "all");
    let found = run(&EMULATOR, "all.bin");

    assert_eq!([wanted.len(), found.len()], [4 * cases.len(); 2]);
    for (case, (found, wanted)) in cases.iter().zip(found.chunks(4).zip(wanted.chunks(4))) {
        assert_eq!(found, wanted, "{case}");
    }
}
