//! GDB drives the example `emulator`.

use crate::session;
use std::io::Write;
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

/// The example's path. Cargo builds no example for a test that is named.
pub static EMULATOR: LazyLock<String> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--example", "emulator"]);
    let built = cargo.arg("--message-format=json").stderr(Stdio::inherit()).output().unwrap();
    assert!(built.status.success());
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter();
    let mut messages = messages.map(Result::<serde_json::Value, _>::unwrap);
    messages.find_map(|message| Some(message["executable"].as_str()?.into())).unwrap()
});

/// What GDB prints after its first stop, with the built-in program.
fn debug(commands: &[&str]) -> Vec<String> {
    let mut gdb = session::gdb(r#"exec "$EMULATOR" --gdb"#, commands);
    let mut printed = session::lines(&gdb.env("EMULATOR", &*EMULATOR).output().unwrap().stderr);
    assert_eq!(printed.remove(0), "0x00000000 in ?? ()");
    printed
}

#[test]
fn it_runs_by_itself() {
    let run = Command::new(&*EMULATOR).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&run.stderr), "exited at 0x20 with a0 = 0 and s0 = 55\n");
    assert!(run.status.success());
}

#[test]
fn gdb_steps_it_and_sets_a_register() {
    let printed = debug(&["stepi 3", "p $a0", "set $a1 = 3", "stepi 3", "p $a0", "continue"]);
    // The sum is now 10 + 2 + 1, and 13 - 55 is 0o326 in a byte.
    let wanted = [
        "0x0000000c in ?? ()",
        "$1 = 10",
        "0x0000000c in ?? ()",
        "$2 = 12",
        "[Inferior 1 (process 1) exited with code 0326]",
    ];
    assert_eq!(printed, wanted);
}

#[test]
fn it_stops_at_breakpoints() {
    let commands = ["break *0xc", "continue", "continue", "p $a0", "delete", "continue"];
    let wanted = [
        "Breakpoint 1 at 0xc",
        "Breakpoint 1, 0x0000000c in ?? ()",
        "Breakpoint 1, 0x0000000c in ?? ()",
        "$1 = 19",
        "[Inferior 1 (process 1) exited normally]",
    ];
    assert_eq!(debug(&commands), wanted);
}

#[test]
fn gdb_reads_and_writes_its_memory() {
    // The new word is `li a1, 11`.
    let commands = ["x/i 8", "set *(int *) 4 = 0xb00593", "x/x 0x100000", "continue"];
    let wanted = [
        "0x8: add a0,a0,a1",
        "0x100000: Cannot access memory at address 0x100000",
        "[Inferior 1 (process 1) exited with code 013]",
    ];
    assert_eq!(debug(&commands), wanted);
}

#[test]
fn a_fault_is_a_signal() {
    for (instruction, word, signal) in [
        ("ebreak", 0x0010_0073, "SIGTRAP"),
        ("mul a0, a0, a0", 0x02a5_0533, "SIGILL"),
        ("ecall", 0x0000_0073, "SIGSYS"),
        ("lw a0, -4(zero)", 0xffc0_2503_u32, "SIGSEGV"),
        ("j .+2", 0x0020_006f, "SIGBUS"),
    ] {
        let printed = debug(&[&format!("set *(unsigned *) 8 = {word}"), "continue"]);
        assert!(printed[0].contains(&format!("signal {signal},")), "{instruction}: {printed:?}");
        assert_eq!(printed[1], "0x00000008 in ?? ()");
    }
}

#[test]
fn gdb_can_leave_it() {
    assert_eq!(debug(&["detach"]), ["[Inferior 1 (process 1) detached]"]);
    assert_eq!(debug(&["set confirm off", "kill"]), ["[Inferior 1 (process 1) killed]"]);
}

fn run_with_input(arg: &str, input: &[u8]) -> Output {
    let mut emulator = Command::new(&*EMULATOR);
    emulator.arg(arg).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut emulator = emulator.spawn().unwrap();
    emulator.stdin.take().unwrap().write_all(input).unwrap();
    emulator.wait_with_output().unwrap()
}

#[test]
fn an_endless_loop_can_be_interrupted() {
    // As GDB would: write `j .` at 0, continue, and press Ctrl-C. Signal 2 is SIGINT.
    let answers = run_with_input("--gdb", b"$M0,4:6f000000#d3$c#63\x03").stdout;
    assert_eq!(String::from_utf8_lossy(&answers), "+$OK#9a+$S02#b5");
}

#[test]
fn a_bad_program_is_an_error() {
    for (path, input, message) in [
        ("missing.bin", vec![], "cannot read \"missing.bin\""),
        ("/dev/stdin", vec![], "IllegalInstruction at 0x0"),
        ("/dev/stdin", vec![0; (1 << 20) + 1], "larger than 1 MiB"),
    ] {
        let run = run_with_input(path, &input);
        assert_eq!(run.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&run.stderr).contains(message), "{run:?}");
    }
}
