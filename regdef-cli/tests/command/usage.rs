use crate::run::{regdef, transcript};
use insta::assert_snapshot;

/// The commands that `--help` lists, so that a new one cannot miss the snapshot.
fn commands() -> Vec<String> {
    let help = regdef(&["--help"]).success();
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = lines.map_while(|line| line.split_whitespace().next());
    names.filter(|name| *name != "help").map(String::from).collect()
}

#[test]
fn flags() {
    let lines: Vec<_> = commands().iter().map(|name| format!("{name} --help")).collect();
    let lines: Vec<_> = ["--help"].into_iter().chain(lines.iter().map(String::as_str)).collect();
    assert_snapshot!(transcript(&lines));
}

#[test]
fn bad_usage_exits_with_2() {
    let lines: [&[&str]; 7] = [
        &[],
        &["draw", "arm"],
        &["dump"],
        &["map", "arm"],
        &["dump", "arm", "--mode", "Thumb1"],
        &["dump", "arm", "--mode", "Isa="],
        &["completions", "cmd"],
    ];
    for args in lines {
        let run = regdef(args);
        assert_eq!((run.status, &*run.stdout), (Some(2), ""), "{args:?}");
        assert!(run.stderr.contains("--help"), "{}", run.stderr);
    }
}

#[test]
fn bad_input() {
    assert_snapshot!(transcript(&[
        "check missing.rs",
        "check amdgup",
        "check .",
        "import missing.json",
        "import .",
        "dump mistakes.rs",
        "dump mistakes.rs --name Gpu",
        "dump gpu.rs --mode Wav=W32",
        "dump gpu.rs --mode Wave=W16",
        "dump gpu.rs --mode Wave=W32 --mode Wave=W64",
        "dump markup.rs --mode Wave=W32",
        "map gpu.rs -o missing/page.html",
    ]));
}

#[test]
fn completions_know_every_command() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = regdef(&["completions", shell]).success();
        assert!(commands().iter().all(|name| script.contains(name)), "{shell}");
    }
}
