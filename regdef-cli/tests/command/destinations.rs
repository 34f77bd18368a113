//! What `-o` does with descriptors, links and the input, for every command that has it.

use crate::run::Run;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use tempfile::TempDir;

const BLOCK: &str = "register_file! { struct F; reg R { bits = 8 } class C { regs = R } }";
const RECORDS: &str = r#"{
    "!tablegen_json_version": 1,
    "R": { "!superclasses": ["Register"] },
    "C": { "!superclasses": ["RegisterClass"], "Size": 8, "MemberList": { "kind": "def", "def": "R" } }
}"#;

/// A folder with a file named `input`, on which one command runs without a warning.
struct Scene {
    folder: TempDir,
    command: &'static str,
    input: &'static str,
}

fn scenes() -> impl Iterator<Item = Scene> {
    ["dump", "map", "export", "import"].into_iter().map(|command| {
        let folder = tempfile::tempdir().unwrap();
        let input = if command == "import" { RECORDS } else { BLOCK };
        fs::write(folder.path().join("input"), input).unwrap();
        Scene { folder, command, input }
    })
}

impl Scene {
    /// Runs a shell script, in which `run` is the command.
    fn shell(&self, script: &str) -> Run {
        let script = format!("set -e; run() {{ \"$REGDEF\" {} \"$@\"; }}; {script}", self.command);
        let mut shell = Command::new("sh");
        shell.args(["-c", &script]).current_dir(&self.folder);
        shell.env("REGDEF", env!("CARGO_BIN_EXE_regdef")).env("NO_COLOR", "1");
        shell.output().unwrap().into()
    }

    fn result(&self) -> String {
        self.shell("run input -o -").success()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    fn is_link(&self, name: &str) -> bool {
        self.folder.path().join(name).is_symlink()
    }
}

/// Paths that name a descriptor, each with its number.
fn descriptors() -> Vec<(&'static str, u8)> {
    let mut paths =
        vec![("/dev/stdout", 1), ("/dev/stderr", 2), ("/dev/fd/1", 1), ("/dev/fd/7", 7)];
    if cfg!(target_os = "linux") {
        paths.extend([("/proc/self/fd/7", 7), ("/proc/thread-self/fd/7", 7)]);
    }
    paths
}

#[test]
fn a_log_that_a_descriptor_appends_to_keeps_its_lines() {
    for scene in scenes() {
        let wanted = format!("before\n{}", scene.result());
        for (path, number) in descriptors() {
            scene
                .shell(&format!("echo before > log; run input -o {path} {number}>> log"))
                .success();
            assert!(scene.read("log") == wanted, "{} -o {path}", scene.command);
        }
    }
}

#[test]
fn the_result_lies_between_the_writes_before_and_after_it() {
    for scene in scenes() {
        let wanted = format!("before\n{}after\n", scene.result());
        scene.shell("ln -s /dev/fd/7 link; ln -s /dev/fd folder").success();
        for (path, number) in descriptors().into_iter().chain([("link", 7), ("folder/7", 7)]) {
            let steps =
                format!("echo before >&{number}; run input -o {path}; echo after >&{number}");
            scene.shell(&format!("{{ {steps}; }} {number}> log")).success();
            assert!(scene.read("log") == wanted, "{} -o {path}", scene.command);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_log_of_the_calling_shell_keeps_its_lines() {
    for scene in scenes() {
        let script = "exec 7>> log; echo before >&7; run input -o /proc/$$/fd/7; echo after >&7";
        scene.shell(script).success();
        assert!(scene.read("log") == format!("before\n{}after\n", scene.result()));
    }
}

#[test]
fn a_descriptor_that_is_closed_or_only_reads_is_an_error() {
    for scene in scenes() {
        scene.shell("run input -o /dev/fd/7 7>&-").assert_refused("cannot write `/dev/fd/7`");
        scene
            .shell("echo before > other; run input -o /dev/stdin < other")
            .assert_refused("cannot write `/dev/stdin`");
        assert_eq!(scene.read("other"), "before\n");
    }
}

#[test]
fn pipes_are_written_and_stay_pipes() {
    for scene in scenes() {
        let named = "mkfifo pipe; cat pipe & run input -o pipe; wait; test -p pipe";
        assert!(scene.shell(named).success() == scene.result());
        assert!(scene.shell("cat input | run - -o /dev/stdout").success() == scene.result());
    }
}

#[test]
fn the_input_is_refused_as_the_output_under_any_name() {
    for scene in scenes() {
        scene.shell("ln -s input soft; ln input hard").success();
        for script in [
            "run input -o soft",
            "run soft -o input",
            "run input -o hard",
            "run - -o input < input",
            "run - -o soft < input",
            "run - -o hard < soft",
            "run - -o /dev/stdin < input",
            "run /dev/stdin -o input < input",
            "run /dev/fd/7 -o hard 7< input",
            "run input -o /dev/stdout >> input",
            "run input -o - >> hard",
            "run - -o - < input >> input",
        ] {
            scene.shell(script).assert_refused("is both the input and the output");
            assert_eq!(scene.read("input"), scene.input, "{script}");
        }
        scene.shell("cp input copy; run - -o copy < input").success();
        assert!(scene.read("copy") == scene.result());
    }
}

#[test]
fn a_shipped_target_is_not_the_file_of_its_name() {
    for scene in scenes().filter(|scene| scene.command != "import") {
        scene.shell("echo before > r600; run r600 -o r600").success();
        assert!(scene.read("r600").contains("R600"));
    }
}

#[test]
fn a_dangling_link_has_its_target_written() {
    for scene in scenes() {
        scene.shell("ln -s target link; run input -o link").success();
        assert!(scene.is_link("link") && scene.read("target") == scene.result());
    }
}

#[test]
fn each_relative_link_of_a_chain_starts_from_its_own_folder() {
    for scene in scenes() {
        let links = "mkdir -p a/b; ln -s a/b short; ln -s short/second first; \
                     ln -s ../third a/b/second; ln -s target a/third";
        scene.shell(&format!("{links}; run input -o first")).success();
        assert!(["first", "a/b/second", "a/third"].iter().all(|name| scene.is_link(name)));
        assert!(scene.read("a/target") == scene.result());
    }
}

#[test]
fn links_that_lead_nowhere_are_an_error_and_stay() {
    for scene in scenes() {
        scene.shell("ln -s one two; ln -s two one; ln -s missing/file lost").success();
        scene.shell("run input -o one").assert_refused("cannot write `one`: its links form a loop");
        scene.shell("run input -o lost").assert_refused("cannot write `lost`: no such file");
        assert!(["one", "two", "lost"].iter().all(|name| scene.is_link(name)));
    }
}

#[test]
fn a_new_file_has_the_permissions_that_the_umask_allows() {
    for scene in scenes() {
        scene.shell("umask 002; run input -o shared; umask 077; run input -o private").success();
        let mode =
            |name| fs::metadata(scene.folder.path().join(name)).unwrap().permissions().mode();
        assert_eq!(mode("shared") & 0o777, 0o664);
        assert_eq!(mode("private") & 0o777, 0o600);
    }
}
