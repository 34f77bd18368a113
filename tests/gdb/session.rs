//! Runs GDB.

use std::process::Command;

/// What GDB says of any target when it has been given no file.
const NO_FILE: &str = "warning: No executable has been specified and target does not support\n\
    determining executable automatically.  Try using the \"file\" command.\n";

/// GDB, which connects to the shell command `remote` and runs `commands`.
///
/// All that it prints goes to standard error. Standard input and output are left to `remote`, as
/// the descriptors 3 and 4.
pub fn gdb(remote: &str, commands: &[&str]) -> Command {
    let mut gdb = Command::new("sh");
    gdb.args(["-c", r#"exec "$@" 3<&0 4>&1 </dev/null >&2"#, "sh"]);
    gdb.args(["timeout", "300", "gdb-multiarch", "-nx", "-batch"]);
    // The usual two seconds are too few on a busy machine.
    gdb.args(["-ex", "set remotetimeout 120", "-ex", &format!("target remote | {remote}")]);
    gdb.args(commands.iter().flat_map(|command| ["-ex", command]));
    gdb.env("LC_ALL", "C").env_remove("DEBUGINFOD_URLS");
    gdb
}

/// The lines that GDB printed, with single spaces, and without the empty ones.
pub fn lines(printed: &[u8]) -> Vec<String> {
    let printed = String::from_utf8_lossy(printed).replacen(NO_FILE, "", 1);
    let lines = printed.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| !line.is_empty()).collect()
}
