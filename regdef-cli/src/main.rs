//! The `regdef` command. It compiles a `register_file!` block as the macro does, with no rustc, and
//! reads every answer from the tables that the macro would emit.

mod args;
mod check;
mod dump;
mod export;
mod failure;
mod hierarchy;
mod ids;
mod import;
mod map;
mod notes;
mod operands;
mod output;
mod phrases;
mod rust_text;
mod sheet;
mod show;
mod source;

use args::{Cli, Command, Output, View};
use clap::{CommandFactory, Parser};
use failure::{Failure, Result};
use regdef_compiler::runtime::Loaded;
use regdef_core::gdb::Description;
use source::Opened;
use std::io::{self, BufReader};
use std::path::Path;
use std::process::ExitCode;
use std::{fs, thread};

/// The compiler's limits on nesting assume a stack like rustc's. Some systems give `main` far less.
const STACK_BYTES: usize = 64 << 20;

fn main() -> ExitCode {
    let command = Cli::parse().command;
    let outcome = match thread::Builder::new().stack_size(STACK_BYTES).spawn(|| run(command)) {
        Ok(worker) => worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(error) => Err(Failure::new(format!("cannot start a thread: {error}"))),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            failure.report();
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Check { block } => check::run(&block),
        Command::Show { view, item } => {
            show::sheet(&Opened::open(&view)?, item.as_deref())?.print()
        }
        Command::Map { view, page } => {
            let output = Output { path: Some(page) };
            output.write(&map::page(&open_for(&output, &view)?))
        }
        Command::Dump { view, output } => output.write(&dump::json(&open_for(&output, &view)?)),
        Command::Gdb { view, scale, output } => {
            let description = Description::<Loaded>::new(scale, open_for(&output, &view)?.mode);
            output.write(&description.map_err(|error| Failure::new(error.to_string()))?.to_string())
        }
        Command::Import { file, options, output } => {
            output.check_is_not(&file)?;
            let imported = import_from(&file, &options)?;
            imported.warnings.iter().for_each(|warning| failure::warn(warning));
            output.write(&imported.source)
        }
        Command::Export { view, output } => {
            let file = open_for(&output, &view)?;
            let exported = export::export(&file).map_err(Failure::new)?;
            exported.warnings.iter().for_each(|warning| failure::warn(warning));
            output.write(&exported.source)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "regdef", &mut script);
            output::print(io::stdout().lock(), &script)
        }
    }
}

/// Opens a block, unless writing `output` would change its file.
fn open_for(output: &Output, view: &View) -> Result<Opened> {
    let source = &view.block.source;
    if !source::target_names().iter().any(|target| source.as_os_str() == *target) {
        output.check_is_not(source)?;
    }
    Opened::open(view)
}

fn import_from(path: &Path, options: &import::Options) -> Result<import::Imported> {
    if path == Path::new("-") {
        return import::import(io::stdin().lock(), options).map_err(Failure::new);
    }
    // Opening a directory succeeds on some systems, and only reading it fails.
    let file =
        if path.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { fs::File::open(path) };
    let file = file.map_err(|error| {
        Failure::io("read", path, &error)
            .help("give the file that `llvm-tblgen --dump-json` wrote, or `-` for standard input")
    })?;
    import::import(BufReader::new(file), options).map_err(Failure::new)
}
