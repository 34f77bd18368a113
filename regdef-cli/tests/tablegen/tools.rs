//! Runs `regdef` and `llvm-tblgen` in a folder of their own.

use crate::facts::Facts;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::{env, fs};

pub struct Workshop(tempfile::TempDir);

fn llvm_include() -> PathBuf {
    env::var_os("LLVM_INCLUDE").unwrap_or("/usr/lib/llvm-22/include".into()).into()
}

impl Workshop {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Hides the targets' intrinsics, which are nine tenths of the time that `Target.td` takes.
    pub fn without_intrinsics() -> Self {
        let workshop = Self::new();
        fs::create_dir_all(workshop.path("llvm/IR")).unwrap();
        for entry in fs::read_dir(llvm_include().join("llvm/IR")).expect("LLVM's headers") {
            let name = entry.unwrap().file_name().into_string().unwrap();
            if name.starts_with("Intrinsics") && name != "Intrinsics.td" {
                workshop.write(&format!("llvm/IR/{name}"), "");
            }
        }
        workshop
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// What `command` printed, or its errors if it failed.
    pub fn run(&self, command: &mut Command) -> Result<Output, String> {
        let output = command.current_dir(self.0.path()).output();
        let output = output.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        let errors = || format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr));
        if output.status.success() { Ok(output) } else { Err(errors()) }
    }

    pub fn regdef(&self, arguments: &[&str]) -> Output {
        let output = self.run(Command::new(env!("CARGO_BIN_EXE_regdef")).args(arguments));
        output.unwrap_or_else(|errors| panic!("{errors}"))
    }

    pub fn tblgen(&self, arguments: &[&str]) -> Result<Output, String> {
        let program = env::var_os("LLVM_TBLGEN").unwrap_or("llvm-tblgen-22".into());
        let mut command = Command::new(program);
        self.run(command.args(["-I", ".", "-I"]).arg(llvm_include()).args(arguments))
    }

    /// What regdef knows of a source, which must have no lint warnings if it was imported.
    pub fn dump(&self, source: &str) -> Facts {
        let output = self.regdef(&["dump", source]);
        assert!(source != "imported.rs" || output.stderr.is_empty(), "{output:?}");
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// Imports a `.td` file as `imported.rs`, and dumps that.
    pub fn import(&self, file: &str) -> Facts {
        self.tblgen(&["--dump-json", file, "-o", "records.json"]).unwrap();
        self.regdef(&["import", "records.json", "-o", "imported.rs"]);
        self.dump("imported.rs")
    }

    /// What LLVM infers from a `.td` file. The C++ goes to `Out*.inc`.
    pub fn infer(&self, file: &str) -> Result<Facts, String> {
        let output =
            self.tblgen(&["-gen-register-info", "-register-info-debug", file, "-o", "Out.inc"])?;
        Ok(Facts::from_debug(&String::from_utf8_lossy(&output.stderr)))
    }
}
