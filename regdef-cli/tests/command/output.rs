use crate::run::{Run, command, regdef, sample};
use std::fs;

#[test]
fn a_closed_pipe_is_no_error() {
    let lines: [&[&str]; 5] = [
        &["check", "gpu.rs"],
        &["show", "gpu.rs"],
        &["dump", "gpu.rs"],
        &["map", "gpu.rs", "-o", "-"],
        &["completions", "bash"],
    ];
    for args in lines {
        let (_, closed) = std::io::pipe().unwrap();
        let run = Run::from(command(args).stdout(closed).output().unwrap());
        assert_eq!((run.status, &*run.stderr), (Some(0), ""), "{args:?}");
    }
}

#[test]
fn a_closed_standard_error_leaves_the_status_as_it_is() {
    let (_, closed) = std::io::pipe().unwrap();
    let output = command(&["check", "mistakes.rs"]).stderr(closed).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn colour_is_off_in_a_pipe_unless_forced_and_no_color_wins() {
    let has_colour = |variables: &[&str]| {
        let variables = variables.iter().map(|name| (name, "1"));
        let run = Run::from(command(&["check", "mistakes.rs"]).envs(variables).output().unwrap());
        [run.stdout.contains('\x1b'), run.stderr.contains('\x1b')]
    };
    assert_eq!(has_colour(&[]), [false, false]);
    assert_eq!(has_colour(&["CLICOLOR_FORCE"]), [true, true]);
    assert_eq!(has_colour(&["CLICOLOR_FORCE", "NO_COLOR"]), [false, false]);
}

#[test]
fn only_a_run_that_succeeds_replaces_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    let out = path.to_str().unwrap();
    fs::write(out, "before").unwrap();
    for name in ["dump", "map", "export"] {
        regdef(&[name, "mistakes.rs", "--name", "Broken", "-o", out]).assert_refused("errors");
    }
    regdef(&["import", "gpu.rs", "-o", out]).assert_refused("error: ");
    assert_eq!(fs::read_to_string(out).unwrap(), "before");

    assert_eq!(regdef(&["dump", "gpu.rs", "-o", out]).success(), "");
    assert_eq!(fs::read_to_string(out).unwrap(), regdef(&["dump", "gpu.rs"]).success());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn the_input_is_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("gpu.rs");
    let same = folder.path().join("./gpu.rs");
    fs::write(&input, sample("gpu.rs")).unwrap();
    regdef(&["map", input.to_str().unwrap(), "-o", same.to_str().unwrap()])
        .assert_refused("both the input and the output");
    assert_eq!(fs::read_to_string(input).unwrap(), sample("gpu.rs"));
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("file");
    let link = folder.path().join("link");
    fs::write(&file, "before").unwrap();
    symlink(&file, &link).unwrap();
    let dump_with = |mode| {
        fs::set_permissions(&file, fs::Permissions::from_mode(mode)).unwrap();
        regdef(&["dump", "gpu.rs", "-o", link.to_str().unwrap()])
    };
    dump_with(0o440).assert_refused("read-only");
    dump_with(0o640).success();
    assert!(link.is_symlink() && fs::read(&file).unwrap().starts_with(b"{"));
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
}
